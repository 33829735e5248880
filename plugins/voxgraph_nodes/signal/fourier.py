"""Fourier transforms of rows, in the forms that numpy computes fastest."""

from functools import cache
from math import ceil

import numpy as np

from voxgraph import Array


@cache
def quick_size(at_least: int) -> int:
    """The first length from there on that is a power of two times a few threes and fives."""
    return min(odd << (ceil(at_least / odd) - 1).bit_length() for odd in (1, 3, 5, 9, 15, 25, 27))


def padded(rows: Array, size: int) -> Array:
    """A copy with zeros after each row: numpy transforms rows side by side only if it need not pad them."""
    longer = np.zeros((len(rows), size), np.float32)
    longer[:, : rows.shape[1]] = rows
    return longer


def transform(rows: Array) -> Array:
    """Each row's spectrum, divided by its length: the only form that numpy computes in single precision."""
    return np.fft.rfft(rows, norm="forward")


def inverse(spectra: Array, size: int) -> Array:
    """Rows of `size` samples. Real spectra are made complex first, or numpy would use double precision."""
    return np.fft.irfft(spectra.astype(np.complex64, copy=False), size)
