"""Cepstral peak prominence, as in Praat's PowerCepstrogram."""

from functools import partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Frames, Range, ms, note_rate
from voxgraph_nodes.signal.emphasis import emphasised
from voxgraph_nodes.signal.fourier import inverse
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.gaussian_spectra import band, emphasis, gaussian_power
from voxgraph_nodes.voice.grid import Step, centred_windows
from voxgraph_nodes.voice.levels import local_mean
from voxgraph_nodes.voice.peaks import vertex
from voxgraph_nodes.voice.pitch import PitchHz, check_pitch_range

# The settings are those of Praat's PowerCepstrogram and Get CPPS.
PERIODS = 6  # of the lowest pitch, in a window
BAND_HZ = 5000
SMOOTHING_SECONDS = 0.001
TREND_FROM_SECONDS = 0.001
MAX_CEILING_HZ = 800
TINY = np.float32(1e-35)  # keeps the logarithm of zero finite


def cepstral_peak(
    audio: Audio,
    *,
    step: Step = ms(20),
    floor_hz: PitchHz = 60,
    ceiling_hz: Annotated[float, Range(10, MAX_CEILING_HZ)] = 330,
) -> Frames:
    """How far the cepstrum's peak stands above its trend, `cpp_db`. It is missing in digital silence.

    Args:
        step: Between frames.
        floor_hz: The lowest pitch looked for. The window is six of its periods.
        ceiling_hz: The highest pitch looked for. Above 800 Hz the peak would be lost in the envelope.

    >>> from voxgraph.testing import noise, vowel
    >>> bool(cepstral_peak(vowel()).data.mean() > cepstral_peak(noise()).data.mean() + 10)
    True
    """
    check_pitch_range(floor_hz, ceiling_hz, audio.rate)
    note_rate(min(audio.rate, 2 * BAND_HZ))
    windows, clock = centred_windows(audio, PERIODS / floor_hz, step)
    kernel = partial(prominence, rate=audio.rate, floor_hz=floor_hz, ceiling_hz=ceiling_hz)
    return Frames(by_blocks(kernel, windows)[:, None], clock, ("cpp_db",))


def prominence(windows: Array, rate: int, floor_hz: float, ceiling_hz: float) -> Array:
    """The height in decibels of each window's cepstral peak above its trend line."""
    hz, gain = band(windows.shape[1], rate, min(BAND_HZ, rate / 2))
    frames = emphasised(windows, emphasis(rate))
    frames -= local_mean(frames, frames.shape[1])
    power, per_second = gaussian_power(frames, len(hz)) * gain, 2 * hz[-1]
    cepstrum = np.square(inverse(np.log(power + TINY), 2 * len(hz) - 2)[:, : len(hz)])
    # From here on, column 0 is the quefrency at which the trend starts.
    first, span = round(TREND_FROM_SECONDS * per_second), round(SMOOTHING_SECONDS * per_second)
    # The sum of each `span` columns. A cumulative sum would round away the small values that come late.
    sums = np.correlate(np.append(cepstrum, np.zeros(span, np.float32)), np.ones(span, np.float32))
    level = np.log(sums[:-1].reshape(cepstrum.shape)[:, first - span // 2 : len(hz) - span + 1] + TINY)
    low, high = int(per_second / ceiling_hz) - first, int(per_second / floor_hz) - first
    rows, best = np.arange(len(level)), level[:, low : high + 1].argmax(axis=1) + low
    offset, height = vertex(level[rows, best - 1], level[rows, best], level[rows, best + 1])
    # The cepstrum is smooth by now, so every few points are enough to fit the trend.
    stride = max(1, span // 2)
    slope, intercept = robust_line(level[:, ::stride])
    decibels = 10 / np.log(10) * (height - intercept - slope * (best + offset) / stride)
    return np.where((windows != windows[:, :1]).any(axis=1), decibels, np.nan).astype(np.float32)


def robust_line(rows: Array) -> tuple[Array, Array]:
    """Theil's incomplete method: the median slope between points half a row apart, then the median offset."""
    half = rows.shape[1] // 2
    slope = np.sort(rows[:, half : 2 * half] - rows[:, :half])[:, half // 2] / half
    offsets = rows - slope[:, None] * np.arange(rows.shape[1], dtype=np.float32)
    return slope, np.sort(offsets)[:, half]
