"""What kind of sound each of a set of labels stands for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from voxgraph import Array
from voxgraph_nodes.phones.alphabets import Alphabet, alphabet_of, in_ipa
from voxgraph_nodes.phones.chart import Sound, sounds_of
from voxgraph_nodes.phones.labels import is_pause, plain, unstressed

KINDS = ("consonant", "vowel")
STRESS_MARK = re.compile(r"""[ˈˌ]|\\'[12]|^["%']""")


@dataclass(frozen=True)
class Phone:
    """What a label means. A pause, or a label that was not understood, has no sounds.

    Args:
        label: As it was spelt, without its stress.
        stress: `1`, `2` or `0` for primary, secondary or none, and empty if the label does not say.
    """

    label: str
    ipa: str = ""
    stress: str = ""
    sounds: tuple[Sound, ...] = ()

    @cached_property
    def manner(self) -> str:
        """`vowel`, `affricate`, a row of the chart of consonants, or nothing."""
        manners = [sound.manner for sound in self.sounds]
        if "vowel" in manners:
            return "vowel"
        return "affricate" if manners[:2] == ["stop", "fricative"] else "".join(manners[:1])

    @cached_property
    def is_vowel(self) -> bool:
        return self.manner == "vowel"

    @cached_property
    def has_release(self) -> bool:
        return self.manner in ("stop", "affricate")

    @cached_property
    def voiced(self) -> bool:
        return any(sound.voiced for sound in self.sounds[:1])


@lru_cache(maxsize=4096)
def read_phone(label: str, alphabet: Alphabet) -> Phone:
    """A label that the alphabet lacks may still be IPA or ARPAbet."""
    symbol = in_ipa(label, alphabet) or in_ipa(label, "ipa") or in_ipa(label, "arpabet")
    if is_pause(label) or not symbol:
        return Phone(label)
    bare, stress = unstressed(label), label.strip()[-1]
    if mark := STRESS_MARK.search(bare):
        bare, stress = STRESS_MARK.sub("", bare), "2" if mark[0][-1] in "ˌ2%" else "1"
    elif not (in_ipa(label, "arpabet") and stress in "012"):
        stress = ""
    return Phone(bare, symbol.strip("ˈˌ"), stress, sounds_of(symbol))


def phones_in(labels: Sequence[str]) -> list[Phone]:
    """What each label means, in the alphabet that they are all written in.

    >>> [phone.manner for phone in phones_in(["y", "uw", "sil"]) + phones_in(["tS", "y", "6"])]
    ['approximant', 'vowel', '', 'affricate', 'vowel', 'vowel']
    """
    alphabet = alphabet_of(labels)
    return [read_phone(label, alphabet) for label in labels]


def read_phones(labels: Iterable[str]) -> dict[str, Phone]:
    """`phones_in` by label, without the pauses and the labels that were not understood."""
    distinct = list(dict.fromkeys(labels))
    return {label: phone for label, phone in zip(distinct, phones_in(distinct)) if phone.sounds}


def not_understood(labels: Iterable[str]) -> list[str]:
    """The labels that are neither phones nor pauses, in order."""
    spoken = {label for label in set(labels) if not is_pause(label)}
    return sorted(spoken.difference(read_phones(spoken)))


def is_vowel(label: str, named: Sequence[str] = ()) -> bool:
    """Whether one label, taken alone, is a known vowel or among those `named`.

    Stress, length and diacritics are ignored. `y` alone is the consonant of ARPAbet and TIMIT.

    >>> is_vowel("AA1"), is_vowel("ɔɪ"), is_vowel("@"), is_vowel("y"), is_vowel("V", named=["V"])
    (True, True, True, False, True)
    """
    alone = "arpabet" if in_ipa(label, "arpabet") else alphabet_of([label])
    return read_phone(label, alone).is_vowel or plain(label) in map(plain, named)


def kinds_of(labels: Sequence[str], named: Sequence[str] = ()) -> Array:
    """Each label's place in `KINDS`."""
    listed = set(map(plain, named))
    phones = zip(labels, phones_in(labels))
    return np.array([phone.is_vowel or plain(label) in listed for label, phone in phones], np.intp)
