"""The intensity contour, as in Praat."""

from functools import cache

import numpy as np

from voxgraph import Array, Audio, Frames, ms
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.grid import Step, centred_windows
from voxgraph_nodes.voice.levels import local_mean
from voxgraph_nodes.voice.pitch import PitchHz, check_pitch_range

PERIODS = 6.4  # of the lowest pitch, in a window
ROUNDING_ERROR = 1e-13  # the power left when a constant offset is taken off
THRESHOLD_OF_HEARING = 2e-5  # pascals


def intensity(audio: Audio, *, step: Step = ms(10), floor_hz: PitchHz = 100) -> Frames:
    """The level, `intensity_db`, taking full scale as one pascal. It is missing in digital silence.

    Args:
        step: Between frames.
        floor_hz: The lowest pitch that leaves no ripple. A lower one gives a smoother contour.

    >>> from voxgraph.testing import tone
    >>> round(float(intensity(tone(1000, level=1)).data.mean()))
    91
    """
    check_pitch_range(floor_hz, audio.rate / 2, audio.rate)
    windows, clock = centred_windows(audio, PERIODS / floor_hz, step)
    power = by_blocks(mean_square, windows)
    power[power < ROUNDING_ERROR] = np.nan
    return Frames(10 * np.log10(power / THRESHOLD_OF_HEARING**2)[:, None], clock, ("intensity_db",))


def mean_square(windows: Array) -> Array:
    width = windows.shape[1]
    return np.asarray(np.square(windows - local_mean(windows, width)) @ weights(width))


@cache
def weights(width: int) -> Array:
    """Praat's Kaiser window, scaled to sum to one."""
    kaiser = np.kaiser(width, 2 * np.pi**2 + 0.5)
    return np.asarray(kaiser / kaiser.sum(), np.float32)
