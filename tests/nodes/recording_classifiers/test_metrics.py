import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from voxgraph_nodes.recording_classifiers.metrics import confusion_table
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes


def outcomes(truth, predicted, speakers):
    return Outcomes(tuple("abcd"), np.array(truth), np.array(speakers), None, np.array(predicted, int))


def uar_interval(truth, predicted, speakers):
    return outcomes(truth, predicted, speakers).estimate()[1:]


def guesses(count, classes, seed=0):
    random = np.random.default_rng(seed)
    truth = random.integers(classes, size=count)
    return truth, np.where(random.random(count) < 0.6, truth, random.integers(classes, size=count))


def test_confusion_recall_and_uar_match_scikit_learn():
    truth, predicted = guesses(200, 4)
    found = outcomes(truth, predicted, range(200))
    counts = [row[1:] for row in confusion_table(truth, predicted, found.labels).rows()]
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(truth, predicted))
    recalls = list(found.plain_figures()["recall"].values())
    np.testing.assert_allclose(recalls, metrics.recall_score(truth, predicted, average=None))
    assert found.figure() == pytest.approx(metrics.balanced_accuracy_score(truth, predicted))


def test_a_class_that_never_occurs_has_no_recall():
    found = outcomes([0, 0, 0, 0, 2, 2], [0, 0, 0, 1, 1, 2], range(6))
    assert np.isnan(found.plain_figures()["recall"]["b"]) and found.figure() == 0.625


def test_a_class_named_true_keeps_its_column():
    table = confusion_table(np.arange(2), np.arange(2), ["false", "true"])
    assert list(table.columns) == ["true_", "false", "true"]


def test_the_interval_matches_scipys_bootstrap_and_counts_speakers_not_recordings():
    truth, predicted = guesses(150, 2)

    def statistic(true, guessed, axis):
        return sum(((true == n) & (guessed == n)).sum(axis) / (true == n).sum(axis) for n in (0, 1)) / 2

    peer = stats.bootstrap((truth, predicted), statistic, paired=True, method="percentile", random_state=0)
    found = uar_interval(truth, predicted, np.arange(150))
    assert found == pytest.approx(tuple(peer.confidence_interval), abs=0.015)
    repeated = uar_interval(truth.repeat(20), predicted.repeat(20), np.arange(150).repeat(20))
    assert repeated == pytest.approx(found, abs=0.005)
    assert np.isnan(uar_interval(truth, predicted, np.zeros(150, int))).all()


@pytest.mark.parametrize(("right", "speakers"), [(5, 5), (0, 4), (7, 10), (38, 40)])
def test_the_interval_of_one_class_is_clopper_and_pearsons(right, speakers):
    found = uar_interval(np.zeros(speakers, int), np.arange(speakers) >= right, np.arange(speakers))
    assert found == pytest.approx(tuple(stats.binomtest(right, speakers).proportion_ci()), abs=0.04)


@pytest.mark.parametrize(("sizes", "takes"), [((3, 3), 1), ((5, 5), 10), ((5, 100), 1)])
def test_the_interval_holds_the_truth_with_few_speakers_too(sizes, takes, monkeypatch):
    monkeypatch.setattr("voxgraph_nodes.recording_classifiers.metrics.DRAWS", 400)
    rng, truth, held = np.random.default_rng(0), np.repeat([0, 1], sizes).repeat(takes), 0
    speakers = np.arange(sum(sizes)).repeat(takes)
    for _ in range(200):
        own_recalls = rng.beta(2.7, 0.3, sum(sizes))  # whose mean is 0.9
        predicted = np.where(rng.random(len(truth)) < own_recalls[speakers], truth, 1 - truth)
        low, high = uar_interval(truth, predicted, speakers)
        held += low <= 0.9 <= high
    assert held >= 186
