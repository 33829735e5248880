"""The stress of English vowels, looked up afresh so that it survives any correction of the labels."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from voxgraph import Array
from voxgraph_nodes.acoustic.bundled import stressed_lexicon
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.acoustic.text.words import Reader
from voxgraph_nodes.phones import ARPABET, TIMIT_VARIANTS, plain


def listed_stress(vowels: Array, owners: Array, words: Sequence[str]) -> list[str]:
    """A digit or nothing for each vowel of a tier. `owners` has the number of each one's word, or -1."""
    said = [TIMIT_VARIANTS.get(vowel, vowel) for vowel in map(plain, vowels.tolist())]
    if not set(said) <= ARPABET:  # In another alphabet, the words need not be English.
        return [""] * len(said)
    stress: list[str] = []
    for owner, own in groupby(zip(owners.tolist(), said), key=lambda pair: pair[0]):
        stress += word_stress(words[owner] if owner >= 0 else "", tuple(vowel for _, vowel in own))
    return stress


@lru_cache(maxsize=16384)
def word_stress(word: str, said: tuple[str, ...]) -> tuple[str, ...]:
    """The stress of the vowels that were said, from the pronunciation whose vowels are most like them.

    >>> word_stress("tomato", ("AX", "AE", "OW"))
    ('0', '1', '2')
    """
    try:
        ways = Reader([stressed_lexicon()]).say(word.strip()).pronunciations
    except ValueError:  # It cannot be read as English.
        ways = ((),)
    listed = min(
        ([phone for phone in way if plain(phone) in ARPABET] for way in ways),
        key=lambda vowels: (len(vowels) != len(said), sum(plain(a) != b for a, b in zip(vowels, said))),
    )
    marks = ["0" if vowel == "AX" else vowel[2:] for vowel in listed]
    if marks.count("") == 1 and set(marks) <= {"", "0"}:  # A guessed word's only full vowel is stressed.
        marks[marks.index("")] = "1"
    places = counterparts(said, [plain(vowel) for vowel in listed])
    return tuple("0" if vowel == "AX" else [*marks, ""][place] for vowel, place in zip(said, places))
