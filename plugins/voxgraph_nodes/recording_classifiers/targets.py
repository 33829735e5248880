"""What a learner aims at, whether classes or a number, and how much each recording counts."""

from typing import Any

import numpy as np

from voxgraph import Array, Corpus
from voxgraph_nodes.recording_classifiers.labels import classes_of, score_name, speakers_of
from voxgraph_nodes.recording_classifiers.metrics import mid_ranks, speaker_weights

RANGES = ("low", "middle", "high")


def targets_of(corpus: Corpus[Any]) -> tuple[tuple[str, ...], Array]:
    """As `classes_of`. But with `score=`, the only label is the column's name, and each item has its number.

    >>> targets_of(Corpus.of(range(2), label=["well", "cold"]))
    (('cold', 'well'), array([1, 0]))
    """
    if name := score_name(corpus):
        return (name,), np.array(corpus.column("label"), np.float64)
    return classes_of(corpus)


def strata_of(corpus: Corpus[Any]) -> tuple[tuple[str, ...], Array]:
    """The classes, or else the lowest, middle and highest third of the numbers. Equal ones stay together."""
    labels, targets = targets_of(corpus)
    if len(labels) > 1:
        return labels, targets
    ranks = mid_ranks(targets, np.ones(len(targets)))
    thirds, strata = np.unique((3 * ranks).astype(int), return_inverse=True)
    return tuple(f"{RANGES[third]} {labels[0]}" for third in thirds), strata


def training_weights(corpus: Corpus[Any], balanced: bool = True) -> Array:
    """Weights with a mean of 1, such that no speaker counts for more than the upper quartile of takes.

    Args:
        balanced: Every class also gets the same total.
    """
    labels, targets = targets_of(corpus)
    classes = targets if len(labels) > 1 else np.zeros(len(corpus), int)
    speakers = speakers_of(corpus) if all(corpus.column("speaker")) else np.arange(len(corpus))
    shares = speaker_weights(speakers, classes)
    usual_takes = np.quantile(1 / shares, 0.75, weights=shares, method="inverted_cdf")
    weights = np.minimum(1, usual_takes * shares)
    if balanced:
        weights /= np.bincount(classes, weights)[classes]
    return np.asarray(weights / weights.mean())
