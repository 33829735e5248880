"""Several classifiers as one, and scores as probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from voxgraph import Array, Corpus, flag
from voxgraph_nodes.recording_classifiers.folds import Folds, held_out_scores, speaker_folds, unseen_scores
from voxgraph_nodes.recording_classifiers.labels import class_with_one_speaker
from voxgraph_nodes.recording_classifiers.metrics import softmax
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner, Weights, summed_weights
from voxgraph_nodes.recording_classifiers.number_scale import fit_scale
from voxgraph_nodes.recording_classifiers.targets import targets_of, training_weights
from voxgraph_nodes.validation import check_array, check_labels_of

SHRINKAGE = 0.1  # of the scores' covariance, towards independence
TIE_BREAK = 1e-6  # the extra weight of the first vote


@dataclass(frozen=True, eq=False, kw_only=True)
class Vote(Classifier):
    """Scores are shares of the members' votes. An earlier vote weighs slightly more, to break ties.

    Of numbers, it takes the median.
    """

    members: tuple[Classifier, ...]

    def __post_init__(self) -> None:
        if not self.members:
            raise ValueError("the model has no 'members'")
        for member in self.members:
            check_labels_of("member", member, self.labels)

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        found = self.scores_and_unlikeness(corpus)
        return found.holding(scores for scores, _ in found)

    def scores_and_unlikeness(self, corpus: Corpus[Any]) -> Corpus[tuple[Array, float]]:
        answers = [unseen_scores(member, corpus, self.labels) for member in self.members]
        scores, unlikeness = (np.stack(parts, axis=1) for parts in zip(*answers))
        scored = np.flatnonzero(np.isfinite(scores).all(axis=(1, 2)))
        return corpus.take(scored).holding(zip(self.combine(scores[scored]), unlikeness[scored].max(axis=1)))

    def combine(self, scores: Array) -> Array:
        """From items by members by labels to items by labels."""
        if len(self.labels) == 1:
            return np.asarray(np.median(scores, axis=1))
        weights = 1 + TIE_BREAK * 0.5 ** np.arange(len(self.members))
        return np.asarray(weights / weights.sum() @ np.eye(len(self.labels))[scores.argmax(axis=2)])

    def card(self) -> dict[str, str]:
        facts = self.members[0].card() if len(self.members) == 1 else {"members": str(len(self.members))}
        return {**facts, **super().card()}


@dataclass(frozen=True, eq=False, kw_only=True)
class Fusion(Vote):
    """Scores are probabilities, with every class taken to be equally common.

    Args:
        mixing: Members by their scores by labels.
    """

    mixing: Array
    biases: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        count = len(self.labels)
        check_array("mixing", self.mixing, (len(self.members), count, count))
        check_array("biases", self.biases, (count,))

    def combine(self, scores: Array) -> Array:
        return softmax(np.tensordot(scores, self.mixing) + self.biases)

    def weights(self) -> Weights:
        return summed_weights(self.members, self.mixing)


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberFusion(Vote):
    """A weighted mean of the members' numbers, read off a rising curve through `estimates` and `numbers`."""

    shares: Array
    estimates: Array
    numbers: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        check_array("shares", self.shares, (len(self.members),))
        check_array("numbers", self.numbers, check_array("estimates", self.estimates, (None,)))

    def combine(self, scores: Array) -> Array:
        return np.asarray(np.interp(self.shares @ scores, self.estimates, self.numbers))

    def weights(self) -> Weights:
        return summed_weights(self.members, self.shares)


def fuse(
    examples: Corpus[Any],
    *,
    learners: Sequence[Learner],
    by: Literal["score", "vote"] = "score",
    folds: Folds = 5,
) -> Vote:
    """Train several learners and combine their decisions.

    Args:
        learners: Recipes or classifiers. In a vote, the first of those that tie wins.
        by: `vote` is an unweighted majority. `score` learns how far to trust each learner from its scores
            on training speakers that it has not heard, so each is trained once more for every fold.
        folds: How many parts the training speakers are divided into for that.
    """
    if not learners:
        raise ValueError("there is nothing to fuse. Give a list: learners: [condition, condition-psp]")
    if by == "vote":
        return Vote(**_trained_fields(learners, examples))
    tested = speaker_folds(examples, folds)
    if reason := class_with_one_speaker(examples):
        flag(
            f"{reason}, so the model may have learnt that person, and its scores are votes, not probabilities"
        )
        return Vote(**_trained_fields(learners, examples))
    scores = np.stack([held_out_scores(learner, examples, tested) for learner in learners], axis=1)
    trained = _trained_fields(learners, examples)
    scored = np.isfinite(scores).all(axis=(1, 2))
    (labels, targets), weights = targets_of(examples), training_weights(examples)[scored]
    if len(labels) == 1:
        scale = fit_scale(scores[scored, :, 0], targets[scored], weights)
        return NumberFusion(**trained, **scale)
    mixing, biases = _discriminant(scores[scored], targets[scored], weights)
    return Fusion(**trained, mixing=mixing, biases=biases)


def calibrate(examples: Corpus[Any], *, learner: Learner, folds: Folds = 5) -> Vote:
    """Turn a learner's scores into probabilities for new speakers, taking all classes as equally common.

    A classifier with many features favours the larger classes once it meets new speakers. This undoes that.
    An estimate of a number becomes the median of the true numbers that go with such an estimate.

    Args:
        learner: It is trained once for each fold, to see how it scores unheard speakers, and then on all.
        folds: How many parts the training speakers are divided into.
    """
    return fuse(examples, learners=[learner], folds=folds)


def _trained_fields(learners: Sequence[Learner], examples: Corpus[Any]) -> dict[str, Any]:
    members = tuple(learner(examples) for learner in learners)
    digests = tuple(dict.fromkeys(digest for member in members for digest in member.trained_on))
    lowest_rate = max(member.lowest_rate for member in members)
    return {
        "members": members,
        "labels": members[0].labels,
        "trained_on": digests,
        "lowest_rate": lowest_rate,
    }


def _discriminant(scores: Array, classes: Array, weights: Array) -> tuple[Array, Array]:
    """A `Fusion`'s mixing and biases, by linear discriminant analysis with equal priors.

    Args:
        scores: Items by members by labels, from models that had not heard the item's speaker.
    """
    _, members, count = scores.shape
    means = np.array([np.average(scores, 0, weights * (classes == number)) for number in range(count)])
    residuals = (scores - means[classes]) * np.sqrt(weights)[:, None, None]
    centre = means.mean(axis=0)
    variance = np.square(residuals).mean(axis=(0, 2)) + 1e-3 * np.square(means - centre).mean(axis=(0, 2))
    variance += 1e-12  # this and the thousandth above keep scores that never vary from dividing by 0
    # A member that did no better than chance is not turned upside down: it keeps its ranking, faintly.
    faint = 0.01 * np.sqrt(variance)[:, None] * (np.eye(count) - 1 / count)[:, None]
    useful = np.einsum("cmc->m", means - centre) > 0  # whether classes get more than usual of their own score
    offsets = np.where(useful[:, None], means - centre, faint).reshape(count, -1)
    residuals = residuals.reshape(len(scores), -1)
    # Few recordings say little about a covariance, and must not give certainty.
    shrinkage = SHRINKAGE + members * count / len(scores)
    covariance = residuals.T @ residuals / len(scores) + shrinkage * np.diag(variance.repeat(count))
    mixing = np.linalg.solve(covariance, offsets.T)
    return mixing.reshape(members, count, count), -np.vecdot(centre.ravel() + offsets / 2, mixing.T)
