"""Linear models of whole recordings. Given numbers to learn, each of them is ridge regression."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np

from voxgraph import Array, Corpus, Measures, Range
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features
from voxgraph_nodes.recording_classifiers.linear import Loss, fit_linear, mean_square_length
from voxgraph_nodes.recording_classifiers.metrics import softmax
from voxgraph_nodes.recording_classifiers.models import Classifier, Weights
from voxgraph_nodes.recording_classifiers.moments import present_moments
from voxgraph_nodes.recording_classifiers.targets import targets_of, training_weights
from voxgraph_nodes.validation import check_array, check_names, check_number

KINDS = {"hinge": "linear SVM", "logistic": "logistic regression", "squares": "ridge"}
Cost: TypeAlias = Annotated[float, Range(above=0, most=1e6)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Hyperplanes(Classifier):
    """A weighted sum of the features for each class.

    Args:
        coefficients: Features by classes.
        patterns: The covariance of each standardised feature with each class's score, in training.
    """

    names: tuple[str, ...]
    coefficients: Array
    biases: Array
    patterns: Array
    loss: Loss
    cost: float

    def __post_init__(self) -> None:
        shape = len(self.names), check_names("labels", self.labels)
        check_array("coefficients", self.coefficients, shape)
        check_array("biases", self.biases, shape[1:])
        check_array("patterns", self.patterns, shape)
        check_number("cost", self.cost, Range(above=0))
        if self.loss not in KINDS:
            raise ValueError(f"the model's 'loss' is {self.loss!r}, not one of: {', '.join(KINDS)}")

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        matrix = _without_gaps(corpus)
        check_same_features(self.names, matrix.names)
        scores = matrix.data @ self.coefficients + self.biases
        if self.loss == "logistic":
            scores = softmax(-np.logaddexp(0, -scores))
        return matrix.rows.holding(scores)

    def weights(self) -> Weights:
        return Weights(self.names, self.patterns)

    def card(self) -> dict[str, str]:
        kind = KINDS[self.loss]
        return {**super().card(), "classifier": f"{kind} on {len(self.names):,} features, cost {self.cost:g}"}


def svm(examples: Corpus[Measures], *, cost: Cost = 1, balanced: bool = True) -> Hyperplanes:
    """Learn a linear support vector machine, each class against the rest, with the squared hinge loss.

    Args:
        cost: Higher fits the training recordings more closely. It is the usual C times the mean squared
            length of a row, so one value suits ten features or ten thousand.
        balanced: Weight the recordings so that every class counts the same.

    >>> rows = [Measures(("jitter",), np.array([value])) for value in (-2.0, -1.0, 1.0, 2.0)]
    >>> examples = Corpus.of(rows, label=["healthy", "healthy", "hoarse", "hoarse"])
    >>> model = svm(examples)
    >>> [model.labels[scores.argmax()] for scores in model.scores(examples)]
    ['healthy', 'healthy', 'hoarse', 'hoarse']
    """
    return _fit(examples, "hinge", cost, balanced)


def logistic(examples: Corpus[Measures], *, cost: Cost = 10, balanced: bool = True) -> Hyperplanes:
    """Learn logistic regression, each class against the rest. Its scores add up to 1.

    Args:
        cost: Higher fits the training recordings more closely, on the same scale as for `svm`.
        balanced: Weight the recordings so that every class counts the same.
    """
    return _fit(examples, "logistic", cost, balanced)


def ridge(examples: Corpus[Measures], *, cost: Cost = 1, balanced: bool = True) -> Hyperplanes:
    """Learn a least-squares SVM, which pulls every score towards 1 or -1. It suits `calibrate` best.

    Args:
        cost: Higher fits the training recordings more closely, on the same scale as for `svm`.
        balanced: Weight the recordings so that every class counts the same.
    """
    return _fit(examples, "squares", cost, balanced)


def _fit(examples: Corpus[Measures], loss: Loss, cost: float, balanced: bool) -> Hyperplanes:
    matrix = _without_gaps(examples)
    (labels, targets), weights = targets_of(matrix.rows), training_weights(matrix.rows, balanced)
    loss = loss if len(labels) > 1 else "squares"
    relative = cost / mean_square_length(matrix.data)
    coefficients, biases = fit_linear(matrix.data, targets, weights, cost=relative, loss=loss)
    scores, spread = matrix.data @ coefficients.astype(np.float32), present_moments(matrix.data)[1]
    covariances = ((scores - scores.mean(axis=0)).T @ matrix.data).T / len(scores)
    return Hyperplanes(
        labels=labels,
        names=matrix.names,
        coefficients=coefficients.astype(np.float32),
        biases=biases,
        patterns=covariances / np.where(spread > 0, spread, np.inf)[:, None],
        loss=loss,
        cost=cost,
    )


def _without_gaps(corpus: Corpus[Measures]) -> FeatureMatrix:
    matrix = FeatureMatrix.of(corpus)
    if not np.isfinite(matrix.data).all():
        row, column = np.argwhere(~np.isfinite(matrix.data))[0]
        raise ValueError(
            f"'{matrix.rows.ids[row]}' has no value for '{matrix.names[column]}'. "
            "Put `standardise` among the steps before this one: it handles missing measures"
        )
    return matrix
