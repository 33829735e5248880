"""The labels of ARPAbet and TIMIT, and those of pauses."""

import unicodedata
from functools import lru_cache

ARPABET = frozenset("AA AE AH AO AW AX AY EH ER EY IH IY OW OY UH UW".split())  # noqa: SIM905
# The British vowels of "hot" and "bird", which ARPAbet lacks, each with the one that is nearest.
BRITISH = {"OH": "AO", "UR": "AH"}
TIMIT = ARPABET | {"AX-H", "AXR", "IX", "UX", *BRITISH}
PAUSES = frozenset({"", "SIL", "SP", "SPN", "PAU", "EPI", "H#", "#", "<SIL>", "[SIL]", "<EPS>", "<P:>"})
# The phones of TIMIT that dictionaries do not tell apart, each with the one that they write.
TIMIT_VARIANTS = {
    "AX-H": "AX", "AXR": "ER", "IX": "IH", "UX": "UW", "EL": "L", "EM": "M", "EN": "N", "ENG": "NG",
    "NX": "N", "HV": "HH", "BCL": "B", "DCL": "D", "GCL": "G", "PCL": "P", "TCL": "T", "KCL": "K",
}  # fmt: skip
# The ways in which each ARPAbet phone is written in IPA, the usual American one first.
IPA_SPELLINGS = {
    phone: tuple(spellings.split())
    for phone, spellings in {
        "AA": "ɑ ɑː ɒ a aː", "AE": "æ a", "AH": "ʌ ɐ ə", "AO": "ɔ ɔː ɒ", "AW": "aʊ aʊ̯ aw au", "AX": "ə ɐ ʌ",
        "AY": "aɪ aɪ̯ aj ai", "EH": "ɛ e", "ER": "ɚ ɝ ɜ˞ ɜː ɜ ɹ̩", "EY": "eɪ eɪ̯ ej ei eː e", "IH": "ɪ",
        "IY": "i iː", "OW": "oʊ oʊ̯ əʊ ow əw ou oː o", "OY": "ɔɪ ɔɪ̯ ɔj oɪ oi", "UH": "ʊ", "UW": "u uː ʉː ʉ",
        "B": "b", "CH": "tʃ t͡ʃ ʧ", "D": "d", "DH": "ð", "F": "f", "G": "ɡ g", "HH": "h", "JH": "dʒ d͡ʒ ʤ",
        "K": "k kʰ", "L": "l ɫ", "M": "m", "N": "n", "NG": "ŋ", "P": "p pʰ", "R": "ɹ ɻ r", "S": "s",
        "SH": "ʃ", "T": "t tʰ", "TH": "θ", "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
        "OH": "ɒ ɔ", "UR": "ɜː ɜ ə",
    }.items()
}  # fmt: skip


def unstressed(label: str) -> str:
    """A label without the stress digit of an ARPAbet vowel, and with its accents in one Unicode form."""
    label = unicodedata.normalize("NFC", label.strip())
    return label.rstrip("012") if label.rstrip("012").upper() in TIMIT else label


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """The form in which two spellings of a vowel are compared: `aa1` gives `AA`.

    Other labels keep their case, which tells phones apart in SAMPA.
    """
    label = unstressed(label)
    return label.upper() if label.upper() in TIMIT else label


def is_pause(label: str) -> bool:
    """Whether a label is empty, or one of the usual names for silence and noise.

    >>> is_pause("h#"), is_pause("SIL"), is_pause("S")
    (True, True, False)
    """
    return label.strip().upper() in PAUSES


def letter_count(label: str) -> int:
    """How many letters a label has besides its diacritics."""
    return sum(unicodedata.category(sign) in ("Ll", "Lu", "Lo") for sign in label)


def ipa(label: str) -> str:
    """An ARPAbet phone in IPA. Any other label stays as it is."""
    return IPA_SPELLINGS.get(plain(label), (label,))[0]
