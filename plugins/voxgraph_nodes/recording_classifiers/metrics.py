"""Confusion matrices, unweighted average recall (UAR), ranks and intervals. Classes are numbered from 0."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from voxgraph import Array, Confusion

DRAWS = 2000


class Estimate(NamedTuple):
    """A figure, and the two ends of its 95% interval."""

    value: float
    low: float
    high: float


def cross_counts(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> Array:
    """How often each pair of numbers occurs."""
    return np.bincount(rows * shape[1] + columns, weights, minlength=shape[0] * shape[1]).reshape(shape)


def speaker_weights(speakers: Array, classes: Array) -> Array:
    """A weight for each recording, such that a speaker's recordings of one class add up to 1."""
    cells = speakers * (classes.max() + 1) + classes
    return np.asarray(1 / np.bincount(cells)[cells])


def mid_ranks(values: Array, weights: Array) -> Array:
    """The share of the weight that lies below each value, with half of that at the value itself.

    Integers must count from 0, as `np.unique` numbers them, and need no sorting.
    """
    places = values if values.dtype.kind == "i" else np.unique(values, return_inverse=True)[1]
    shares = np.bincount(places, weights) / weights.sum()
    return np.asarray((shares.cumsum() - shares / 2)[places])


def mean_of(values: Array, weights: Array) -> float:
    return float(weights @ values / weights.sum())


def correlation(first: Array, second: Array, weights: Array) -> float:
    """Pearson's, or NaN if either is constant."""
    if not (np.ptp(first) and np.ptp(second)):
        return np.nan
    first, second = (values - mean_of(values, weights) for values in (first, second))
    return float(weights @ (first * second) / np.sqrt((weights @ first**2) * (weights @ second**2)))


def confusion_counts(truth: Array, predicted: Array, classes: int, weights: Array | None = None) -> Array:
    """How often each true class (rows) was taken for each class (columns)."""
    return cross_counts(truth, predicted, (classes, classes), weights)


def confusion_table(counts: Array, labels: Sequence[str]) -> Confusion:
    """The counts with their labels. The first column, `true`, gains underscores if a class has that name."""
    corner = "true"
    while corner in labels:
        corner += "_"
    return Confusion({corner: np.array(labels, str), **dict(zip(labels, counts.T, strict=True))})


def recalls(counts: Array) -> Array:
    """The share of each class that was recognised, NaN if it never occurs. Matrices may be stacked."""
    totals = counts.sum(axis=-1)
    return np.asarray(np.diagonal(counts, axis1=-2, axis2=-1) / np.where(totals > 0, totals, np.nan))


def uar(counts: Array) -> float:
    """The mean recall of the classes that occur."""
    return float(np.nanmean(recalls(counts)))


def uar_interval(truth: Array, predicted: Array, speakers: Array) -> tuple[float, float]:
    """A 95% interval for the UAR, from giving each speaker's recordings a random weight many times over.

    That is the Bayesian bootstrap. Alone it is too narrow for a few speakers, and has no width if all are
    recognised. So one imagined speaker joins them, who is always mistaken for the lower end and always
    recognised for the upper. For one class and a recording each, this is the Clopper-Pearson interval.
    With a single speaker there is no interval.
    """
    speakers, classes = (np.unique(cells, return_inverse=True)[1] for cells in (speakers, truth))
    shape, right = (speakers.max() + 1, classes.max() + 1), truth == predicted
    if shape[0] < 2:
        return np.nan, np.nan
    takes = cross_counts(speakers, classes, shape)
    hits, totals = cross_counts(speakers, classes, shape, right) / np.maximum(takes, 1), takes > 0
    # Speakers with equal tallies are weighted together, since a sum of gamma variates is one too.
    tallies, alike = np.unique(np.hstack([hits, totals]), axis=0, return_counts=True)
    random = np.random.default_rng(0)
    drawn_hits, drawn_totals = np.hsplit(random.gamma(alike, size=(DRAWS, len(alike))) @ tallies, 2)
    imagined = random.gamma(totals.mean(), size=(DRAWS, shape[1]))  # who is spread over the classes
    worst = (drawn_hits / (drawn_totals + imagined)).mean(axis=1)
    best = ((drawn_hits + imagined) / (drawn_totals + imagined)).mean(axis=1)
    return float(np.quantile(worst, 0.025)), float(np.quantile(best, 0.975))


def speaker_estimate(
    statistic: Callable[[Array], float],
    weights: Array,
    speakers: Array,
    limits: tuple[float, float],
    count: int | None = None,
) -> Estimate:
    """Any statistic of weighted recordings, with an interval in the manner of `uar_interval`.

    Args:
        limits: What the imagined speaker scores for the lower end, and for the upper.
        count: How many speakers the statistic rests on, if not on them all.
    """
    speakers, random = np.unique(speakers, return_inverse=True)[1], np.random.default_rng(0)
    if not speakers.any():
        return Estimate(statistic(weights), np.nan, np.nan)
    total = speakers.max() + 1
    drawn = np.array([statistic(weights * random.exponential(size=total)[speakers]) for _ in range(DRAWS)])
    imagined = random.beta(1, count or total, DRAWS)
    lowest, highest = (drawn + imagined * (limit - drawn) for limit in limits)
    return Estimate(statistic(weights), float(np.quantile(lowest, 0.025)), float(np.quantile(highest, 0.975)))


def softmax(scores: Array) -> Array:
    """Each row of log-odds as probabilities."""
    odds = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
