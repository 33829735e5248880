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
KEY = "Decision"  # a passing column to group by. No manifest's column has capitals


def decide(
    predictions: Corpus[Table],
    *,
    per: Sequence[str] = (),
    speaker: str = "speaker",
    positive: str | None = None,
    threshold: float | None = None,
) -> Corpus[Table]:
    """Pool what `predict` gave for each patient or visit, and decide at a threshold. By default, do neither.

    Args:
        per: Columns, such as `speaker` or `visit`. A speaker's recordings that agree in them get one row,
            with the mean of their scores.
        speaker: The column that says who is speaking.
        positive: The class that `threshold` is for.
        threshold: That class is predicted if its score is this or more. `evaluate` can choose one.
    """
    redecide = partial(_decided, positive=positive, threshold=threshold)
    if not per:
        return predictions if threshold is None else predictions.map(redecide)
    predictions = predictions.load()
    named = zip(predictions.items, decision_names(predictions, per, speaker))
    items = tuple(replace(item, columns={**item.columns, KEY: name}) for item, name in named)
    pooled = group(Corpus(items), each=lambda takes: redecide(*takes), column=KEY).items
    return Corpus(
        tuple(replace(item, columns={k: v for k, v in item.columns.items() if k != KEY}) for item in pooled)
    )


def decision_names(corpus: Corpus[Any], per: Sequence[str], speaker: str = "speaker") -> list[str]:
    """For each recording, its speaker and its cells in these columns. Visits of two people never meet."""
    if speaker == "speaker" and not any(corpus.column(speaker)):
        raise ValueError(
            "per= pools the takes of each speaker, and there is no 'speaker' column. "
            "Name the one that says who is speaking, with speaker=NAME"
        )
    names = [speaker, *(name for name in per if name.casefold() != "speaker")]
    columns = dict.fromkeys(tuple(_spelt_alike(corpus, name)) for name in names)  # each only once
    return [", ".join(row) for row in zip(*columns)]


def _spelt_alike(corpus: Corpus[Any], column: str) -> list[str]:
    """A column in which `Pre` and `pre` are one visit."""
    rows_by(corpus, column)  # refuses an empty cell
    return Corpus.of(corpus.ids, **{column: cells(corpus, column)}).classes(column)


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
    """Whether each row has no negative score, and adds up to 1."""
    return np.asarray((scores >= 0).all(axis=1) & np.isclose(scores.sum(axis=1), 1, atol=1e-4))


def evidence_for(scores: Array, positive: int) -> Array:
    """A class's probability, or else half its lead over the best other, which of two is an SVM's score."""
    lead = scores[:, positive] - np.delete(scores, positive, axis=1).max(axis=1)
    return np.where(are_probabilities(scores), scores[:, positive], lead / 2)


def at_threshold(scores: Array, positive: int, threshold: Array | float) -> Array:
    """The positive class where the evidence reaches the threshold, and elsewhere the likeliest other."""
    if are_probabilities(scores).all() and np.any(np.abs(np.subtract(threshold, 0.5)) > 0.501):
        raise ValueError("this model's scores are probabilities, so give a threshold from 0 to 1")
    others = np.where(np.arange(scores.shape[1]) == positive, -np.inf, scores).argmax(axis=1)
    return np.where(evidence_for(scores, positive) >= threshold, positive, others)
