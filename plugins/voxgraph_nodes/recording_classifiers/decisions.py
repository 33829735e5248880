"""From scores to decisions: at a threshold of one's own, and for a patient or visit from all its takes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from voxgraph import Array, Corpus, Table
from voxgraph_nodes.corpus.columns import cells, rows_by
from voxgraph_nodes.corpus.grouping import group
from voxgraph_nodes.recording_classifiers.outcomes import predicted_from

SCORE = "score_"


def decide(
    predictions: Corpus[Table],
    *,
    per: Sequence[str] = (),
    positive: str | None = None,
    threshold: float | None = None,
) -> Corpus[Table]:
    """Pool what `predict` gave for each patient or visit, and decide at a threshold. By default, do neither.

    Args:
        per: Columns, such as `speaker` or `visit`. A speaker's recordings that agree in them get one row,
            with the mean of their scores.
        positive: The class that `threshold` is for.
        threshold: That class is predicted if its score is this or more. `evaluate` can choose one.
    """
    redecide = partial(_decided, positive=positive, threshold=threshold)
    if not per:
        return predictions if threshold is None else predictions.map(redecide)
    predictions = predictions.load()
    named = zip(predictions.items, decision_names(predictions, per))
    keyed: Corpus[Table] = Corpus(
        tuple(replace(item, columns={**item.columns, "ID": name}) for item, name in named)
    )
    pooled = group(keyed, each=lambda takes: redecide(*takes), column="ID").items
    return Corpus(
        tuple(replace(item, columns={k: v for k, v in item.columns.items() if k != "ID"}) for item in pooled)
    )


def decision_names(corpus: Corpus[Any], per: Sequence[str]) -> list[str]:
    """For each recording, its speaker and its cells in these columns. Visits of two people never meet."""
    columns = dict.fromkeys(["speaker", *per] if any(corpus.column("speaker")) else per)
    for column in columns:
        rows_by(corpus, column)  # refuses an empty cell
    return [", ".join(row) for row in zip(*(cells(corpus, column) for column in columns))]


def _decided(*tables: Table, positive: str | None, threshold: float | None) -> Table:
    columns = [name for name in tables[0].columns if name.startswith(SCORE)] or ["predicted"]
    labels = [name.removeprefix(SCORE) for name in columns]
    scores = np.array([[np.mean([table[name] for table in tables]) for name in columns]])
    predicted = predicted_from(scores)
    if threshold is not None:
        predicted = at_threshold(scores, place_of(positive, labels), threshold)
    return Table(prediction_columns(labels, scores, predicted))


def prediction_columns(labels: Sequence[str], scores: Array, predicted: Array) -> dict[str, Array]:
    if len(labels) == 1:
        return {"predicted": predicted}
    return {"predicted": np.array(labels)[predicted], **{SCORE + k: v for k, v in zip(labels, scores.T)}}


def place_of(positive: str | None, labels: Sequence[str]) -> int:
    """The place of the positive class among the labels."""
    if len(labels) == 1:
        raise ValueError("a number has no positive class and no threshold. Leave those out")
    folded = [label.casefold() for label in labels]
    if not positive or positive.casefold() not in folded:
        raise ValueError(f"name the class to be detected with positive=, as one of: {', '.join(labels)}")
    return folded.index(positive.casefold())


def are_probabilities(scores: Array) -> Array:
    """For each row."""
    return np.asarray((scores >= 0).all(axis=1) & np.isclose(scores.sum(axis=1), 1, atol=1e-4))


def evidence_for(scores: Array, positive: int) -> Array:
    """A class's probability, or else half its lead over the best other. An SVM of two scores that."""
    lead = scores[:, positive] - np.delete(scores, positive, axis=1).max(axis=1)
    return np.where(are_probabilities(scores), scores[:, positive], lead / 2)


def at_threshold(scores: Array, positive: int, threshold: Array | float) -> Array:
    """The positive class where the evidence reaches the threshold, and elsewhere the likeliest other."""
    others = np.where(np.arange(scores.shape[1]) == positive, -np.inf, scores).argmax(axis=1)
    return np.where(evidence_for(scores, positive) >= threshold, positive, others)
