from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import voxgraph
from voxgraph import Doubt, Scorer
from voxgraph.testing import check_node
from voxgraph_nodes.frame_classifiers.coefficient_search import search_coefficients
from voxgraph_nodes.frame_classifiers.knn import knn
from voxgraph_nodes.frame_classifiers.leave_out import leave_out

NEAREST = partial(knn, k=1)


def peer_guesses(data, labels, groups):
    return cross_val_predict(KNeighborsClassifier(1), data, labels, groups=groups, cv=LeaveOneGroupOut())


def counts(confusion):
    return [row[1:] for row in map(list, confusion.rows())]


def test_errors_and_confusions_match_scikit_learn(clouds):
    trial = leave_out(clouds, learner=NEAREST)
    for unit, groups, phones, kinds in [
        ("take", clouds.takes, trial.confusion, trial.vowel_confusion),
        ("frame", np.arange(len(clouds)), trial.frame_confusion, trial.frame_vowel_confusion),
    ]:
        guesses = peer_guesses(clouds.data, clouds.labels, groups)
        vowel, guessed_vowel = (np.isin(labels, ["aa", "iy", "uw"]) for labels in (clouds.labels, guesses))
        assert trial.metrics[f"phone_error_leaving_out_a_{unit}"] == np.mean(guesses != clouds.labels)
        assert trial.metrics[f"vowel_error_leaving_out_a_{unit}"] == np.mean(guessed_vowel != vowel)
        assert counts(phones) == confusion_matrix(clouds.labels, guesses).tolist()
        assert counts(kinds) == confusion_matrix(vowel, guessed_vowel).tolist()


def test_with_few_folds_a_take_still_goes_out_whole(clouds):
    error = leave_out(clouds, learner=NEAREST, folds=4).metrics["phone_error_leaving_out_a_take"]
    assert error == np.mean(peer_guesses(clouds.data, clouds.labels, clouds.takes % 4) != clouds.labels)


def test_random_labels_fool_only_the_error_leaving_out_a_frame(clouds):
    labels = np.random.default_rng(0).permutation(clouds.labels[::4]).repeat(4)
    metrics = leave_out(replace(clouds, labels=labels), learner=knn).metrics
    assert metrics["phone_error_leaving_out_a_take"] > 0.7 > 0.4 > metrics["phone_error_leaving_out_a_frame"]


def test_single_takes_are_flagged(clouds):
    with pytest.warns(Doubt, match="single take"):
        leave_out(replace(clouds, takes=clouds.classes), learner=knn, folds=5)


@dataclass(frozen=True, eq=False, kw_only=True)
class ReadyMade(Scorer):
    inner: Scorer

    def score(self, audio):
        return replace(self.inner.score(audio), columns=self.labels)


def test_any_scorer_can_be_tried_even_with_its_phones_in_another_case(spoken):
    inner = knn(spoken, features=voxgraph.stage("parts/cepstra.yaml"), k=1)
    model = ReadyMade(labels=tuple(map(str.upper, inner.labels)), inner=inner)
    lower = replace(spoken, labels=np.strings.lower(spoken.labels))
    assert leave_out(lower, learner=lambda _: model, folds=2).metrics["phone_error_leaving_out_a_take"] == 0


def test_a_wide_search_finds_the_subsets_that_trying_all_does(clouds):
    def error(subset):
        distances = np.linalg.norm(clouds.data[:, None, subset] - clouds.data[:, subset], axis=2)
        distances[clouds.takes[:, None] == clouds.takes] = np.inf
        return np.mean(clouds.labels[distances.argmin(axis=1)] != clouds.labels)

    for size, numbers, found in search_coefficients(clouds, k=1, beam=6).rows():
        assert found == error([int(number) - 1 for number in numbers.split()])
        assert found == min(map(error, combinations(range(4), size)))


@pytest.mark.parametrize("unit", ["take", "frame"])
def test_the_search_reports_the_error_of_knn_with_those_coefficients(clouds, unit):
    _, numbers, error = list(search_coefficients(clouds, leaving_out=unit).rows())[2]
    trial = leave_out(clouds, learner=partial(knn, coefficients=list(map(int, numbers.split()))))
    assert trial.metrics[f"phone_error_leaving_out_a_{unit}"] == error


def test_a_search_too_large_is_refused(clouds):
    with pytest.raises(ValueError, match="too many to search"):
        search_coefficients(clouds.take(np.arange(6000) % 120))


def test_conforms(spoken):
    few, features = spoken.take(slice(20)), voxgraph.stage("parts/cepstra.yaml")
    check_node(leave_out, few, learner=partial(knn, features=features), folds=3)
    check_node(search_coefficients, few, features=features, beam=1)
