"""Spectra with Praat's pre-emphasis and Gaussian window."""

from functools import cache, lru_cache

import numpy as np

from voxgraph import Array
from voxgraph_nodes.signal.fourier import quick_size, transform

EMPHASIS_FROM_HZ = 50


@cache
def gaussian(width: int) -> Array:
    """Praat's Gaussian window: twice its effective length, and brought down to zero at the ends."""
    position = (np.arange(width) - (width - 1) / 2) / (width + 1)
    return np.asarray((np.exp(-48 * position**2) - np.exp(-12)) / (1 - np.exp(-12)), np.float32)


def emphasis(rate: float) -> float:
    """The share of each sample that pre-emphasis takes off the next."""
    return float(np.exp(-2 * np.pi * EMPHASIS_FROM_HZ / rate))


def gaussian_power(windows: Array, bins: int) -> Array:
    """The lowest bins of the power spectrum under a Gaussian window."""
    width = windows.shape[1]
    frames = np.zeros((len(windows), quick_size(width)), np.float32)
    np.multiply(windows, gaussian(width), out=frames[:, :width])
    return np.asarray(np.square(np.abs(transform(frames)[:, :bins])))


@lru_cache(maxsize=64)
def band(width: int, rate: int, top_hz: float) -> tuple[Array, Array]:
    """The frequencies of the bins of `gaussian_power` up to `top_hz`, and a gain for each.

    Praat resamples to twice `top_hz` first. Dropping the higher bins does the same, and the gains give
    pre-emphasis at the original rate the shape that it has at the lower one.
    """
    size = quick_size(width)
    hz = np.arange(min(size // 2, round(top_hz * size / rate)) + 1) * (rate / size)
    wanted, given = (np.abs(1 - emphasis(at) * np.exp(2j * np.pi * hz / at)) for at in (2 * top_hz, rate))
    return hz, np.square(wanted / given, dtype=np.float32)
