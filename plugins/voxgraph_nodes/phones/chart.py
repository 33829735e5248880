"""The chart of the International Phonetic Alphabet: how each letter is said."""

import re
import unicodedata
from typing import NamedTuple


class Sound(NamedTuple):
    """One letter with its diacritics.

    Args:
        place: A consonant's column in `CONSONANTS`, or a vowel's in `VOWELS`.
        opening: A vowel's row in `VOWELS`.
    """

    letter: str
    manner: str
    place: int
    voiced: bool = True
    opening: int = 0
    rounded: bool = False
    marks: str = ""


# Voiceless and voiced. Bilabial, labiodental, dental, alveolar, postalveolar, retroflex, alveolo-palatal,
# palatal, velar, uvular, pharyngeal and glottal.
CONSONANTS = {
    "stop":        "pb -- -- td -- ʈɖ ȶȡ cɟ kɡ qɢ ʡ- ʔ-",
    "nasal":       "-m -ɱ -- -n -- -ɳ -ȵ -ɲ -ŋ -ɴ -- --",
    "trill":       "-ʙ -- -- -r -- -- -- -- -- -ʀ -- --",
    "tap":         "-- -ⱱ -- -ɾ -ɺ -ɽ -- -- -- -- -- --",
    "fricative":   "ɸβ fv θð sz ʃʒ ʂʐ ɕʑ çʝ xɣ χʁ ħʕ hɦ",
    "approximant": "ʍw -ʋ -- -ɹ -- -ɻ -ɥ -j -ɰ -- -- --",
    "lateral":     "-- -- -- -l -- -ɭ -- -ʎ -ʟ -- -- --",
}  # fmt: skip
# Unrounded and rounded, from front to back and from close to open.
VOWELS = (
    "iy -- ɨʉ -- ɯu",
    "-- ɪʏ ᵻᵿ -ʊ --",
    "eø -- ɘɵ -- ɤo",
    "-- -- ə- -- --",
    "ɛœ -- ɜɞ -- ʌɔ",
    "æ- -- ɐ- -- --",
    "-ɶ -- a- -- ɑɒ",  # `a` is central in most languages that write it
)  # fmt: skip
LETTERS = {
    letter: Sound(letter, manner, place, bool(second))
    for manner, row in CONSONANTS.items()
    for place, pair in enumerate(row.split())
    for second, letter in enumerate(pair)
} | {
    letter: Sound(letter, "vowel", place, True, opening, bool(second))
    for opening, row in enumerate(VOWELS)
    for place, pair in enumerate(row.split())
    for second, letter in enumerate(pair)
}
del LETTERS["-"]
# The letters that are off this chart, each as the nearest that are on it.
OFF_CHART = str.maketrans(dict(zip(
    "g ɫ ɓ ɗ ʄ ɠ ʛ ʘ ǀ ǃ ǁ ǂ ɬ ɮ ɧ ʜ ʢ ʦ ʣ ʧ ʤ ʨ ʥ ɚ ɝ ɿ ʅ ε @ ⁿ ᵐ ᵑ ᶮ".split(),  # noqa: SIM905
    "ɡ l b d ɟ ɡ ɢ p t t t c ʃ ʒ ʃ ħ ʕ ts dz tʃ dʒ tɕ dʑ ə˞ ɜ˞ ɨ ɨ ɛ ə n m ŋ ɲ".split(),  # noqa: SIM905
)))  # fmt: skip
# Diacritics, length, tones, and the ASCII signs that are typed for them.
MARK = "[\u02b0-\u036f\u1d2c-\u1d6a\u1d9b-\u1dff\u2070-\u207f¹²³‿↗↘ꜛꜜ:'’.0-9]"
SOUND = re.compile(rf"([{''.join(LETTERS)}])({MARK}*)")
VOICELESS, VOICED = "\u0325\u030a", "\u032c"
MOST_SOUNDS = 3
# What may share a label with a vowel, as in `aj` and `ɑɹ`.
GLIDES = ("approximant", "trill")


def sounds_of(symbol: str) -> tuple[Sound, ...]:
    """The sounds of one phone in IPA: two for a diphthong or an affricate, and none if it is not a phone."""
    symbol = unicodedata.normalize("NFD", symbol).replace("c\u0327", "ç").translate(OFF_CHART)
    if not re.fullmatch(f"{MARK}*(?:{SOUND.pattern}){{1,{MOST_SOUNDS}}}", symbol):
        return ()
    sounds = []
    for letter, marks in SOUND.findall(symbol):
        voiced = (LETTERS[letter].voiced or VOICED in marks) and set(marks).isdisjoint(VOICELESS)
        sounds.append(LETTERS[letter]._replace(voiced=voiced, marks=marks))
    manners = {sound.manner for sound in sounds}
    return () if "vowel" in manners and manners - {"vowel", *GLIDES} else tuple(sounds)
