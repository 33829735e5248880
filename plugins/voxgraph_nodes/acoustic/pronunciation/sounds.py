"""The sounds of English: how each is made, and how to get from one to the other."""

from functools import cache
from typing import NamedTuple

from voxgraph_nodes.acoustic.inventory import same_phone
from voxgraph_nodes.phones import IPA_SPELLINGS


class Vowel(NamedTuple):
    example: str
    opening: float  # of the mouth, from 0 to 3
    backness: float  # of the tongue, from 0 to 2
    rounded: bool
    long: bool
    ending: str = ""  # what it glides to


class Consonant(NamedTuple):
    letters: str
    example: str
    place: str
    manner: str
    voiced: bool


VOWELS = {
    "IY": Vowel("beak", 0, 0, False, True),
    "IH": Vowel("big", 0.7, 0.3, False, False),
    "EY": Vowel("day", 1.3, 0, False, True, "ee"),
    "EH": Vowel("bed", 2, 0.3, False, False),
    "AE": Vowel("cat", 3, 0.3, False, False),
    "AX": Vowel("the", 1.5, 1, False, False),
    "AH": Vowel("cup", 2.2, 1.2, False, False),
    "ER": Vowel("bird", 1.5, 1, False, True, "r"),
    "AA": Vowel("calm", 3, 1.7, False, True),
    "AO": Vowel("law", 2.2, 2, True, True),
    "OW": Vowel("go", 1.3, 1.8, True, True, "oo"),
    "UH": Vowel("book", 0.7, 1.6, True, False),
    "UW": Vowel("food", 0, 1.8, True, True),
    "OH": Vowel("hot", 2.7, 2, True, False),
    "UR": Vowel("bird", 1.5, 1, False, True),
    "AY": Vowel("my", 3, 1, False, True, "ee"),
    "AW": Vowel("now", 3, 1, False, True, "oo"),
    "OY": Vowel("boy", 2, 2, True, True, "ee"),
}
CONSONANTS = {
    "P": Consonant("p", "pen", "lips", "stop", False),
    "B": Consonant("b", "bed", "lips", "stop", True),
    "M": Consonant("m", "man", "lips", "nasal", True),
    "W": Consonant("w", "wet", "rounded lips", "approximant", True),
    "F": Consonant("f", "fan", "lip and teeth", "fricative", False),
    "V": Consonant("v", "van", "lip and teeth", "fricative", True),
    "TH": Consonant("th", "thin", "teeth", "fricative", False),
    "DH": Consonant("th", "this", "teeth", "fricative", True),
    "T": Consonant("t", "ten", "ridge", "stop", False),
    "D": Consonant("d", "day", "ridge", "stop", True),
    "S": Consonant("s", "see", "ridge", "fricative", False),
    "Z": Consonant("z", "zoo", "ridge", "fricative", True),
    "N": Consonant("n", "no", "ridge", "nasal", True),
    "L": Consonant("l", "leg", "ridge", "lateral", True),
    "R": Consonant("r", "red", "curled", "approximant", True),
    "SH": Consonant("sh", "she", "behind ridge", "fricative", False),
    "ZH": Consonant("s", "measure", "behind ridge", "fricative", True),
    "CH": Consonant("ch", "chair", "behind ridge", "affricate", False),
    "JH": Consonant("j", "jam", "behind ridge", "affricate", True),
    "Y": Consonant("y", "yes", "palate", "approximant", True),
    "K": Consonant("k", "key", "soft palate", "stop", False),
    "G": Consonant("g", "go", "soft palate", "stop", True),
    "NG": Consonant("ng", "sing", "soft palate", "nasal", True),
    "HH": Consonant("h", "hat", "throat", "fricative", False),
}
PLACES = {
    "rounded lips": "round your lips and keep them off your teeth",
    "lips": "close your lips",
    "lip and teeth": "rest your top teeth on your lower lip",
    "teeth": "put the tip of your tongue between your teeth",
    "ridge": "bring the tip of your tongue to the ridge behind your top teeth",
    "curled": "curl your tongue back without touching the roof of your mouth",
    "behind ridge": "draw your tongue back a little and push your lips out",
    "palate": "raise the middle of your tongue",
    "soft palate": "press the back of your tongue to the roof of your mouth",
    "throat": "breathe out with your mouth open",
}
MANNERS = {
    "nasal": "let the air out through your nose",
    "stop": "stop the air fully before you let it go",
    "affricate": "stop the air first and let it go slowly",
    "fricative": "let the air hiss through without stopping it",
    "approximant": "let the air flow freely",
    "lateral": "let the air flow round the sides of your tongue",
}


@cache
def arpabet(label: str) -> str:
    """The name in these tables of a phone in ARPAbet or IPA. Other labels give an empty string."""
    # A symbol goes to the phone that it is most usual for.
    spelt = [(symbols.index(label), name) for name, symbols in IPA_SPELLINGS.items() if label in symbols]
    return min(spelt)[1] if spelt else same_phone(label, {*VOWELS, *CONSONANTS}) or ""
