from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from voxgraph import Doubt
from voxgraph.testing import check_node
from voxgraph_nodes.recording_classifiers.chaining import chain
from voxgraph_nodes.recording_classifiers.feature_selection import keep_features
from voxgraph_nodes.recording_classifiers.fusion import Vote, calibrate, fuse
from voxgraph_nodes.recording_classifiers.hyperplanes import ridge, svm
from voxgraph_nodes.recording_classifiers.models import Classifier
from voxgraph_nodes.recording_classifiers.tuning import tune


@dataclass(frozen=True, eq=False, kw_only=True)
class Stubborn(Classifier):
    choice: int

    def scores(self, corpus):
        return corpus.holding(np.eye(len(self.labels))[[self.choice] * len(corpus)])


def only(*names):
    return partial(chain, steps=[partial(keep_features, keep=names)], learner=svm)


def accuracy(model, corpus):
    return np.mean(
        np.array(model.labels)[np.argmax(list(model.scores(corpus)), axis=1)] == corpus.column("label")
    )


@pytest.mark.parametrize(
    ("choices", "winner"), [((0, 2, 2), 2), ((1, 0, 0, 1), 1), ((2, 1, 0), 2), ((0, 2, 1, 1, 2), 2)]
)
def test_the_majority_wins_and_the_earliest_breaks_a_tie(choices, winner, examples):
    members = tuple(Stubborn(labels=tuple("abc"), choice=choice) for choice in choices)
    (scores,) = Vote(labels=tuple("abc"), members=members).scores(examples([[0]], "a"))
    assert scores.argmax() == winner
    np.testing.assert_allclose(scores, np.bincount(choices, minlength=3) / len(choices), atol=1e-5)


def test_fusion_by_score_ignores_the_useless_members_that_spoil_a_vote(examples):
    classes = np.arange(800) % 2
    corpus = examples(np.random.default_rng(0).normal(size=(800, 3)) + np.outer(classes, [3, 0, 0]), classes)
    train, test, learners = (
        corpus.take(range(200)),
        corpus.take(range(200, 800)),
        [only(f"f{n}") for n in range(3)],
    )
    scored, voted = (check_node(fuse, train, learners=learners, by=by) for by in ("score", "vote"))
    assert accuracy(scored, test) > 0.9 > 0.8 > accuracy(voted, test)
    names, weights = scored.weights()
    assert names[np.ptp(weights, axis=1).argmax()] == "f0"


def test_calibration_gives_honest_probabilities_and_undoes_the_bias_to_the_large_class(blobs, examples):
    (data, classes), test = blobs(400, 1000, apart=0.09), examples(*blobs(1000, 1000, apart=0.09, seed=7))
    rows = np.flatnonzero((classes == 0) | (np.arange(400) < 100))
    train, learner = examples(data[rows], classes[rows]), partial(ridge, cost=10)
    model = check_node(calibrate, train, learner=learner)
    assert accuracy(model, test) > accuracy(learner(train), test) + 0.1
    assert np.max(list(model.scores(test)), axis=1).mean() == pytest.approx(accuracy(model, test), abs=0.06)


def test_a_learner_that_fails_on_unheard_speakers_is_made_unsure_but_not_reversed(examples):
    corpus = examples(np.eye(4) - [[0, 0.5, 0, 0], [0.5, 0, 0, 0], [0, 0, 0, 0.5], [0, 0, 0.5, 0]], "aabb")
    model = calibrate(corpus, learner=svm)
    assert accuracy(model, corpus) == 1 and np.max(list(model.scores(corpus))) < 0.6


def test_tuning_prefers_what_carries_over_to_what_recognises_speakers(examples):
    random, speakers = np.random.default_rng(0), np.arange(160) // 8
    data = np.c_[speakers % 2 + random.normal(size=160) / 2, 9 * np.eye(20)[speakers]]
    corpus = examples(data, speakers % 2, ("real", *(f"who{n}" for n in range(20))), speaker=speakers)
    assert accuracy(only("who*")(corpus), corpus) == 1
    assert check_node(tune, corpus, learners=[only("who*"), only("real")]).classifier.names == ("real",)


@pytest.mark.parametrize("learner", [partial(calibrate, learner=svm), partial(tune, learners=[svm, ridge])])
def test_a_class_with_one_speaker_is_learnt_but_flagged(learner, examples):
    corpus = examples([[-1], [-2], [1], [2]], "aabb", speaker=["ann", "bob", "cy", "cy"])
    with pytest.warns(Doubt, match=r"the class 'b' has only one speaker \(cy\)"):
        assert accuracy(learner(corpus), corpus) == 1
