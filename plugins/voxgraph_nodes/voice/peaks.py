"""The peaks of correlation functions, located between samples."""

import numpy as np

from voxgraph import Array

DEPTH = 12  # The interpolator reads this many samples to either side of a peak.
TAPS = np.arange(-DEPTH, DEPTH + 1)
OFFSETS = np.linspace(-1, 1, 9)


def sinc_interpolator() -> Array:
    """Taps by offsets: a tapered sinc that reads a function at quarter samples around a point."""
    distance = TAPS[:, None] - OFFSETS
    weights = np.sinc(distance) * np.cos(np.pi / 2 * distance / (DEPTH + 1)) ** 4
    return np.asarray(weights / weights.sum(axis=0), np.float32)


INTERPOLATOR = sinc_interpolator()


def vertex(before: Array, top: Array, after: Array) -> tuple[Array, Array]:
    """The offset and height of the top of a parabola through three neighbouring values."""
    slope = (after - before) / 2
    offset = np.clip(slope / np.maximum(2 * top - before - after, 1e-30), -1, 1)
    return offset, top + slope * offset / 2


def highest_peaks(
    correlation: Array, lags: range, count: int, above: float, handicap: Array | float = 0
) -> tuple[Array, Array]:
    """The lag and height of each row's highest local maxima, rows by `count`. Spare places hold NaN.

    Args:
        correlation: Rows by lags from zero, about which it is taken to be symmetric.
        above: Lower maxima are ignored.
        handicap: For each of `lags`, taken off its height in ranking.
    """
    before, middle, after = (correlation[:, lags.start + n : lags.stop + n] for n in (-1, 0, 1))
    is_peak = (middle > before) & (middle >= after) & (middle > above)
    ranking = middle + np.asarray(1 - handicap, np.float32)
    ranking *= is_peak  # Multiplying is several times as fast as `np.where` here.
    rows = np.arange(len(ranking))
    found = np.empty((len(ranking), count), bool)
    places = np.empty(found.shape, int)
    for rank in range(count):
        places[:, rank] = best = ranking.argmax(axis=1)
        found[:, rank] = ranking[rows, best] > 0
        ranking[rows, best] = 0
    lag, height = np.full((2, *found.shape), np.nan, np.float32)
    lag[found], height[found] = refine(correlation, found.nonzero()[0], places[found] + lags.start)
    # A short window can give a correlation above one. As in Praat, it counts as its reciprocal.
    return lag, np.minimum(height, 1 / np.maximum(height, 1))


def refine(correlation: Array, rows: Array, lags: Array) -> tuple[Array, Array]:
    """The band-limited maximum within a sample of each peak."""
    last = correlation.shape[1] - 1
    around = np.minimum(np.abs(lags[:, None] + TAPS), last)
    fine = correlation.take(around + (rows * (last + 1))[:, None]) @ INTERPOLATOR
    best = fine[:, 1:-1].argmax(axis=1) + 1
    top = best + np.arange(len(fine)) * len(OFFSETS)
    offset, height = vertex(fine.take(top - 1), fine.take(top), fine.take(top + 1))
    return lags + OFFSETS[best] + offset * (OFFSETS[1] - OFFSETS[0]), height
