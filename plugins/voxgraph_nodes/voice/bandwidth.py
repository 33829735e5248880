"""Telephone speech that was stored at a higher rate, where formants would be looked for in an empty band."""

import numpy as np

from voxgraph import Audio, flag
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import transform
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.voice.gaussian_spectra import gaussian
from voxgraph_nodes.voice.levels import power_ratio, whole_blocks

BIN_HZ = 50
BLOCKS = 24  # spread over the recording
EDGES = np.arange(60, 86)  # in bins: where a telephone's band may end
# At such an edge, the spectrum falls this far within so many bins, and stays down for twice as many.
CLIFF_DB, CLIFF_BINS = 33, 12
TELEPHONE_HZ, FULL_BAND_HZ = 4000, 5000


def drop_empty_band(audio: Audio) -> Audio:
    """Bring sound that ends at 3 to 4 kHz down to the rate that it fills, as `formants` needs.

    Other sound is unchanged. A recording that holds nothing at 5 kHz is flagged.
    """
    check_samples(audio, needed=0)
    top_hz = band_edge_hz(audio)
    if top_hz >= FULL_BAND_HZ:
        return audio
    flag(f"the sound ends at {top_hz:g} Hz, so its formants and cepstral peak are less sure than others'")
    return resample(audio, rate=round(2 * top_hz))


def band_edge_hz(audio: Audio) -> float:
    """Where a telephone's band ends, or else half the sample rate."""
    if audio.rate < 2 * FULL_BAND_HZ:
        return audio.rate / 2
    blocks = whole_blocks(audio.samples, audio.rate // BIN_HZ)
    blocks = blocks[:: max(1, len(blocks) // BLOCKS)]
    power = np.square(np.abs(transform(blocks * gaussian(blocks.shape[1])))).sum(axis=0)
    below = power[EDGES[:, None] - np.arange(CLIFF_BINS)].min(axis=1)
    above = power.take(EDGES[:, None] + CLIFF_BINS + np.arange(2 * CLIFF_BINS), mode="clip").max(axis=1)
    cliffs = EDGES[below > above * power_ratio(CLIFF_DB)]
    return float(min(BIN_HZ * (cliffs.max() + 4), TELEPHONE_HZ)) if len(cliffs) else audio.rate / 2
