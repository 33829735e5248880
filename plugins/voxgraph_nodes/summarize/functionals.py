"""Forty-three statistics that reduce a contour of any length to a fixed description.

Arrays are contours by frames. Position runs from 0 at the first frame to 1 at the last, and rates and
lengths are in frames. Missing frames are left out, and a statistic that is undefined is NaN.
"""

from functools import lru_cache, partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Frames, Measures, Range, formerly
from voxgraph_nodes.signal.spans import by_blocks, runs
from voxgraph_nodes.voice.lpc import levinson

FAMILIES = {
    "moments": "mean sd skewness kurtosis",
    "percentiles": "p1 p25 p50 p75 p99 p25_to_p50 p50_to_p75 p25_to_p75 p1_to_p99",
    "extremes": "min max range min_position max_position",
    "regression": "slope offset linear_error curvature quadratic_error",
    "times": "above_25 above_50 above_75 above_90 rising convex",
    "segments": "segment_rate segment_mean segment_max",
    "peaks": "peak_rate peak_mean peak_sd peak_height mean_rise mean_fall",
    "prediction": "lp1 lp2 lp3 lp4 lp_error",
}
FUNCTIONALS = tuple(" ".join(FAMILIES.values()).split())
PREDICTION_ORDER = 4
FEWEST_FRAMES = PREDICTION_ORDER + 1


@formerly(tolerance=0)
def functionals(frames: Frames, *, tolerance: Annotated[float, Range(0)] = 1e-5) -> Measures:
    """Describe each column by 43 statistics, named `column.statistic`.

    They are moments, percentiles, extremes, regression, level and rise times, segments, peaks and linear
    prediction. Missing frames are skipped; a column with fewer than five left has missing statistics.

    Args:
        tolerance: A segment lies more deviations than this above the mean. A rate of change may rest at its
            mean of 0, where rounding would decide.

    >>> from voxgraph import Clock
    >>> measures = functionals(Frames(np.arange(5.0)[:, None], Clock(100, 1, 1, 0.05), ("ramp",)))
    >>> len(measures.names), measures["ramp.mean"], measures["ramp.slope"]
    (43, 2.0, 4.0)
    """
    contours = np.ascontiguousarray(frames.data.T, np.result_type(frames.data, np.float32))
    values = np.full((len(contours), len(FUNCTIONALS)), np.nan, contours.dtype)
    if len(frames) >= FEWEST_FRAMES:
        values[:] = by_blocks(partial(_describe, tolerance=tolerance), contours)
    return Measures(_names(frames.columns), values.ravel())


