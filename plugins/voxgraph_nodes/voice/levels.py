"""Offsets and peaks of a recording and its windows, from which Praat judges silence."""

import numpy as np

from voxgraph import Array, Audio
from voxgraph_nodes.signal.remembering import remembered
from voxgraph_nodes.signal.spans import by_blocks, means

BLOCK_SECONDS = 0.05
# A bang, such as a door's, touches at most this many blocks, and is this many times as high as the next.
# Speech itself peaks at up to three times the level of its fifth highest block.
MAX_BANG_BLOCKS = 4
MIN_BANG_RATIO = 4


@remembered
def peak_amplitude(audio: Audio) -> float:
    """The largest distance of a sample from the mean, leaving out brief bangs far above all other sound."""
    if not len(audio.samples):
        return 0.0
    mean = audio.samples.mean()
    starts = np.arange(0, len(audio.samples), max(1, round(BLOCK_SECONDS * audio.rate)))
    highs, lows = (extreme.reduceat(audio.samples, starts) for extreme in (np.maximum, np.minimum))
    peaks = np.sort(np.maximum(highs - mean, mean - lows))
    sustained, background = peaks[max(0, len(peaks) - 1 - MAX_BANG_BLOCKS)], peaks[len(peaks) // 10]
    if sustained <= MIN_BANG_RATIO * background:
        # Nothing else rises above the background, so the brief sound is what was recorded.
        return float(peaks[-1])
    return float(peaks[peaks <= MIN_BANG_RATIO * sustained][-1])


def power_ratio(db: float) -> float:
    return float(10 ** (db / 10))


def whole_blocks(samples: Array, size: int) -> Array:
    return samples[: len(samples) // size * size].reshape(-1, size)


def block_means(samples: Array, size: int) -> Array:
    return means(whole_blocks(samples, size))[:, 0]


def block_powers(samples: Array, size: int) -> Array:
    """The variance of each whole block of `size` samples."""

    def variances(blocks: Array) -> Array:
        centred = blocks - means(blocks)
        return np.asarray(np.vecdot(centred, centred) / size)

    return by_blocks(variances, whole_blocks(samples, size))


def quantile(values: Array, share: float) -> float:
    """The value with this share of the others below it. `np.quantile` takes ten times as long on few."""
    return float(np.sort(values)[round(share * (len(values) - 1))])


def decimated(audio: Audio, near_hz: float) -> tuple[Array, float]:
    """A quick copy at about this rate, and its exact rate. Its lowest quarter is nearly free of aliases."""
    size = max(1, round(audio.rate / near_hz))
    blocks = whole_blocks(audio.samples, size)
    rising = np.arange(0.5, size, dtype=np.float32) / size**2
    return blocks[:-1] @ rising + blocks[1:] @ rising[::-1].copy(), audio.rate / size


def central(width: int, reach: int) -> slice:
    """The samples within reach of a window's middle."""
    return slice(max(0, width // 2 - reach), width // 2 + reach)


def local_mean(windows: Array, period: int) -> Array:
    """A column of each window's mean over one longest period to either side of its middle."""
    return means(windows[:, central(windows.shape[1], period)])


def unvoiced_strength(
    audio: Audio, windows: Array, taper: Array, period: int, voicing: float, silence: float
) -> Array:
    """The strength that a voiced candidate has to beat, which rises as a frame nears silence."""
    middle = central(windows.shape[1], period // 2 + 1)

    def local_peak(block: Array) -> Array:
        return np.asarray(np.abs((block[:, middle] - local_mean(block, period)) * taper[middle]).max(axis=1))

    share = by_blocks(local_peak, windows) / (peak_amplitude(audio) or np.inf)
    return np.asarray(voicing + np.maximum(0, 2 - share * (1 + voicing) / silence))
