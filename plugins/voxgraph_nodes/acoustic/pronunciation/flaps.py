"""The quick tap of the tongue that Americans make for the t of "water" and the d of "ladder".

The model has no label for it, and may hear it as any sound that is like it.
"""

import numpy as np

from voxgraph import Array, Segments
from voxgraph_nodes.acoustic.pronunciation.evidence import PhoneEvidence
from voxgraph_nodes.acoustic.pronunciation.sounds import arpabet
from voxgraph_nodes.phones import is_vowel

LONGEST_SECONDS = 0.065  # most flaps take 30 to 50 ms, and a full stop takes about twice as long
SOUND_ALIKES = ("T", "D", "DH", "V", "N")


def are_flaps(phones: Segments, evidence: PhoneEvidence, heard: Array) -> Array:
    """Which phones are a short t or d between vowels, or after an r, and were `heard` as a flap may be."""
    names, vowels = np.array(list(map(arpabet, phones.labels))), np.array(list(map(is_vowel, phones.labels)))
    follows_vowel = np.append(False, ((vowels | (names == "R")) & ~evidence.ends_word)[:-1])
    precedes_vowel = np.append(vowels[1:], False) & ~evidence.rivals.before_pause
    may_be_flapped = np.isin(names, ("T", "D")) & follows_vowel & precedes_vowel
    is_short = phones.ends - phones.starts <= LONGEST_SECONDS
    return np.asarray(may_be_flapped & is_short & np.isin(heard, SOUND_ALIKES))
