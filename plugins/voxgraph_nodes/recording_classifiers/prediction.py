"""Using a model, and looking inside it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Corpus, Model, Range, Table, flag
from voxgraph_nodes.recording_classifiers.feature_names import contour_of, group_of
from voxgraph_nodes.recording_classifiers.fingerprints import fault_of
from voxgraph_nodes.recording_classifiers.folds import unseen_scores
from voxgraph_nodes.recording_classifiers.models import Classifier, summed_weights


def predict(audio: Audio, model: Model) -> Table:
    """The likeliest label of a recording, `predicted`, and a `score_LABEL` for each class.

    A recording that the model learnt from is flagged, since being right about it proves nothing.
    """
    if not isinstance(model, Classifier):
        raise ValueError(
            f"this model ({type(model).__name__}) does not label whole recordings. "
            "Give the model.npz that `condition` or another recipe wrote"
        )
    if fault := fault_of(audio):
        raise ValueError(fault)
    if audio.digest in model.trained_on:
        flag("the model was trained on this very recording, so this is no test of it")
    return Table(decisions(model.labels, unseen_scores(model, Corpus.of([audio]), model.labels)))


def decisions(labels: Sequence[str], scores: Array) -> dict[str, Array]:
    """The columns of a table of predictions."""
    if len(labels) == 1:
        return {"predicted": scores[:, 0]}
    columns = {f"score_{label}": column for label, column in zip(labels, scores.T)}
    return {"predicted": np.array(labels)[scores.argmax(axis=1)], **columns}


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
    total = summed_weights(model.weights() for model in models)
    labels = models[0].labels
    weights = np.array(list(total.values())).reshape(len(total), len(labels))
    if len(labels) == 1:
        labels, weights = (f"low {labels[0]}", f"high {labels[0]}"), np.hstack([-weights, weights])
    sizes = np.ptp(weights, axis=1)
    names = np.array(list(total), str)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    # Of each contour, only the statistic that comes first in that order is listed.
    firsts = np.unique([contour_of(name) for name in names[order].tolist()], return_index=True)[1]
    best = order[np.sort(firsts)[:count]]
    return Table(
        {
            "feature": names[best],
            "group": np.array([group_of(name) for name in names[best]], str),
            "weight": np.round(sizes[best] / sizes.max(initial=1e-300), 3),
            "higher_in": np.array(labels)[weights[best].argmax(axis=1)],
        }
    )
