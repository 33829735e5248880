"""Pronouncing dictionaries."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.text.speller import Speller
from voxgraph_nodes.phones import is_pause

Pronunciation = tuple[str, ...]

TYPOGRAPHY = str.maketrans("’‘ʼ`´‐‑", "'''''--", "\u00ad\u200b\ufeff")
# English contractions as they are often typed, with no apostrophe. Three of them are other words too.
CONTRACTION = re.compile(r"(?i)(\w+n(?=t)|i|you|s?he|it|we|they|that|there|wh(?:o|at|ere))([dmst]|ll|re|ve)")
ALSO_WORDS = ("Im", "im", "Id", "id", "Ill", "ill")


def headword(word: str) -> str:
    """The form under which a word is looked up."""
    return unicodedata.normalize("NFC", word.translate(TYPOGRAPHY).lower())


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words and their pronunciations, kept as sorted text so that a large one opens at once.

    Args:
        lines: UTF-8 bytes: a headword, a tab and its phones on each line.
        phones: Those that it uses, apart from names for silence and noise.
        speller: Guesses the words that are not listed.
        english: Whether numbers and signs may be read out in English.

    >>> lexicon = Lexicon.of([("Katze", ("k", "a", "ts", "ə"))])
    >>> lexicon["KATZE"], lexicon["Hund"]
    ([('k', 'a', 'ts', 'ə')], [])
    """

    lines: Array
    phones: tuple[str, ...]
    speller: Speller | None = None
    english: bool = False

    def __post_init__(self) -> None:
        lines = np.asarray(self.lines)
        if lines.dtype != np.uint8 or lines.ndim != 1:
            raise ValueError(f"the lexicon's 'lines' are {lines.dtype} of shape {lines.shape}, and not bytes")
        is_whole = lines[-1] == ord("\n") if len(lines) else not self.phones
        if not is_whole or np.count_nonzero(lines == ord("\t")) != len(self):
            raise ValueError("the lexicon's 'lines' are not each a word, a tab and its phones")

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Pronunciation]]) -> "Lexicon":
        """From (word, phones) pairs. A word's pronunciations keep their order."""
        distinct = dict.fromkeys((headword(word), tuple(phones)) for word, phones in entries)
        ordered = sorted(distinct, key=lambda entry: entry[0])
        text = "".join(f"{word}\t{' '.join(phones)}\n" for word, phones in ordered)
        inventory = sorted(filterfalse(is_pause, {phone for _, phones in ordered for phone in phones}))
        return cls(np.frombuffer(text.encode(), np.uint8), tuple(inventory))

    @cached_property
    def text(self) -> bytes:
        return self.lines.tobytes()

    def __len__(self) -> int:
        return int(np.count_nonzero(self.lines == ord("\n")))

    def __iter__(self) -> Iterator[tuple[str, Pronunciation]]:
        return ((word, tuple(phones)) for word, *phones in map(str.split, self.text.decode().splitlines()))

    def line_at(self, place: int) -> bytes:
        """The line that holds a byte of the text, with its end."""
        return self.text[self.text.rfind(b"\n", 0, place) + 1 : self.text.find(b"\n", place) + 1]

    def __getitem__(self, word: str) -> list[Pronunciation]:
        """The listed pronunciations of a word: none if it is unknown."""
        opening, found = f"{headword(word)}\t".encode(errors="replace"), []
        place = bisect_left(range(len(self.text)), opening, key=self.line_at)
        while (line := self.line_at(place)).startswith(opening):
            found.append(tuple(line[len(opening) :].decode().split()))
            place += len(line)
        if self.english and (not found or word in ALSO_WORDS) and (parts := CONTRACTION.fullmatch(word)):
            found += self["'".join(parts.groups())]
        return list(dict.fromkeys(found))
