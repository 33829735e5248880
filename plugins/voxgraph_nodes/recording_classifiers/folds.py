"""Folds that keep each speaker whole, and scores from models that never heard the speaker."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from voxgraph import Array, Corpus, Range
from voxgraph_nodes.recording_classifiers.labels import speakers_of
from voxgraph_nodes.recording_classifiers.matching import MATCHED_SET
from voxgraph_nodes.recording_classifiers.metrics import cross_counts
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner
from voxgraph_nodes.recording_classifiers.targets import strata_of, targets_of

Folds: TypeAlias = Annotated[int, Range(2)]
Seed: TypeAlias = Annotated[int, Range(0)]


def speaker_folds(corpus: Corpus[Any], count: int, seed: int = 0) -> list[Array]:
    """For each fold, which items it tests. With fewer speakers than folds, each speaker is a fold."""
    speakers, (labels, classes) = _kept_together(corpus), strata_of(corpus)
    counts = cross_counts(speakers, classes, (speakers.max() + 1, len(labels)))
    shares, count = counts / counts.sum(axis=0), min(count, len(counts))
    # Those who hold most of a class go first, each to the fold that has least of their classes.
    shuffled = np.random.default_rng(seed).permutation(len(shares))
    held, fold_of = np.zeros((count, len(labels))), np.empty(len(shares), int)
    for speaker in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        fold_of[speaker] = np.lexsort((held.sum(axis=1), held @ shares[speaker]))[0]
        held[fold_of[speaker]] += shares[speaker]
    return [fold_of[speakers] == fold for fold in range(count)]


def _kept_together(corpus: Corpus[Any]) -> Array:
    """Each item's speaker, or its matched set if no speaker is in two.

    A model that learns from one partner is taught the wrong class for the age and sex of the other.
    """
    speakers, names = speakers_of(corpus), corpus.column(MATCHED_SET)
    if all(names) and len(set(zip(speakers.tolist(), names))) == speakers.max() + 1:
        return np.unique(names, return_inverse=True)[1]
    return speakers


def unseen_scores(model: Classifier, corpus: Corpus[Any], labels: Sequence[str]) -> tuple[Array, Array]:
    """Items by labels, NaN for an item that was skipped, and each item's unlikeness.

    The model sees no manifest column.
    """
    if tuple(labels) != model.labels:
        absent = ", ".join(sorted(set(labels) ^ set(model.labels)))
        raise ValueError(f"a training part has no recording of the class {absent}. It needs more speakers")
    blind = replace(corpus, items=tuple(replace(item, columns={}) for item in corpus.items))
    found = {item.id: item.value for item in model.scores_and_unlikeness(blind).entries()}
    for scores, _ in found.values():
        if np.shape(scores) != (len(labels),) or not np.isfinite(scores).all():
            raise ValueError(
                f"the model ({type(model).__name__}) gave the scores {np.ravel(scores)[:8].tolist()}, "
                f"where each of its {len(labels)} labels needs one finite number. "
                "It is damaged, or was not trained properly"
            )
    rows, unlikeness = zip(*(found.get(id, (np.full(len(labels), np.nan), 0)) for id in corpus.ids))
    return np.array(rows, np.float64), np.array(unlikeness, np.float64)


def held_out_scores(learner: Learner, corpus: Corpus[Any], folds: Iterable[Array]) -> Array:
    """Each item's scores from a model that learnt from the other folds."""
    labels, _ = targets_of(corpus)
    scores = np.full((len(corpus), len(labels)), np.nan)
    for tested in folds:
        model = learner(corpus.take(np.flatnonzero(~tested)))
        scores[tested] = unseen_scores(model, corpus.take(np.flatnonzero(tested)), labels)[0]
    return scores
