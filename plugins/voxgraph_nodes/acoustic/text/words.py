"""Finding the words of a text, and the ways to say each."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, filterfalse, islice, product

from voxgraph import flag
from voxgraph_nodes.acoustic.text import numerals
from voxgraph_nodes.acoustic.text.lexicon import TYPOGRAPHY, Lexicon, Pronunciation, headword
from voxgraph_nodes.phones import is_pause

Aside = tuple[str, str]  # its kind and its text

LONGEST_WORD = 100
MOST_VARIANTS = 8
# Over a token's `shape`: letters and digits, and what may join them inside one word.
WORD = re.compile(r"\$?[a0]+(?:(?:['-]|(?<=0)[.,:](?=0)|(?<=\ba)\.(?=a\b))[a0]+)*|[$&]")
# The pieces of a word that no lexicon has whole: a number with its sign and suffix, or a run of letters.
PARTS = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th|'?s)\b)?|[^\d.-]+")
ADDRESS = re.compile(
    r"(?i)\bwww\.[a-z\d.-]*[a-z]|\b[a-z\d.@-]{1,80}\.(?:com|org|net|edu|gov|(?:co|ac)\.uk)\b"
)
# What may be said letter by letter: a few capitals, perhaps with an s, or a few consonants.
INITIALS = re.compile(r"([A-Z]{2,5}|(?i:[b-df-hj-np-tv-xz]{2,5}?))('?s|'S)?")
DRAWN_OUT = re.compile(r"(.)\1\1+")  # as in "hmmm"
VOICELESS_LETTERS, HISSING_LETTERS = "f", "hsx"  # by how their names end


@dataclass(frozen=True)
class Word:
    """A word as it is written, without the punctuation around it, and the ways to say it.

    Args:
        guessed: Whether they come from its spelling, because no lexicon had it.
        aside: The kind and the text of the title, name, time, note or false start that it is part of. Such
            a word may not have been said, and may have no pronunciation.

    >>> Word("either", (("IY", "DH", "ER"), ("AY", "DH", "ER"))).guessed
    False
    """

    label: str
    pronunciations: tuple[Pronunciation, ...]
    guessed: bool = False
    aside: Aside | None = None

    @property
    def name(self) -> str:
        """The text of its aside, if that may be a speaker's name."""
        return self.aside[1] if self.aside and self.aside[0] == "name" else ""


def without_pauses(word: Word) -> Word:
    """A word without `sil`, `spn` and the like. One that has nothing else is left to a pause."""
    ways = (tuple(filterfalse(is_pause, way)) for way in word.pronunciations)
    return replace(word, pronunciations=tuple(filter(None, ways)))


def clitic_splits(word: str) -> list[tuple[str, str]]:
    """The two ways to cut at the first apostrophe, as in `l'` and `homme`, or `dog` and `'s`."""
    before, mark, after = word.partition("'")
    return [(before + mark, after), (before, mark + after)] if mark else []


def shape(sign: str) -> str:
    """`a` for a letter, `0` for a digit, `$` for a currency and `&` for another sign that is read out."""
    if sign in numerals.SIGNS:
        return "$" if sign in numerals.CURRENCIES else "&"
    return {"L": "a", "M": "a", "N": "0"}.get(unicodedata.category(sign)[0], sign)


