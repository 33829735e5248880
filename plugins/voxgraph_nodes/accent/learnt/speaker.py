"""Telling a speaker's voice from their accent.

The voice is the length of the vocal tract, and whatever holds for a whole class of sounds. The accent is what
differs from one sound to the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Segments, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, regridded
from voxgraph_nodes.accent.learnt.model import AccentModel, bundled_accents
from voxgraph_nodes.accent.learnt.tokens import BANDS, CLASSES, POINTS, Tokens
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.revoicing import FORMANT_BANDS, FORMANTS_WITH_PITCH, RATIOS
from voxgraph_nodes.accent.tracks import ramp

AVERAGE_F0_HZ = 160
ENOUGH_TOKENS = 400
# A speaker may lie this share of the way to another accent, and still be wholly of their own.
NATIVE_SPREAD = 0.2
GUESSED_SPREAD = 0.6  # the same toward American, when the labels come from an American recogniser
DOUBT_DB2 = 20  # about what one r tells of an accent: with less to go by, the first accent is assumed
MISFIT_DB = 12


@dataclass(frozen=True, eq=False)
class Speaker:
    """A speaker's tokens, explained as a voice, an accent and the rest.

    Args:
        ratio: How much higher their formants lie than the average voice's.
        weights: Their own accent, as a mixture of those that are known.
        usual: The measures that this accent and this voice give each token, with formants divided by `ratio`.
        rest: What those leave unexplained.
    """

    tokens: Tokens
    ratio: float
    weights: Array
    usual: Array
    rest: Array

    @classmethod
    def of(cls, tokens: Tokens, accents: Sequence[Array], least: float = NATIVE_SPREAD) -> "Speaker":
        """Start from the first accent's weights, and go toward each other one as far as the speaker does."""
        weights, resonant = accents[0].astype(np.float32), tokens.resonant
        ratio = tract_ratio(tokens, np.array(accents, np.float32).mean(axis=0))
        measures = tokens.measures.copy()
        measures[..., BANDS] = measures[..., BANDS] @ scaling(ratio)
        for other in accents[1:] if resonant.any() else ():
            rest, way = (
                shape(side[resonant] - side[resonant].mean(axis=(0, 1)))
                for side in (measures - tokens.predicted(weights), tokens.predicted(other - weights))
            )
            along = np.mean(rest * way, axis=(1, 2)).sum() / (np.mean(way**2, axis=(1, 2)).sum() + DOUBT_DB2)
            weights += ramp(along, least, 1 - NATIVE_SPREAD) * (other - weights)
        rest = measures - tokens.predicted(weights)
        rest -= group_means(rest.mean(axis=1, keepdims=True), CLASSES[tokens.sounds])
        return cls(tokens, ratio, weights, measures - rest, rest)

    @property
    def fits(self) -> Array:
        """Whether each token can be the sound that it is labelled as."""
        return np.asarray(size_db(self.rest) < MISFIT_DB)


@internal
def separate_voice(source: Reading, sounds: Segments, accent: AccentModel, has_words: bool = True) -> Speaker:
    """Find a speaker's voice, and where their own accent lies among the bundled ones and the one wanted.

    From a word or two it cannot be told, and is then taken to be far from the one wanted.
    """
    known = [other.weights for other in bundled_accents()]
    known.sort(key=lambda weights: -size_db(weights - accent.weights).mean(dtype=float))
    tokens = Tokens.of(sounds, source.envelope, source.f0_hz, source.voiced)
    least = NATIVE_SPREAD if has_words or accent.dictionary == "british" else GUESSED_SPREAD
    return Speaker.of(tokens, [*known, accent.weights], least)


def tract_ratio(tokens: Tokens, weights: Array) -> float:
    """The mean of two ratios: that which best fits the vowels to an accent, and that usual for the pitch."""
    usual = (np.median(tokens.f0_hz) / AVERAGE_F0_HZ) ** FORMANTS_WITH_PITCH
    rows = np.flatnonzero(tokens.resonant)[:ENOUGH_TOKENS]
    if len(rows) < 10:
        return float(usual)
    own, other = (side[rows, POINTS // 2, BANDS] for side in (tokens.measures, tokens.predicted(weights)))
    own, other = own - own.mean(axis=0), other - other.mean(axis=0)
    best = min(RATIOS, key=lambda ratio: np.mean(shape(own @ scaling(ratio) - other) ** 2))
    return float(np.sqrt(best * usual))


def scaling(ratio: float) -> Array:
    """The matrix that divides an envelope's frequencies by a ratio."""
    return regridded(BANDS_HZ, BANDS_HZ * ratio)


def shape(measures: Array) -> Array:
    """The bands of the formants, without their level."""
    bands = measures[..., BANDS][..., FORMANT_BANDS]
    return np.asarray(bands - bands.mean(axis=-1, keepdims=True))


def size_db(difference: Array) -> Array:
    """The RMS difference in shape, for each token."""
    return np.asarray(np.sqrt(np.mean(shape(difference) ** 2, axis=(1, 2))))


def group_means(values: Array, groups: Array, doubt: float = 0) -> Array:
    """For each row, the mean of its group, counting `doubt` more rows of zeros."""
    _, members, counts = np.unique(groups, return_inverse=True, return_counts=True)
    shares = (members == np.arange(len(counts))[:, None]) / (counts[:, None] + doubt)
    return np.asarray(np.tensordot(shares.astype(np.float32), values, 1)[members])