@lru_cache(16)
def _names(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{column}.{name}" for column in columns for name in FUNCTIONALS)


@np.errstate(divide="ignore", invalid="ignore")
def _describe(contours: Array, tolerance: float) -> Array:
    """Contours by statistics, in the order of `FUNCTIONALS`."""
    # Each contour's frames are moved up to its start, and NaN follows, for which every comparison is false.
    present = np.isfinite(contours)
    count, width = present.sum(axis=1, dtype=np.int32), contours.shape[1] // 8 * 8 + 8
    inside = np.arange(width, dtype=np.int32) < count[:, None]
    packed, centred = np.full(inside.shape, np.nan, contours.dtype), np.zeros(inside.shape, contours.dtype)
    packed[inside] = centred[inside] = contours[present]

    ordered, rows = np.sort(packed, axis=1), np.arange(len(packed))
    low, high = ordered[:, 0], ordered[rows, count - 1]
    # Rounding must not give a constant any spread.
    mean = np.clip(packed.sum(axis=1, where=inside) / count, low, high).astype(centred.dtype)
    centred -= mean[:, None] * inside
    variance, steps = np.vecdot(centred, centred) / count, np.roll(packed, -1) - packed
    levels = (low + share * (high - low) for share in (0.25, 0.5, 0.75, 0.9))
    statistics = [
        *_moments(centred, count, mean, variance),
        *_percentiles(ordered, count),
        *(low, high, high - low),
        *((packed == extreme[:, None]).argmax(axis=1) / (count - 1) for extreme in (low, high)),
        *_regression(centred, count, mean, variance),
        *(_count(packed > level[:, None]) / count for level in levels),
        *(_count(steps > 0) / (count - 1), _count(np.roll(steps, -1) > steps) / (count - 2)),
        *_segments(centred > tolerance * np.sqrt(variance, dtype=centred.dtype)[:, None], count),
        *_peaks(centred, count, mean, steps),
        *_prediction(centred, count * variance),
    ]
    return np.where(count >= FEWEST_FRAMES, np.array(statistics), np.nan).T


def _count(marks: Array) -> Array:
    """How many are true in each row. Counting the bits of eight at once is several times faster."""
    return np.asarray(np.bitwise_count(marks.view(np.uint64)) @ np.ones(marks.shape[1] // 8))


def _moments(centred: Array, count: Array, mean: Array, variance: Array) -> tuple[Array, ...]:
    sd = np.sqrt(variance)
    standard = centred / sd.astype(centred.dtype)[:, None]
    squares = standard * standard
    return mean, sd, np.vecdot(squares, standard) / count, np.vecdot(squares, squares) / count - 3


def _percentiles(ordered: Array, count: Array) -> tuple[Array, ...]:
    fraction, whole = np.modf(np.outer([0.01, 0.25, 0.5, 0.75, 0.99], count - 1))
    rows, places = np.arange(len(count)), whole.astype(int)
    below, above = ordered[rows, places], ordered[rows, places + 1]
    p1, p25, p50, p75, p99 = below + fraction * (above - below)
    return p1, p25, p50, p75, p99, p50 - p25, p75 - p50, p75 - p25, p99 - p1


def _regression(centred: Array, count: Array, mean: Array, variance: Array) -> tuple[Array, ...]:
    """A line and a parabola at once: around the middle they are orthogonal, so each fit is a projection."""
    last, frames = count - 1.0, np.arange(centred.shape[1], dtype=centred.dtype)
    plain, first, second = np.array([np.ones_like(frames), frames, frames * frames]) @ centred.T
    # The mean squares of the two shapes over these many evenly spaced positions.
    line = (last + 2) / (12 * last)
    parabola = line * (last - 1) * (last + 3) / (15 * last**2)
    slope = (first / last - plain / 2) / (count * line)
    curvature = (second / last**2 - first / last + plain * (0.25 - line)) / (count * parabola)
    left = variance - slope**2 * line
    linear_error, quadratic_error = np.sqrt(np.maximum([left, left - curvature**2 * parabola], 0))
    return slope, mean - slope / 2, linear_error, curvature, quadratic_error


def _segments(above: Array, count: Array) -> tuple[Array, ...]:
    """A segment is a run of frames above the mean."""
    starts, stops = runs(above.ravel())
    owners, longest = starts // above.shape[1], np.zeros(len(above), int)
    np.maximum.at(longest, owners, stops - starts)
    segments = np.bincount(owners, minlength=len(above))
    return segments / count, _count(above) / segments, np.where(segments, longest, np.nan)


def _peaks(centred: Array, count: Array, mean: Array, steps: Array) -> tuple[Array, ...]:
    """A peak is a frame above the one before it and not below the one after."""
    rising = steps > 0
    tops = np.roll(rising, 1) & (steps <= 0)
    # Multiplying by a mask puts 0 in the other frames, and is much faster than `np.where`.
    peaks, heights = _count(tops), centred * tops
    height = np.einsum("ij->i", heights) / peaks
    spread = np.sqrt(np.maximum(np.vecdot(heights, heights) / peaks - height**2, 0))
    climbed, fallen = (np.einsum("ij->i", part(steps, np.zeros_like(steps))) for part in (np.fmax, np.fmin))
    return peaks / count, mean + height, spread, height, climbed / _count(rising), -fallen / _count(steps < 0)


def _prediction(centred: Array, energy: Array) -> tuple[Array, ...]:
    """The Yule-Walker weights of the four frames before, and the share of the variance that they leave."""
    products = [np.vecdot(centred[:, lag:], centred[:, :-lag]) for lag in range(1, PREDICTION_ORDER + 1)]
    polynomials, left = levinson((np.array([energy, *products]) / energy).T)
    return *-polynomials.T[1:], left
