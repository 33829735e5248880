"""Using a model, and looking inside it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Corpus, Model, Range, Table, flag
from voxgraph_nodes.recording_classifiers.decisions import prediction_columns
from voxgraph_nodes.recording_classifiers.familiarity import with_doubt
from voxgraph_nodes.recording_classifiers.feature_names import contour_of, group_of
from voxgraph_nodes.recording_classifiers.fingerprints import fault_of
from voxgraph_nodes.recording_classifiers.folds import unseen_scores
from voxgraph_nodes.recording_classifiers.models import Classifier, summed_weights
from voxgraph_nodes.recording_classifiers.outcomes import predicted_from

FULL_RATE = 16000  # holds all that the bundled front ends use
NARROW_UNLIKENESS = 2


def predict(audio: Audio, model: Model) -> Table:
    """The likeliest label of a recording, `predicted`, and a `score_LABEL` for each class, or its number.

    A recording that the model learnt from is flagged, since being right about it proves nothing. So is one
    that is unlike those it learnt from, and its scores are drawn towards each other.
    """
    model = as_classifier(model)
    if fault := fault_of(audio):
        raise ValueError(fault)
    if audio.digest in model.trained_on:
        flag("the model was trained on this very recording, so this is no test of it")
    scores, (unlikeness,) = doubted_scores(model, Corpus.of([audio]), model.labels, [audio.rate])
    if _too_narrow(model, audio.rate):
        flag(
            f"it was recorded at {audio.rate} Hz, and the model learnt from {model.lowest_rate} Hz or more, "
            "so the answer means little. Train a model on recordings of this rate"
        )
    elif unlikeness > 1:
        flag(
            f"unlike the training speakers ({unlikeness:.2f}, where they stay under 1), so the answer means "
            "little. Check the microphone, the room, the language and what is said"
        )
    return Table(prediction_columns(model.labels, scores, predicted_from(scores)))


def as_classifier(model: Model) -> Classifier:
    if not isinstance(model, Classifier):
        raise ValueError(
            f"this model ({type(model).__name__}) does not label whole recordings. "
            "Give the model.npz that `condition` or another recipe wrote"
        )
    return model


def doubted_scores(
    model: Classifier, corpus: Corpus[Audio], labels: Sequence[str], rates: Sequence[int]
) -> tuple[Array, Array]:
    """The scores as users get them, and each recording's unlikeness."""
    scores, unlikeness = unseen_scores(model, corpus, labels)
    unlikeness = np.maximum(unlikeness, [NARROW_UNLIKENESS * _too_narrow(model, rate) for rate in rates])
    return with_doubt(scores, unlikeness), unlikeness


def _too_narrow(model: Classifier, rate: int) -> bool:
    return rate < min(model.lowest_rate, FULL_RATE)


def importance(model: Classifier, *, count: Annotated[int, Range(1)] = 15) -> Table:
    """The features that a model's scores follow most closely, and the class that a high value speaks for.

    `weight` is the feature's covariance with the scores, once standardised, relative to the strongest's.
    Unlike a coefficient, it is not diluted by features that measure the same thing. Each contour is listed
    once, by its strongest statistic. A vote or a network gives no rows.

    Args:
        count: How many features to list.
    """
    return strongest_features([model], count)


def strongest_features(models: Sequence[Classifier], count: int) -> Table:
    """The `importance` of several models together, such as one from each fold."""
    (names, weights), labels = summed_weights(models, np.ones(len(models))), models[0].labels
    if len(labels) == 1:
        labels, weights = (f"low {labels[0]}", f"high {labels[0]}"), np.hstack([-weights, weights])
    sizes = np.ptp(weights, axis=1)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    # Of each contour, only the statistic that comes first in that order is listed.
    firsts = np.unique([contour_of(names[row]) for row in order.tolist()], return_index=True)[1]
    best = order[np.sort(firsts)[:count]]
    return Table(
        {
            "feature": np.array([names[row] for row in best], str),
            "group": np.array([group_of(names[row]) for row in best], str),
            "weight": np.round(sizes[best] / sizes.max(initial=1e-300), 3),
            "higher_in": np.array(labels)[weights[best].argmax(axis=1)],
        }
    )
