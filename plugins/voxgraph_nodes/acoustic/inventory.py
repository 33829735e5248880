"""Finding a lexicon's phones among a model's, which may be spelt differently or be fewer."""

from collections.abc import Container
from functools import lru_cache

from voxgraph_nodes.phones import BRITISH, IPA_SPELLINGS, TIMIT_VARIANTS

SILENCE = "sil"
# For each English phone, those that sound most like it, the nearest first.
STAND_INS = {
    "AA": "AO AH AE", "AE": "EH AA AH", "AH": "AX AA UH", "AO": "AA OW AH", "AW": "AA AE OW AO",
    "AX": "AH IH UH", "AY": "AA AE EY", "EH": "AE IH EY", "ER": "R AX AH", "EY": "EH IY IH",
    "IH": "IY EH AX", "IY": "IH Y EY", "OW": "AO UH UW", "OY": "AO OW AY", "UH": "UW AH OW", "UW": "UH W OW",
    "B": "P D V", "CH": "JH SH T", "D": "T B G", "DH": "V D TH", "F": "TH V P", "G": "K D B",
    "HH": "F K TH", "JH": "CH ZH D SH", "K": "G T P", "L": "W OW R", "M": "N NG", "N": "M NG", "NG": "N M",
    "P": "B T K", "R": "ER W L", "S": "Z SH TH", "SH": "ZH CH S", "T": "D K P", "TH": "F DH S",
    "V": "DH F B", "W": "UW L OW", "Y": "IY IH", "Z": "S ZH DH", "ZH": "SH JH Z",
}  # fmt: skip
# A model with fewer is of another language or alphabet, and would align English badly. Ten seconds of
# speech hold more.
FEWEST_ENGLISH_PHONES = 27


def spelt_among(phone: str, inventory: Container[str]) -> str | None:
    """The inventory's name for a phone. ARPAbet may come in either case, with stress marks or without."""
    if phone in inventory:
        return phone
    bare = phone.upper().rstrip("012")
    spellings = ("AX", "AH") if phone.upper() in ("AH0", "AX") else (bare,)
    names = (*spellings, *(spelling.lower() for spelling in spellings))
    return next((name for name in names if name in inventory), None)


def same_phone(phone: str, inventory: Container[str]) -> str | None:
    """As `spelt_among`, but ARPAbet also finds its IPA symbol, and a variant its ARPAbet phone."""
    if phone in inventory:
        return phone
    arpabet = "AX" if phone.upper() == "AH0" else phone.upper().rstrip("012")
    # IPA comes first, because there `y` is a vowel and not ARPAbet's Y.
    symbol = next((name for name in IPA_SPELLINGS.get(arpabet, ()) if name in inventory), None)
    usual = TIMIT_VARIANTS.get(arpabet) or BRITISH.get(arpabet, "")
    return symbol or spelt_among(phone, inventory) or spelt_among(usual, inventory)


def stand_in(phone: str, inventory: Container[str]) -> str | None:
    """The nearest phone to an English one that the inventory lacks, if it has most of the others."""
    if sum(same_phone(english, inventory) is not None for english in STAND_INS) < FEWEST_ENGLISH_PHONES:
        return None
    near = STAND_INS.get(phone.upper().rstrip("012"), "").split()
    return next(filter(None, (same_phone(other, inventory) for other in near)), None)


@lru_cache(maxsize=4096)
def phone_number(phone: str, labels: tuple[str, ...]) -> int | None:
    """The place among a model's labels of a phone, or else of its stand-in."""
    name = same_phone(phone, labels) or stand_in(phone, labels)
    return None if name is None else labels.index(name)


def phone_numbers(phones: tuple[str, ...], labels: tuple[str, ...]) -> tuple[int, ...]:
    """`phone_number` of each, or an error that names those that the model lacks."""
    numbers = [phone_number(phone, labels) for phone in phones]
    if lacking := sorted({phone for phone, number in zip(phones, numbers) if number is None}):
        raise ValueError(
            f"the model has no phone {', '.join(map(repr, lacking))}. Use a lexicon or labels with its "
            f"phones, or train a model with yours. It has: {' '.join(labels[:-1])}"
        )
    return tuple(number for number in numbers if number is not None)
