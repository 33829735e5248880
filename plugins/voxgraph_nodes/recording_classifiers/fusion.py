"""Several classifiers as one, and scores as probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from voxgraph import Array, Corpus, flag
from voxgraph_nodes.recording_classifiers.folds import Folds, held_out_scores, speaker_folds, unseen_scores
from voxgraph_nodes.recording_classifiers.labels import class_with_one_speaker, classes_of
from voxgraph_nodes.recording_classifiers.linear import balanced_weights
from voxgraph_nodes.recording_classifiers.metrics import softmax
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner, summed_weights
from voxgraph_nodes.validation import check_array, check_labels_of

SHRINKAGE = 0.1  # of the scores' covariance, towards independence
TIE_BREAK = 1e-6  # the extra weight of the first vote


@dataclass(frozen=True, eq=False, kw_only=True)
class Vote(Classifier):
    """Scores are shares of the members' votes. An earlier vote weighs slightly more, to break ties."""

    members: tuple[Classifier, ...]

    def __post_init__(self) -> None:
        if not self.members:
            raise ValueError("the model has no 'members'")
        for member in self.members:
            check_labels_of("member", member, self.labels)

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        scores = np.stack([unseen_scores(member, corpus, self.labels) for member in self.members], axis=1)
        scored = np.flatnonzero(np.isfinite(scores).all(axis=(1, 2)))
        return corpus.take(scored).holding(self.combine(scores[scored]))

    def combine(self, scores: Array) -> Array:
        """From items by members by labels to items by labels."""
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

    def weights(self) -> Mapping[str, Array]:
        return summed_weights(
            {name: weights @ mixing for name, weights in member.weights().items()}
            for member, mixing in zip(self.members, self.mixing)
        )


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
    scored = np.isfinite(scores).all(axis=(1, 2))
    mixing, biases = _discriminant(scores[scored], classes_of(examples)[1][scored])
    return Fusion(**_trained_fields(learners, examples), mixing=mixing, biases=biases)


def calibrate(examples: Corpus[Any], *, learner: Learner, folds: Folds = 5) -> Vote:
    """Turn a learner's scores into probabilities for new speakers, taking all classes as equally common.

    A classifier with many features favours the larger classes once it meets new speakers. This undoes that.

    Args:
        learner: It is trained once for each fold, to see how it scores unheard speakers, and then on all.
        folds: How many parts the training speakers are divided into.
    """
    return fuse(examples, learners=[learner], folds=folds)


def _trained_fields(learners: Sequence[Learner], examples: Corpus[Any]) -> dict[str, Any]:
    members = tuple(learner(examples) for learner in learners)
    digests = tuple(dict.fromkeys(digest for member in members for digest in member.trained_on))
    return {"members": members, "labels": members[0].labels, "trained_on": digests}


def _discriminant(scores: Array, classes: Array) -> tuple[Array, Array]:
    """A `Fusion`'s mixing and biases, by linear discriminant analysis with equal priors.

    Args:
        scores: Items by members by labels, from models that had not heard the item's speaker.
    """
    _, members, count = scores.shape
    means = np.array([scores[classes == number].mean(axis=0) for number in range(count)])
    residuals = (scores - means[classes]) * np.sqrt(balanced_weights(classes))[:, None, None]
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
