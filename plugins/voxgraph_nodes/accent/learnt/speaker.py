"""Telling a speaker's voice from their accent.

The voice is the length of the vocal tract, and whatever holds for a whole class of sounds. The accent is what
differs from one sound to the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, regridded
from voxgraph_nodes.accent.learnt.model import AccentModel, bundled_accents, shape, size_db
from voxgraph_nodes.accent.learnt.naming import POINTS, Sounds
from voxgraph_nodes.accent.learnt.sounds import CLASSES
from voxgraph_nodes.accent.learnt.tokens import BANDS, OWN_SOUND, Tokens, predicted, resonance
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.revoicing import FORMANTS_WITH_PITCH, closest_ratio
from voxgraph_nodes.accent.tracks import ramp, sampled

AVERAGE_F0_HZ = 160
ENOUGH_TOKENS = 400
# As a speaker lies further along the way to another accent, they go from wholly of the one to wholly of the
# other. Guessed labels are drawn toward what was said, and so tell the two less well apart.
SHARES_OF_WAY, GUESSED_SHARES_OF_WAY = (0.2, 0.8), (0.4, 0.75)
ENOUGH_DB2 = 50  # about what half a sentence tells of an accent. With less, the first accent is favoured
MISFIT_DB = 12
EMPTY_DB = 65  # a band that lies so far below the strongest holds nothing, as above a telephone's


@dataclass(frozen=True, eq=False)
class Speaker:
    """A speaker's tokens, explained as a voice, an accent and the rest.

    Args:
        causes: Of the tokens.
        ratio: How much higher their formants lie than the average voice's. The others are divided by it.
        weights: Their own accent, as a mixture of those that are known.
        voice: What their voice adds to the measures of each sound.
        rest: What those leave unexplained of each token.
    """

    causes: Array
    ratio: float
    weights: Array
    voice: Array
    rest: Array

    @classmethod
    def of(
        cls, tokens: Tokens, accents: Sequence[Array], shares: tuple[float, float] = SHARES_OF_WAY
    ) -> "Speaker":
        """Start from the first accent's weights, and go toward each other one as far as the speaker does."""
        causes, known = tokens.causes, np.array(accents, np.float32)
        rows = sampled(resonance(causes) > 0.5)
        ratio = tract_ratio(tokens, rows[:ENOUGH_TOKENS], known.mean(axis=0))
        rest, weights = tokens.measures.copy(), known[0].copy()
        rest[..., BANDS] = rest[..., BANDS] @ scaling(ratio)
        usual_db = rest[..., BANDS].mean(axis=(0, 1))
        for other in known[1:] if len(rows) else ():
            own = shape(rest[rows]) - predicted(causes[rows], shape(weights))
            way = predicted(causes[rows], shape(other - weights))
            way -= way.mean(axis=(0, 1))
            along = np.mean(own * way) / max(np.mean(way**2), ENOUGH_DB2 / len(rows))
            weights += ramp(along, *shares) * (other - weights)
        rest -= predicted(causes, weights)
        voice = predicted(CLASSES, means(causes[:, OWN_SOUND] @ CLASSES, rest.mean(axis=1, keepdims=True)))
        rest -= predicted(causes[:, OWN_SOUND], voice)
        rest[..., np.flatnonzero(usual_db < usual_db.max() - EMPTY_DB)] = 0
        return cls(causes, ratio, weights, voice, rest)

    @property
    def fits(self) -> Array:
        """Whether each token can be the sound that it is labelled as."""
        return np.asarray(size_db(self.rest) < MISFIT_DB)


@internal
def separate_voice(source: Reading, sounds: Sounds, accent: AccentModel) -> Speaker:
    """Find a speaker's voice, and where their own accent lies among the bundled ones and the one wanted.

    From a word or two it cannot be told, and is then taken to be far from the one wanted.
    """
    known = [other.weights for other in bundled_accents()]
    known.sort(key=lambda weights: -size_db(weights - accent.weights).mean(dtype=float))
    tokens = Tokens.of(sounds, source.envelope, source.f0_hz, source.voiced)
    shares = GUESSED_SHARES_OF_WAY if sounds.are_guessed else SHARES_OF_WAY
    return Speaker.of(tokens, [*known, accent.weights], shares)


def tract_ratio(tokens: Tokens, vowels: Array, weights: Array) -> float:
    """The mean of two ratios: that which best fits some vowels to an accent, and that usual for the pitch."""
    usual = (np.median(tokens.f0_hz) / AVERAGE_F0_HZ) ** FORMANTS_WITH_PITCH
    if len(vowels) < 10:
        return float(usual)
    own = tokens.measures[vowels, POINTS // 2, BANDS]
    other = predicted(tokens.causes[vowels], weights[:, POINTS // 2, BANDS])
    return float(np.sqrt(closest_ratio(other, own) * usual))


def scaling(ratio: float) -> Array:
    """The matrix that divides an envelope's frequencies by a ratio."""
    return regridded(BANDS_HZ, BANDS_HZ * ratio)


def means(chances: Array, values: Array, doubt: float = 1e-3) -> Array:
    """The mean of the tokens' values in each group that they may be in, counting `doubt` more of zeros."""
    return np.tensordot((chances / (chances.sum(axis=0) + doubt)).T, values, 1)
