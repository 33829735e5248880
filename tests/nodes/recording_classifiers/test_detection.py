import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from voxgraph_nodes.recording_classifiers import metrics as own_metrics
from voxgraph_nodes.recording_classifiers.detection import Detection, calibration_line, positive_class
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes


def detection(truth, chances, speakers=None):
    scores = np.column_stack([1 - chances, chances])
    speakers = np.arange(len(truth)) if speakers is None else speakers
    return Detection(Outcomes(("well", "ill"), truth, speakers, scores, scores.argmax(axis=1)), 1)


def sample(count, seed=0):
    truth = np.arange(count) % 2
    odds = 3 * truth - 1.2 + 2 * np.random.default_rng(seed).normal(size=count)
    return truth, special.expit(odds).round(2).clip(0.01, 0.99) + 0.001  # with ties


def test_every_figure_is_scikit_learns_with_each_speaker_counted_once():
    truth, chances = sample(90)
    speakers = np.where(np.arange(90) < 30, truth, np.arange(90))  # two people have 15 takes each
    weights = 1 / np.bincount(speakers)[speakers]
    found, weighted = detection(truth, chances, speakers), {"sample_weight": weights}
    line = LogisticRegression(C=1e9, tol=1e-9).fit(special.logit(chances)[:, None], truth, weights)
    wanted = {
        "sensitivity": metrics.recall_score(truth, chances > 0.5, **weighted),
        "specificity": metrics.recall_score(truth, chances > 0.5, pos_label=0, **weighted),
        "auc": metrics.roc_auc_score(truth, chances, **weighted),
        "brier": metrics.brier_score_loss(truth, chances, **weighted),
        "calibration_slope": line.coef_[0, 0],
        "calibration_intercept": line.intercept_[0],
    }
    assert {name: each.value for name, each in found.estimates().items()} == pytest.approx(wanted, abs=2e-3)
    alarms, hits, thresholds = metrics.roc_curve(truth, chances, drop_intermediate=False, **weighted)
    np.testing.assert_allclose(list(found.roc().columns.values()), [thresholds, hits, 1 - alarms], atol=1e-9)


def test_the_calibration_curve_is_scikit_learns_however_rare_a_class_is():
    truth, chances = sample(200)
    table = detection(truth, chances).calibration()
    np.testing.assert_allclose([table["observed"], table["score"]], calibration_curve(truth, chances))
    rows = np.r_[np.arange(200), np.tile(np.arange(0, 200, 2), 3)]
    np.testing.assert_allclose(
        detection(truth[rows], chances[rows]).calibration()["observed"], table["observed"]
    )


def test_intervals_agree_with_scipy():
    truth, chances = sample(300)
    found = detection(truth, chances).estimates()
    exact = stats.binomtest(np.sum(chances[1::2] > 0.5), 150).proportion_ci()
    assert found["sensitivity"][1:] == pytest.approx(tuple(exact), abs=0.01)

    def area(ill, well, axis):
        return stats.mannwhitneyu(ill, well, axis=axis).statistic / 150**2

    peer = stats.bootstrap((chances[1::2], chances[::2]), area, n_resamples=999, method="percentile", rng=0)
    assert found["auc"][1:] == pytest.approx(tuple(peer.confidence_interval), abs=0.015)
    # With a right model, the jackknife interval is the textbook's.
    design = np.column_stack([special.logit(chances), np.ones(300)])
    fitted = special.expit(design @ [found["calibration_slope"].value, found["calibration_intercept"].value])
    error = np.sqrt(np.linalg.inv(design.T * fitted * (1 - fitted) @ design)[0, 0])
    assert found["calibration_slope"].high - found["calibration_slope"].value == pytest.approx(
        1.96 * error, 0.15
    )


def test_a_few_speakers_who_are_all_right_prove_little_however_many_takes_they_gave():
    truth = np.arange(120) % 2
    found = detection(truth, 0.1 + 0.8 * truth, np.arange(120) % 6).estimates()
    assert found["auc"].value == 1 and found["auc"].low < 0.6 and "calibration_slope" not in found


def test_the_intervals_of_a_number_hold_the_truth_with_twelve_speakers(monkeypatch):
    monkeypatch.setattr(own_metrics, "DRAWS", 200)
    held = np.zeros(2)
    for seed in range(60):
        truth, errors = np.random.default_rng(seed).normal(size=(2, 12)).repeat(3, axis=1)
        outcomes = Outcomes(("age",), truth, np.arange(36) // 3, truth[:, None], truth + errors)
        wanted = (2 / np.pi) ** 0.5, 6 / np.pi * np.arcsin(0.5**0.5 / 2)
        held += [
            low < true < high
            for true, (_, low, high) in zip(wanted, (outcomes.estimate(), outcomes.spearman()))
        ]
    assert held.min() >= 55


@pytest.mark.parametrize("aim", [0.5, 0.83, 1])
def test_a_threshold_is_the_best_that_reaches_its_aim(aim):
    truth, chances = sample(100)
    found, ill, well = detection(truth, chances), chances[1::2], chances[::2]
    rates = [(np.mean(ill >= cut), np.mean(well < cut)) for cut in [*chances, 2]]
    cut = found.threshold(aim, None)
    assert np.mean(ill >= cut) >= aim and np.mean(well < cut) == max(
        spec for sens, spec in rates if sens >= aim
    )
    cut = found.threshold(None, aim)
    assert np.mean(well < cut) >= aim and np.mean(ill >= cut) == max(
        sens for sens, spec in rates if spec >= aim
    )


@pytest.mark.parametrize(
    ("name", "labels", "wanted"),
    [
        (None, ("Control", "pd"), 1),
        (None, ("als", "pd"), 0),
        (None, ("Healthy controls", "pd"), 1),
        (None, ("No_cold", "cold"), 1),
        (None, ("healthy", "not healthy"), 1),
        (None, ("grade 0", "grade 1"), 1),
        ("PD", ("als", "pd"), 1),
        (None, tuple("abc"), None),
    ],
)
def test_the_positive_class_is_named_or_not_healthy_or_rarer(name, labels, wanted):
    assert positive_class(name, labels, np.array([0, 1, 1])) == wanted


def test_a_threshold_is_never_given_to_a_class_for_being_rarer():
    with pytest.raises(ValueError, match="positive=, as one of: als, pd"):
        positive_class(None, ("als", "pd"), np.array([0, 1, 1]), needed=True)


def test_the_calibration_slopes_interval_holds_the_truth_with_ten_speakers_of_ten_takes():
    random, speakers, held = np.random.default_rng(0), np.arange(100) // 10, []
    for _ in range(200):
        scatter = 0.8 * random.normal(size=10)[speakers] + 0.6 * random.normal(size=100)
        chances = special.expit(1.5 * scatter + 1.5**2 * (speakers % 2 - 0.5))  # the true probabilities
        if line := calibration_line(chances, speakers % 2 > 0, np.ones(100), speakers):
            held.append(line["calibration_slope"].low < 1 < line["calibration_slope"].high)
    assert np.mean(held) > 0.9
