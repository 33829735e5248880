"""The slope and tilt of the long-term average spectrum, as the Acoustic Voice Quality Index defines them."""

from math import ceil
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, Segments, Table, note_rate
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import padded, quick_size, transform
from voxgraph_nodes.voice.intervals import or_whole

DIVIDE_HZ = 1000
SHORTEST_SECONDS, BLOCK_SECONDS = 0.02, 10  # a longer sound is averaged over blocks


def spectral_slope(
    audio: Audio, spans: Segments | None = None, *, top_hz: Annotated[float, Range(2000, 96000)] = 5000
) -> Table:
    """The mean power above 1 kHz against that below, in a row for each span or one for the whole recording.

    `spectral_slope_db` is that of the spectrum, and `spectral_tilt_db` that of its trend line.

    Args:
        top_hz: Where the spectrum ends. The default suits any rate from 10 kHz. The index uses 10000.
    """
    check_samples(audio, needed=0)
    note_rate(min(audio.rate, round(2 * top_hz)))
    tier = or_whole(spans, audio.duration)
    edges = np.rint(np.column_stack([tier.starts, tier.ends]).clip(0) * audio.rate).astype(int)
    rows = [_slope_and_tilt(audio.samples[start:stop], audio.rate, top_hz) for start, stop in edges]
    return Table.of(("spectral_slope_db", "spectral_tilt_db"), rows)


def _slope_and_tilt(samples: Array, rate: int, top_hz: float) -> tuple[float, float]:
    if len(samples) < SHORTEST_SECONDS * rate or not np.ptp(samples) or rate < 4 * DIVIDE_HZ:
        return np.nan, np.nan
    blocks = np.array_split(samples, ceil(len(samples) / (BLOCK_SECONDS * rate)))
    size = quick_size(len(blocks[0]))
    hz = np.arange(1, int(min(top_hz, rate / 2) * size / rate)) * (rate / size)
    power, low = np.full(len(hz), 1e-30), int(np.searchsorted(hz, DIVIDE_HZ))
    for block in blocks:
        power += np.square(np.abs(transform(padded(block[None] - block.mean(), size))[0, 1 : len(hz) + 1]))
    centred = hz - hz.mean()
    line = np.exp(centred * (centred @ np.log(power) / (centred @ centred)))
    slope, tilt = (10 * np.log10(each[low:].mean() / each[:low].mean()) for each in (power, line))
    return slope, tilt
