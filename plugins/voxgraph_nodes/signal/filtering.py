"""Fixed filters with no delay."""

from functools import lru_cache
from math import ceil
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import inverse, quick_size, transform
from voxgraph_nodes.signal.resampling import overlap_save, ratio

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
    """One band, from the spectra of overlapping blocks, at another `rate` if one is given."""
    rate = rate or audio.rate
    up, down = ratio(audio, rate)
    margin, total = ceil(ringing_samples(audio.rate, low_hz) / down), ceil(len(audio.samples) / down)
    periods = quick_size(min(total // ROWS + 1, 14 * margin) + 2 * margin)
    gains = band_gains(periods * up, rate, low_hz, high_hz, roll_off)[: periods * down // 2 + 1]

    def passed(blocks: Array) -> Array:
        return inverse(transform(blocks)[:, : len(gains)] * gains, periods * up)

    return Audio(overlap_save(passed, audio.samples, up, down, periods, margin), rate)


@lru_cache(maxsize=32)
def band_gains(size: int, rate: int, low_hz: float, high_hz: float, roll_off: int) -> Array:
    """For each bin, scaled up to undo `transform`'s division by the size."""
    hz = np.fft.rfftfreq(size, 1 / rate)
    rise = (hz / low_hz) ** roll_off
    return np.asarray(size * rise / (1 + rise) / (1 + (hz / high_hz) ** roll_off), np.float32)
