"""Confusion matrices, ranks and intervals. Classes are numbered from 0."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from voxgraph import Array, Confusion

DRAWS, DRAWS_AT_ONCE = 2000, 100


class Estimate(NamedTuple):
    """A figure, and the two ends of its 95% interval."""

    value: float
    low: float
    high: float


def cross_counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """How often each pair of numbers occurs."""
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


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


def mean_of(values: Array, weights: Array) -> Any:
    """The mean under each row of weights."""
    return weights @ values / weights.sum(axis=-1)


def correlation(first: Array, second: Array, weights: Array) -> float:
    """Pearson's, or NaN if either is constant."""
    if not (np.ptp(first) and np.ptp(second)):
        return np.nan
    first, second = (values - mean_of(values, weights) for values in (first, second))
    return float(weights @ (first * second) / np.sqrt((weights @ first**2) * (weights @ second**2)))


def confusion_table(truth: Array, predicted: Array, labels: Sequence[str]) -> Confusion:
    """How often each true class was taken for each class.

    The first column, `true`, gains underscores if a class has that name.
    """
    counts, corner = cross_counts(truth, predicted, (len(labels), len(labels))), "true"
    while corner in labels:
        corner += "_"
    return Confusion({corner: np.array(labels, str), **dict(zip(labels, counts.T, strict=True))})


def speaker_estimate(
    statistic: Callable[[Array], Any],
    weights: Array,
    speakers: Array,
    limits: tuple[float, float],
    odds: tuple[float, float] | None = None,
) -> Estimate:
    """A statistic of weighted recordings, and its interval from giving each speaker a random weight.

    That is the Bayesian bootstrap. Alone it is too narrow for a few speakers, and has no width if all are
    recognised. So one imagined speaker joins them, who is at worst for the lower end and at best for the
    upper. For a share with a recording from each speaker, this is the Clopper-Pearson interval.
    With a single speaker there is no interval.

    Args:
        statistic: Gives a figure for each row of weights.
        limits: What the imagined speaker scores for the lower end, and for the upper.
        odds: The weight of that speaker, and of the real ones. By default it is 1 to their number.
    """
    speakers, random = np.unique(speakers, return_inverse=True)[1], np.random.default_rng(0)
    value, total = float(statistic(weights)), speakers.max() + 1
    if total == 1:
        return Estimate(value, np.nan, np.nan)
    draws = (random.exponential(size=(DRAWS_AT_ONCE, total)) for _ in range(DRAWS // DRAWS_AT_ONCE))
    drawn = np.concatenate([statistic(weights * rows.take(speakers, axis=1)) for rows in draws])
    own, others = odds or (1, total)
    imagined = random.beta(own, others, DRAWS)
    lowest, highest = (drawn + imagined * (limit - drawn) for limit in limits)
    return Estimate(value, float(np.quantile(lowest, 0.025)), float(np.quantile(highest, 0.975)))


def softmax(scores: Array) -> Array:
    """Each row of log-odds as probabilities."""
    odds = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
