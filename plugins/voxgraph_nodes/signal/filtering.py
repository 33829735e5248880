"""Fixed filters with no delay."""

from functools import lru_cache
from math import ceil
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, thread_map
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import inverse, quick_size, transform
from voxgraph_nodes.signal.resampling import ratio
from voxgraph_nodes.signal.spans import BLOCK_SAMPLES, excerpt, overlapping

ROLL_OFF, STEEP_ROLL_OFF = 8, 16  # 48 and 96 dB an octave
RINGING_PERIODS = 8  # of the lower edge, within which the ringing dies away
ROWS = 4  # numpy transforms so many blocks at once.


def band_pass(
    audio: Audio, *, low_hz: Annotated[float, Range(20)] = 70, high_hz: Annotated[float, Range(20)] = 1000
) -> Audio:
    """Keep one band of frequencies, with no delay.

    Args:
        low_hz: The lower edge. Each edge is 6 dB down.
        high_hz: The upper edge.

    >>> from voxgraph.testing import tone
    >>> round(float(band_pass(tone(1000, level=1), high_hz=1000).samples[4000:12000].max()), 2)
    0.5
    """
    if low_hz >= high_hz:
        raise ValueError(f"low_hz ({low_hz:g}) must be below high_hz ({high_hz:g})")
    check_samples(audio, needed=1)
    return filtered(audio, low_hz, high_hz, ROLL_OFF)


def high_pass(audio: Audio, low_hz: float) -> Audio:
    """Cut steeply below a frequency. An offset or a drift leaves no thump at either end."""
    margin = ringing_samples(audio.rate, low_hz)
    longer = Audio(np.pad(audio.samples, margin, "reflect", reflect_type="odd"), audio.rate)
    return Audio(filtered(longer, low_hz).samples[margin:-margin], audio.rate)


def ringing_samples(rate: int, low_hz: float) -> int:
    return int(RINGING_PERIODS * rate / low_hz) + 1


def filtered(
    audio: Audio, low_hz: float, high_hz: float = np.inf, roll_off: int = STEEP_ROLL_OFF, rate: int = 0
) -> Audio:
    """One band, from the spectra of overlapping blocks, at another `rate` if one is given.

    As in `resampled`, lengths are counted in periods of `down` samples, each of which gives `up` samples.
    """
    rate = rate or audio.rate
    up, down = ratio(audio, rate)
    margin, total = ceil(ringing_samples(audio.rate, low_hz) / down), ceil(len(audio.samples) / down)
    periods = quick_size(min(total // ROWS + 1, 14 * margin) + 2 * margin)
    stride, size = periods - 2 * margin, periods * up
    gains = band_gains(size, rate, low_hz, high_hz, roll_off)[: periods * down // 2 + 1]
    result = np.empty((ceil(total / stride), stride * up), np.float32)
    batch = ROWS * max(1, BLOCK_SAMPLES // (ROWS * periods * down))

    def fill(first: int) -> None:
        rows, start = result[first : first + batch], (first * stride - margin) * down
        span = excerpt(audio.samples, start, start + (len(rows) * stride + 2 * margin) * down)
        spectra = transform(overlapping(span, periods * down, stride * down))[:, : len(gains)]
        rows[:] = inverse(spectra * gains, size)[:, margin * up : -margin * up]

    list(thread_map(fill, range(0, len(result), batch)))
    return Audio(result.ravel()[: ceil(len(audio.samples) * up / down)], rate)


@lru_cache(maxsize=32)
def band_gains(size: int, rate: int, low_hz: float, high_hz: float, roll_off: int) -> Array:
    """For each bin, scaled up to undo `transform`'s division by the size."""
    hz = np.fft.rfftfreq(size, 1 / rate)
    rise = (hz / low_hz) ** roll_off
    return np.asarray(size * rise / (1 + rise) / (1 + (hz / high_hz) ** roll_off), np.float32)
