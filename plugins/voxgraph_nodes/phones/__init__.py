"""Phone labels in ARPAbet, TIMIT, IPA, Praat's trigraphs and SAMPA, and the sounds that they stand for."""

from voxgraph_nodes.phones.alphabets import alphabet_of, respelt
from voxgraph_nodes.phones.labels import (
    ARPABET,
    BRITISH,
    IPA_SPELLINGS,
    TIMIT_VARIANTS,
    ipa,
    is_pause,
    letter_count,
    plain,
    unstressed,
)
from voxgraph_nodes.phones.nearness import distance
from voxgraph_nodes.phones.reading import (
    KINDS,
    Phone,
    is_vowel,
    kinds_of,
    not_understood,
    phones_in,
    read_phones,
)
from voxgraph_nodes.phones.splitting import split_ipa, without_delimiters

__all__ = [
    "ARPABET", "BRITISH", "IPA_SPELLINGS", "KINDS", "TIMIT_VARIANTS", "Phone", "alphabet_of", "distance",
    "ipa", "is_pause", "is_vowel", "kinds_of", "letter_count", "not_understood", "phones_in", "plain",
    "read_phones", "respelt", "split_ipa", "unstressed", "without_delimiters",
]  # fmt: skip
