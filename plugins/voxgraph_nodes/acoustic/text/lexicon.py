"""Pronouncing dictionaries."""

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
        tabs, ends = np.flatnonzero(lines == ord("\t")), self.starts[1:]
        whole = self.starts[-1] == len(lines) and (len(lines) or not self.phones)
        if not whole or len(tabs) != len(ends) or np.any(tabs >= ends):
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
    def starts(self) -> Array:
        """Where each line begins, and where the last one ends."""
        return np.append(0, np.flatnonzero(self.lines == ord("\n")) + 1)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[tuple[str, Pronunciation]]:
        return map(self.entry, range(len(self)))

    def entry(self, number: int) -> tuple[str, Pronunciation]:
        word, *phones = self.lines[self.starts[number] : self.starts[number + 1]].tobytes().decode().split()
        return word, tuple(phones)

    def __getitem__(self, word: str) -> list[Pronunciation]:
        """The listed pronunciations of a word: none if it is unknown."""
        key, found = headword(word), []
        first = bisect_left(range(len(self)), key, key=lambda number: self.entry(number)[0])
        for listed, phones in map(self.entry, range(first, len(self))):
            if listed != key:
                break
            found.append(phones)
        return list(dict.fromkeys(found))