@dataclass(eq=False)
class Reader:
    """Reads text through lexicons. The first one that has a word decides how it is said."""

    lexicons: Sequence[Lexicon]
    seen: dict[str, list[Word]] = field(default_factory=dict)

    @property
    def english(self) -> bool:
        return any(lexicon.english for lexicon in self.lexicons)

    def read(self, text: str) -> list[Word]:
        tokens = unicodedata.normalize("NFC", text.translate(TYPOGRAPHY)).split()
        symbols = (sign for sign in set(text) if unicodedata.category(sign) in ("So", "Sc"))
        if unread := sorted(sign for sign in symbols if sign not in numerals.SIGNS and not self.listed(sign)):
            flag(f"these signs were not read: {' '.join(unread[:20])}. Spell them out, or delete them")
        for token in tokens:
            if token not in self.seen:
                self.seen[token] = [
                    word for word in map(without_pauses, self.words_of(token)) if word.pronunciations
                ]
        return [word for token in tokens for word in self.seen[token]]

    def listed(self, word: str) -> list[Pronunciation]:
        """The pronunciations in the first lexicon that has any."""
        return next(filter(None, (lexicon[word] for lexicon in self.lexicons)), [])

    def words_of(self, token: str) -> Iterator[Word]:
        """Punctuation counts as part of a word where a lexicon has it so: `'em`, `ka:`, `mi=ta`."""
        if (found := self.listed(token)) and not numerals.ROMAN.fullmatch(token):
            yield Word(token, tuple(found))
            return
        if self.english and (address := ADDRESS.search(token)):
            yield from self.words_of(token[: address.start()])
            yield self.joined(address[0], address[0].replace(".", " dot ").replace("@", " at ").split())
            yield from self.words_of(token[address.end() :])
            return
        spans = [match.span() for match in WORD.finditer("".join(map(shape, token)))]
        if len(spans) > 1 and self.listed(token[spans[0][0] : spans[-1][1]]):
            spans = [(spans[0][0], spans[-1][1])]
        for start, end in spans:
            wider = (token[max(start - left, 0) : end + right] for left, right in ((1, 1), (0, 1), (1, 0)))
            label = next(filter(self.listed, wider), token[start:end])
            yield self.say(label)

    def say(self, label: str) -> Word:
        """A word as it is listed, or else read as a number, or else part by part, or else guessed."""
        found, english = self.listed(label), self.english
        # `XI` is listed as a name. `MIX` and `DC` are hardly numbers.
        if english and not (found and set(label) - set("IVX")) and (ways := numerals.roman_readings(label)):
            return Word(label, (*self.each_said(label, ways), *(found or self.spelt(label))))
        if found:
            return Word(label, tuple(found))
        if len(label) > LONGEST_WORD:
            raise ValueError(
                f"'{label[:20]}...' is over {LONGEST_WORD} letters long. Put spaces between words"
            )
        key = headword(label)
        if english and (ways := numerals.readings(key)):
            return Word(label, self.each_said(label, ways))
        for pair in clitic_splits(key):
            if not self.lexicons[0].english and all(self.lexicons[0][part] for part in pair):
                return self.joined(label, pair)
        if len(parts := PARTS.findall(key)) > 1:
            return self.joined(label, parts)
        if english and len(parts := re.split("[.,:]", key)) > 1:  # a date, or a list of numbers
            return self.joined(label, parts)
        return Word(label, tuple(self.guesses(label, english)), guessed=True)

    def each_said(self, label: str, readings: Sequence[str]) -> tuple[Pronunciation, ...]:
        """The usual pronunciation of each way to read something out."""
        return tuple(dict.fromkeys(self.joined(label, way.split()).pronunciations[0] for way in readings))

    def spelt(self, label: str) -> list[Pronunciation]:
        """Letter by letter, if it may be said so."""
        if not (initials := INITIALS.fullmatch(label)):
            return []
        said = tuple(chain(*(self.listed(letter)[-1] for letter in initials[1])))
        last = initials[1][-1].lower()
        ending = ("S",) if last in VOICELESS_LETTERS else ("AX", "Z") if last in HISSING_LETTERS else ("Z",)
        return [(*said, *ending), said + self.listed("s")[-1]] if initials[2] else [said]

    def joined(self, label: str, parts: Sequence[str]) -> Word:
        """One word that is said as several."""
        words = [self.say(part) for part in parts]
        ways = islice(product(*(word.pronunciations for word in words)), MOST_VARIANTS)
        return Word(label, tuple(tuple(chain(*way)) for way in ways), any(word.guessed for word in words))

    def guesses(self, label: str, english: bool) -> list[Pronunciation]:
        """How a word that no lexicon has may be said: as without its accents, or as its spelling suggests."""
        bare = "".join(
            sign for sign in unicodedata.normalize("NFKD", label) if not unicodedata.combining(sign)
        )
        if english and (found := self.listed(bare) or self.listed(DRAWN_OUT.sub(r"\1\1", bare))):
            return found
        spellers = [lexicon.speller for lexicon in self.lexicons if lexicon.speller]
        guess = spellers[0].guess(headword(label)) if spellers and not any(map(str.isnumeric, label)) else ()
        if not guess:
            raise ValueError(
                f"'{label}' is in no lexicon and cannot be guessed. Add it with lexicon=FILE, or spell it out"
            )
        spelt = self.spelt(label) if english else []
        has_vowel = re.search("(?i)[aeiouy]", label)
        return list(dict.fromkeys([guess, *spelt] if has_vowel else [*spelt, guess]))
