"""How unlike the training speakers a recording is, against how unlike each other they are."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Model, Range
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.labels import speakers_of
from voxgraph_nodes.recording_classifiers.targets import training_weights
from voxgraph_nodes.validation import check_array, check_indices, check_number

FEWEST_SPEAKERS, ENOUGH_SPEAKERS, FOLDS = 6, 60, 20
FEWEST_MEANS, MOST_FEATURES = 10, 160
SHRINKAGE = 0.1  # of the features' correlations, towards none
DEVIATIONS = 2.3  # of the training speakers' log distances. Normally, 1% of them would lie farther out
LEAST_SPREAD, MOST_SPREAD = 0.12, 0.2  # limits to that deviation, as found in large corpora
LEAST_TRUST = 0.01  # so the scores of the strangest recording still keep their order


@dataclass(frozen=True, eq=False, kw_only=True)
class Familiarity(Model):
    """The Mahalanobis distance from the training recordings, in the features at `places`.

    Args:
        usual: The logarithm of the median distance of a speaker who was left out of training.
        margin: How much more than that is too far.
    """

    places: Array
    mean: Array
    whitener: Array
    usual: float
    margin: float

    def __post_init__(self) -> None:
        (count,) = check_indices("places", self.places, (None,), None)
        check_array("mean", self.mean, (count,))
        check_array("whitener", self.whitener, (count, count))
        check_array("usual", np.array(self.usual), ())
        check_number("margin", self.margin, Range(above=0))

    def unlikeness(self, matrix: FeatureMatrix) -> Array:
        """0 for a recording that is no stranger than most, and over 1 for one that is too strange."""
        distances = _log_distances(matrix.data[:, self.places], self.mean, self.whitener)
        return np.maximum(distances - self.usual, 0) / self.margin


def learn_familiarity(matrix: FeatureMatrix) -> Familiarity | None:
    """Learn from standardised features, unless the speakers are too few to show how people differ."""
    names = matrix.rows.column("speaker")
    count = len(set(names)) if all(names) else 0
    # A room, a microphone or a language moves the contours' means. Their other statistics add mostly noise.
    means = np.char.endswith(matrix.names, ".mean") & ~np.char.startswith(matrix.names, "d_")
    places = np.flatnonzero((means | (means.sum() < FEWEST_MEANS)) & (np.ptp(matrix.data, axis=0) > 0))
    if count < FEWEST_SPEAKERS or not len(places):
        return None
    places = places[np.linspace(0, len(places) - 1, min(len(places), MOST_FEATURES), dtype=int)]
    data, weights = matrix.data[:, places], training_weights(matrix.rows, balanced=False)
    folds, distances = speakers_of(matrix.rows) % FOLDS, np.zeros(len(data))
    for held in (folds == fold for fold in range(min(count, FOLDS))):
        distances[held] = _log_distances(data[held], *_whitening(data[~held], weights[~held], data))
    usual, high = np.quantile(distances, [0.5, 0.84], weights=weights, method="inverted_cdf")
    mean, whitener = _whitening(data, weights, data)
    # The spread is capped, or one odd voice among a few would hide every stranger. The cap is higher
    # for many speakers, whose spread can be believed, and for few features, which scatter more by chance.
    most = max(MOST_SPREAD, MOST_SPREAD * count / ENOUGH_SPEAKERS, len(places) ** -0.5)
    margin = DEVIATIONS * np.clip(high - usual, LEAST_SPREAD, most)
    return Familiarity(places=places, mean=mean, whitener=whitener, usual=float(usual), margin=float(margin))


def with_doubt(scores: Array, unlikeness: Array) -> Array:
    """Each row's scores drawn towards each other: hardly up to an unlikeness of 0.7, and halfway at 1."""
    trust = np.maximum(1 / (1 + unlikeness[:, None] ** 8), LEAST_TRUST)
    return np.asarray(trust * scores + (1 - trust) * scores.mean(axis=1, keepdims=True))


def _whitening(data: Array, weights: Array, whole: Array) -> tuple[Array, Array]:
    """The mean, and a matrix that makes the features uncorrelated. `whole` gives a scale to constant ones."""
    mean = np.average(data, axis=0, weights=weights)
    covariance = (data - mean).T * weights @ (data - mean) / weights.sum()
    covariance += np.diag(SHRINKAGE * np.maximum(covariance.diagonal(), whole.var(axis=0) / 10))
    return mean, np.linalg.inv(np.linalg.cholesky(covariance)).T


def _log_distances(data: Array, mean: Array, whitener: Array) -> Array:
    return np.asarray(np.log(np.linalg.norm((data - mean) @ whitener, axis=1) + 1e-9))
