"""Moving the formants of a spectral envelope, each as a pole of a linear predictor."""

from dataclasses import replace

import numpy as np

from voxgraph import Array, internal
from voxgraph_nodes.accent.envelope import BAND_WIDTHS_HZ, BANDS_HZ, level, to_db, to_power
from voxgraph_nodes.accent.reading import Reading, check_clocks
from voxgraph_nodes.accent.revoicing import unseen_below_hz
from voxgraph_nodes.accent.tracks import blur, local_mean, ramp, rows_at
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.formants import resonances, usual_ceiling_hz

POLES = 5  # below the ceiling
STRIDE = 2  # Formants are found in every second frame.
FURTHEST = 0.3  # in log frequency: two poles further apart are not the same formant
NARROWEST_HZ = 120
SYLLABLE_FRAMES, RIPPLE_DB = 16, 0.5


@internal
def move_formants(reading: Reading, toward: Reading) -> Reading:
    """Put F1 and F2 of a reading's vowels where another's are, and keep the rest of its spectrum.

    Giving a reading another voice's colour drags its formants toward that voice's usual ones, and this puts
    them back.
    """
    check_clocks(reading, toward.envelope)
    data, loudness = reading.envelope.data, level(reading.envelope.data)
    # Only at the peak of a syllable: a consonant's poles are seldom formants, and moving them garbles it.
    peak = loudness > blur(loudness, SYLLABLE_FRAMES) - RIPPLE_DB
    vowels = (toward.speech & toward.sonorant & ~toward.nasal & peak)[::STRIDE]
    ceiling_hz = usual_ceiling_hz(reading.f0_hz[reading.voiced])
    hz, widths_hz = envelope_formants(data, vowels, ceiling_hz)
    wanted_hz = envelope_formants(toward.envelope.data, vowels, ceiling_hz)[0]
    moves = np.log(wanted_hz / hz)
    sure = vowels[:, None] & (np.abs(moves) < FURTHEST)
    sure &= wanted_hz > unseen_below_hz(reading, toward)[::STRIDE, None]
    moved_hz, widths_hz = hz * np.exp(local_mean(moves, sure, 1.5)), widths_hz.clip(NARROWEST_HZ)
    gains = by_blocks(pole_gains, np.hstack([hz, moved_hz, widths_hz]))
    result = rows_at(blur(gains, 0.7), np.arange(len(data)) / STRIDE)
    result += data
    result += (loudness - level(result))[:, None]
    return replace(reading, envelope=replace(reading.envelope, data=result))


def envelope_formants(envelope: Array, wanted: Array, ceiling_hz: float) -> tuple[Array, Array]:
    """F1 and F2, and their bandwidths. Those that are missing or not wanted are put at the ceiling."""
    angles = np.pi * np.minimum(BANDS_HZ / ceiling_hz, 1)
    # The band below the ceiling, pre-emphasised, and its cosine transform to an autocorrelation.
    weights = BAND_WIDTHS_HZ * ramp(BANDS_HZ, ceiling_hz + 100, ceiling_hz - 100) * np.sin(angles / 2) ** 2
    to_lags = weights[:, None] * np.cos(np.outer(angles, np.arange(2 * POLES + 1)))
    lags = by_blocks(lambda block: to_power(block) @ to_lags, blur(envelope[::STRIDE], 1)) * wanted[:, None]
    found = by_blocks(lambda block: resonances(block, np.full((len(block), 1), ceiling_hz), POLES), lags)
    found = np.nan_to_num(found, nan=ceiling_hz)
    return found[:, :2], found[:, POLES : POLES + 2]


def pole_gains(poles: Array) -> Array:
    """The gains in dB that move formants. Each row has their old frequencies, new ones, and bandwidths."""
    old, new, width = np.hsplit(poles[..., None], 3)
    bands = BANDS_HZ.astype(np.float32)

    def damping(hz: Array) -> Array:
        """One over the power gain of a resonance, tilted so that it is 1 far above it and far below."""
        return np.asarray(1 - (2 * bands * hz / (bands**2 + hz**2 + width**2 / 4)) ** 2)

    return to_db(np.prod(damping(old) / damping(new), axis=1))
