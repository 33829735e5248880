"""The r after a vowel, which Americans say and the English do not.

The graders learnt from listeners who let either pass, so the search decides it alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from voxgraph_nodes.acoustic.inventory import phone_numbers
from voxgraph_nodes.acoustic.pronunciation.british import VOWELS_BEFORE_R
from voxgraph_nodes.acoustic.pronunciation.grader import JUST_WRONG, Sound
from voxgraph_nodes.acoustic.pronunciation.rivals import Rivals
from voxgraph_nodes.acoustic.pronunciation.sounds import arpabet
from voxgraph_nodes.phones import is_vowel

R_LEAD = 12.0  # the log ratio by which the other accent's way must fit better. It seldom does for a native
WORST_R_LEAD = 150.0  # at which the score is 0. It is far off, because listeners think this a slight fault


def failed(sound: Sound, lead: float) -> Sound:
    ceiling = float(np.interp(lead, (R_LEAD, WORST_R_LEAD), (JUST_WRONG, 0)))
    return sound._replace(score=min(sound.score, round(ceiling, 3)))


def with_silent_rs(sounds: Sequence[Sound], rivals: Rivals, labels: tuple[str, ...]) -> Iterator[Sound]:
    """Fail each vowel after which a written r should be silent, and was not. It colours the whole vowel."""
    r, r_coloured = phone_numbers(("R", "ER"), labels)
    for row, sound in enumerate(sounds):
        near = [other.phone for other in sounds[max(row - 1, 0) : row + 2]]
        lead = float(max(rivals.after[row, r], rivals.instead[row, r_coloured]))
        if sound.phone in VOWELS_BEFORE_R and "r" in sound.word.lower() and "R" not in near and lead > R_LEAD:
            yield failed(sound, lead)._replace(heard=sound.phone, added="R")
        else:
            yield sound


def with_sounded_rs(sounds: Sequence[Sound], rivals: Rivals, names: tuple[str, ...]) -> Iterator[Sound]:
    """Fail each r at the end of a syllable that was not said. `names` are those of the rivals."""
    without_r = np.where(np.isin(names, ("R", "ER")), -np.inf, rivals.instead)
    vowels = [*(is_vowel(sound.phone) for sound in sounds), False]
    for row, sound in enumerate(sounds):
        phone, lead = arpabet(sound.phone), float(without_r[row].max())
        if (phone == "ER" or (phone == "R" and vowels[row - 1])) and not vowels[row + 1] and lead > R_LEAD:
            yield failed(sound, lead)._replace(heard=names[without_r[row].argmax()])
        else:
            yield sound
