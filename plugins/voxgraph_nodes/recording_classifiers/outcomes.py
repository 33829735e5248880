"""Answers beside the truth, and the one figure that sums them up. Each speaker counts once in a class."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from voxgraph import Array
from voxgraph_nodes.recording_classifiers.metrics import (
    Estimate,
    correlation,
    mean_of,
    mid_ranks,
    speaker_estimate,
    speaker_weights,
)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`truth` and `predicted` are places among `labels`, or numbers if there is one label."""

    labels: tuple[str, ...]
    truth: Array
    speakers: Array
    scores: Array
    predicted: Array

    def take(self, rows: Array) -> "Outcomes":
        parts = (self.truth, self.speakers, self.scores, self.predicted)
        return Outcomes(self.labels, *(part[rows] for part in parts))

    @property
    def numeric(self) -> bool:
        return len(self.labels) == 1

    @property
    def measure(self) -> str:
        """The name of `figure`."""
        return "mae" if self.numeric else "uar"

    @cached_property
    def weights(self) -> Array:
        return speaker_weights(self.speakers, np.zeros_like(self.speakers) if self.numeric else self.truth)

    @cached_property
    def errors(self) -> Array:
        return np.asarray(
            np.abs(self.predicted - self.truth) if self.numeric else self.predicted != self.truth
        )

    def class_sizes(self, weights: Array) -> Array:
        return np.asarray(weights @ np.eye(len(self.labels))[self.truth])

    def figure(self, weights: Array | None = None) -> Any:
        """The mean absolute error of numbers, or the unweighted average recall of the classes that occur."""
        weights = self.weights if weights is None else weights
        if self.numeric:
            return mean_of(self.errors, weights)
        hits, sizes = self.class_sizes(weights * ~self.errors), self.class_sizes(weights)
        occur = np.flatnonzero(np.bincount(self.truth))
        return (hits[..., occur] / sizes[..., occur]).mean(axis=-1)

    def estimate(self) -> Estimate:
        """That figure with its interval."""
        if self.numeric:
            return speaker_estimate(self.figure, self.weights, self.speakers, (0, self.errors.max()))
        # The imagined speaker is spread evenly over the classes, and so counts for most in the smallest.
        sizes = self.class_sizes(self.weights)
        # It is rounded because numpy draws in another way for a weight that is not exactly 1.
        classes_each = round(sizes.sum() / len(set(self.speakers.tolist())), 9)
        odds = classes_each, np.count_nonzero(sizes) / (1 / sizes[sizes > 0]).mean()
        return speaker_estimate(self.figure, self.weights, self.speakers, (0, 1), odds)

    def estimates(self) -> dict[str, Estimate]:
        """All the figures that have intervals, by name."""
        return {self.measure: self.estimate()} | ({"spearman": self.spearman()} if self.numeric else {})

    def plain_figures(self) -> dict[str, Any]:
        """The counts, chance, and the other figures that have no interval."""
        figures = {"decisions": len(self.truth), "speakers": len(set(self.speakers.tolist()))}
        if self.numeric:
            median = np.quantile(self.truth, 0.5, weights=self.weights, method="inverted_cdf")
            return figures | {"chance": mean_of(np.abs(self.truth - median), self.weights)}
        sizes, hits = self.class_sizes(self.weights), self.class_sizes(self.weights * ~self.errors)
        return figures | {
            "chance": 1 / int(np.count_nonzero(sizes)),
            "accuracy": float(hits.sum() / sizes.sum()),
            "recall": dict(zip(self.labels, (hits / np.where(sizes > 0, sizes, np.nan)).tolist())),
            "speakers_by_class": dict(zip(self.labels, np.rint(sizes).astype(int).tolist())),
        }

    def spearman(self) -> Estimate:
        """The correlation of the numbers' ranks."""
        first, second = (np.unique(each, return_inverse=True)[1] for each in (self.truth, self.predicted))

        def statistic(weights: Array) -> float:
            return correlation(mid_ranks(first, weights), mid_ranks(second, weights), weights)

        correlations = partial(np.apply_along_axis, statistic, -1)
        return speaker_estimate(correlations, self.weights, self.speakers, (-1, 1))


def predicted_from(scores: Array) -> Array:
    """Each item's likeliest class, or its number."""
    return np.asarray(scores.argmax(axis=1) if scores.shape[1] > 1 else scores[:, 0])
