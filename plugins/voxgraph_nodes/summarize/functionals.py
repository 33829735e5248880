"""Forty-three statistics that reduce a contour of any length to a fixed description.

Arrays are contours by frames. Position runs from 0 at the first frame to 1 at the last, and rates and
lengths are in frames. Missing frames are left out, and a statistic that is undefined is NaN.
"""

from functools import lru_cache

import numpy as np

from voxgraph import Array, Frames, Measures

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
BLOCK_VALUES = 1 << 16  # worked on at a time, to stay in the processor's cache


def functionals(frames: Frames) -> Measures:
    """Describe each column by 43 statistics, named `column.statistic`.

    They are moments, percentiles, extremes, regression, level and rise times, segments, peaks and linear
    prediction. Missing frames are skipped; a column with fewer than five left has missing statistics.

    >>> from voxgraph import Clock
    >>> measures = functionals(Frames(np.arange(5.0)[:, None], Clock(100, 1, 1, 0.05), ("ramp",)))
    >>> len(measures.names), measures["ramp.mean"], measures["ramp.slope"]
    (43, 2.0, 4.0)
    """
    contours = np.ascontiguousarray(frames.data.T, np.result_type(frames.data, np.float32))
    values = np.full((len(contours), len(FUNCTIONALS)), np.nan, contours.dtype)
    present = np.isfinite(contours)
    for rows in _grouped_by_gaps(present):
        kept = present[rows[0]]
        count = int(np.count_nonzero(kept))
        if count < FEWEST_FRAMES:
            continue
        size = max(1, BLOCK_VALUES // count)
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            whole = contours[block] if kept.all() else contours[block].compress(kept, axis=1)
            values[block] = _describe(whole).T
    return Measures(_names(frames.columns), values.ravel())


@lru_cache(16)
def _names(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{column}.{name}" for column in columns for name in FUNCTIONALS)


def _grouped_by_gaps(present: Array) -> list[Array]:
    """The numbers of the contours, grouped by which frames they miss."""
    if present.size and present.all():
        return [np.arange(len(present))]
    groups: dict[bytes, list[int]] = {}
    for row, pattern in enumerate(np.packbits(present, axis=1)):
        groups.setdefault(pattern.tobytes(), []).append(row)
    return [np.array(rows) for rows in groups.values()]


def _describe(contours: Array) -> Array:
    """Statistics by contours, in the order of `FUNCTIONALS`."""
    ordered = np.sort(contours, axis=1)
    low, high = ordered[:, 0], ordered[:, -1]
    mean = np.clip(contours.mean(axis=1), low, high)  # rounding must not give a constant any spread
    centred, steps = contours - mean[:, None], contours[:, 1:] - contours[:, :-1]
    variance = np.vecdot(centred, centred) / contours.shape[1]
    rising = steps > 0
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.array(
            [
                *_moments(centred, mean, variance),
                *_percentiles(ordered),
                *(low, high, high - low),
                *(np.array([contours.argmin(axis=1), contours.argmax(axis=1)]) / steps.shape[1]),
                *_regression(centred, mean, variance),
                *(
                    _share(contours > (low + level * (high - low))[:, None])
                    for level in (0.25, 0.5, 0.75, 0.9)
                ),
                *(_share(rising), _share(steps[:, 1:] > steps[:, :-1])),
                *_segments(centred > 0),
                *_peaks(centred, mean, steps, rising),
                *_prediction(centred, variance),
            ]
        )


def _count(marks: Array) -> Array:
    """How many are true in each row. Counting packed bits is several times faster than summing."""
    return np.asarray(np.bitwise_count(np.packbits(marks, axis=1)).sum(axis=1))


def _share(marks: Array) -> Array:
    return np.asarray(_count(marks) / marks.shape[1])


def _moments(centred: Array, mean: Array, variance: Array) -> tuple[Array, ...]:
    sd = np.sqrt(variance)
    standard = centred / sd[:, None]
    squares, count = standard * standard, centred.shape[1]
    return mean, sd, np.vecdot(squares, standard) / count, np.vecdot(squares, squares) / count - 3


def _percentiles(ordered: Array) -> tuple[Array, ...]:
    fraction, whole = np.modf(np.array([0.01, 0.25, 0.5, 0.75, 0.99]) * (ordered.shape[1] - 1))
    below, above = ordered[:, whole.astype(int)], ordered[:, whole.astype(int) + 1]
    p1, p25, p50, p75, p99 = (below + fraction * (above - below)).T
    return p1, p25, p50, p75, p99, p50 - p25, p75 - p50, p75 - p25, p99 - p1


def _regression(centred: Array, mean: Array, variance: Array) -> tuple[Array, ...]:
    """A line and a parabola at once: their bases are orthogonal, so each fit is a projection."""
    count = centred.shape[1]
    line = np.arange(count) / (count - 1) - 0.5
    basis = np.array([line, line * line - line @ line / count])
    norms = np.vecdot(basis, basis)[:, None]
    slope, curvature = fits = basis.astype(centred.dtype) @ centred.T / norms
    linear_error, quadratic_error = np.sqrt(np.maximum(variance - np.cumsum(fits**2 * norms, 0) / count, 0))
    return slope, mean - slope / 2, linear_error, curvature, quadratic_error


def _segments(above: Array) -> tuple[Array, ...]:
    """A segment is a run of frames above the mean."""
    contours, count = above.shape
    padded = np.zeros((contours, count + 2), bool)
    padded[:, 1:-1] = above
    edges = np.flatnonzero(padded.ravel()[1:] != padded.ravel()[:-1])
    lengths = np.append(edges[1::2] - edges[::2], 0)
    firsts = np.searchsorted(edges[::2], np.arange(contours + 1) * (count + 2))
    segments = firsts[1:] - firsts[:-1]
    longest = np.where(segments > 0, np.maximum.reduceat(lengths, firsts[:-1]), np.nan)
    return segments / count, _count(above) / segments, longest


def _peaks(centred: Array, mean: Array, steps: Array, rising: Array) -> tuple[Array, ...]:
    """A peak is a frame above the one before it and not below the one after."""
    tops = rising[:, :-1] & ~rising[:, 1:]
    # Multiplying by a mask puts 0 in the other frames, and is much faster than `np.where`.
    peaks, heights = _count(tops), centred[:, 1:-1] * tops
    height = np.einsum("ij->i", heights) / peaks
    spread = np.sqrt(np.maximum(np.vecdot(heights, heights) / peaks - height**2, 0))
    climbed = np.einsum("ij->i", steps * rising)
    falls = _count(steps < 0)
    fallen = np.where(falls > 0, climbed - (centred[:, -1] - centred[:, 0]), np.nan)
    return peaks / centred.shape[1], mean + height, spread, height, climbed / _count(rising), fallen / falls


def _prediction(centred: Array, variance: Array) -> tuple[Array, ...]:
    """The Yule-Walker weights of the four frames before, and the share of the variance that they leave."""
    lags = np.arange(PREDICTION_ORDER)
    products = np.array([np.vecdot(centred[:, lag:], centred[:, :-lag]) for lag in lags + 1], np.float64).T
    following = products / (variance * centred.shape[1])[:, None]
    correlations = np.ones_like(following)
    correlations[:, 1:] = np.where(variance[:, None] > 0, following[:, :-1], 0)
    weights = np.linalg.solve(correlations[:, np.abs(lags - lags[:, None])], following[..., None])[..., 0]
    return *weights.T, 1 - np.vecdot(weights, following)
