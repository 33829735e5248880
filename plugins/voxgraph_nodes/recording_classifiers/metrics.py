"""Confusion matrices and unweighted average recall (UAR). Classes are numbered from 0."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array, Confusion

DRAWS = 2000


def cross_counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """How often each pair of numbers occurs."""
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def confusion_counts(truth: Array, predicted: Array, classes: int) -> Array:
    """How often each true class (rows) was taken for each class (columns)."""
    return cross_counts(truth, predicted, (classes, classes))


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
    """The middle 95% of UARs when speakers are drawn with replacement, each with all their recordings.

    A draw that lacks a class is passed over. With a single speaker there is no interval.
    """
    speakers, classes = (np.unique(cells, return_inverse=True)[1] for cells in (speakers, truth))
    shape, right = (speakers.max() + 1, classes.max() + 1), truth == predicted
    tallies = np.hstack([cross_counts(speakers[rows], classes[rows], shape) for rows in (right, slice(None))])
    patterns, counts = np.unique(tallies, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(shape[0], counts / shape[0], DRAWS) @ patterns
    hits, totals = np.hsplit(drawn[drawn[:, shape[1] :].all(axis=1)], 2)
    if shape[0] < 2 or not len(hits):
        return np.nan, np.nan
    low, high = np.quantile((hits / totals).mean(axis=1), [0.025, 0.975])
    return float(low), float(high)


def softmax(scores: Array) -> Array:
    """Each row of log-odds as probabilities."""
    odds = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
