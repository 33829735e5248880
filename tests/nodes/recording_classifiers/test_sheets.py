"""Missing labels, numbers and matched groups."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge

from voxgraph import Corpus, Doubt
from voxgraph_nodes.corpus.cell_values import are_strays, numbers_in
from voxgraph_nodes.recording_classifiers.fusion import calibrate, fuse
from voxgraph_nodes.recording_classifiers.hyperplanes import ridge, svm
from voxgraph_nodes.recording_classifiers.labels import classes_of, labelled
from voxgraph_nodes.recording_classifiers.rounds import plan_rounds
from voxgraph_nodes.recording_classifiers.targets import training_weights
from voxgraph_nodes.recording_classifiers.tuning import tune


def sheet(**columns):
    count = len(next(iter(columns.values())))
    columns = {"speaker": range(count), **columns}
    return Corpus.of(range(count), **{name: list(map(str, cells)) for name, cells in columns.items()})


@pytest.mark.parametrize("cell", ["NA", "n/a", ".", "#N/A", "NaN", "-", ""])
def test_a_missing_label_is_no_class(cell):
    with pytest.raises(ValueError, match="'2' has no label"):
        labelled(sheet(label=["none", "mild", cell]))


@pytest.mark.parametrize("labels", [["none", "mild"], ["+", "-"], list("0123") * 2, ["0.5", "1.0"]])
def test_grades_and_codes_stay_classes(labels):
    assert set(classes_of(labelled(sheet(label=labels)))[0]) == set(labels)


@pytest.mark.parametrize("labels", [[*range(11)] * 9, [3, 7, 9, 12, 12], [1.5, 2, 2.5, 3] * 9])
def test_measurements_are_refused_as_classes_and_taken_as_a_score(labels):
    with pytest.raises(ValueError, match="give score=label"):
        labelled(sheet(label=labels))
    scored = labelled(labelled(sheet(label=labels), score="label"))  # a recipe inside `evaluate` checks again
    assert scored.column("label") == list(map(str, labels))
    with pytest.raises(ValueError, match="this step is for classes"):
        classes_of(scored)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "age"}, "'2' has no number for age: its cell is 'old'"),
        ({"score": "label"}, "no two different numbers"),
        ({"score": "age", "match": ["sex"]}, "are for classes"),
        ({"match": ["age"]}, "only 0 of the 1 speakers of 'b'"),
        ({"match": ["height"]}, "no column 'height'"),
        ({"speaker": "ID"}, "Rename it to 'speaker'"),
    ],
)
def test_what_cannot_be_learnt_or_matched_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        labelled(sheet(label="aab", age=[20, 30, "old"]), **options)


@pytest.mark.parametrize(
    ("scores", "code"), [([0, 35, 90], 999), ([0, 35, 90], -99), ([0, 1, 3], 99), ([20, 99, 60], 888)]
)
def test_a_code_for_a_missing_score_is_not_learnt(scores, code):
    with pytest.raises(ValueError, match=f"'3' has no number for grade: its cell is '{code}', a code"):
        labelled(sheet(grade=[*scores, code]), score="grade")


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
@pytest.mark.parametrize("scores", [[0, 12, 60, 99], [0, 2, 5, 9], [-9, -4, 0, 6], [0, 0, 0, 9]])
def test_a_score_that_only_looks_like_a_code_is_kept(scores):
    assert labelled(sheet(grade=scores), score="grade").column("label") == list(map(str, scores))


@pytest.mark.parametrize("slip", [450, -200])
def test_a_score_far_from_all_the_others_is_flagged(slip):
    with pytest.warns(Doubt, match=f"for grade, '1' has {slip}, and most have 0 to 90"):
        labelled(sheet(grade=[0, slip, 30, 90]), score="grade")


@pytest.mark.parametrize("odd", [[88, 99, 99], [888, 999, 999], [8, 9, 9]])
def test_codes_do_not_hide_each_other(odd):
    numbers = numbers_in(list(map(str, [0, 1, 2, 3] * 6 + odd)))
    assert (np.isnan(numbers) | are_strays(numbers)).tolist() == [False] * 24 + [True] * 3


def test_nor_do_slips():
    with pytest.warns(Doubt, match="'21' has 450, '22' has 620, and most have 0 to 100"):
        labelled(sheet(grade=[*range(0, 101, 5), 450, 620]), score="grade")


@pytest.mark.parametrize("numbers", [[0] * 30 + [1, 2, 3], [0, 1, 2] * 8 + [*range(60, 100, 5), 99], [5] * 9])
def test_a_rare_grade_or_a_second_group_is_no_stray(numbers):
    assert not are_strays(np.array(numbers, float)).any()


def test_a_code_is_no_class():
    with pytest.raises(ValueError, match="'8' has no label: its cell is '999', a code"):
        labelled(sheet(label=[0, 1] * 4 + [999]))


def test_names_that_differ_only_in_leading_zeros_share_a_fold():
    people = sheet(speaker=[*(f"P{n:03}" for n in range(12)), *(f"P{n}" for n in range(12))], label="ab" * 12)
    with pytest.warns(Doubt, match="'P000' and 'P0' were taken for one person"):
        rounds = plan_rounds(people, None, 3, 0)
    assert all((each.tested[:12] == each.tested[12:]).all() for each in rounds)


def test_an_empty_column_is_not_called_absent():
    with pytest.raises(ValueError, match="the column 'grade' is empty"):
        labelled(sheet(grade=["", ""]), score="grade")


@pytest.mark.parametrize("odd", [999, 1961])
def test_an_impossible_age_does_not_loosen_the_matching(odd):
    people = sheet(label=["ill"] * 4 + ["well"] * 3, age=[30, 60, 45, odd, 30, 60, 20])
    assert labelled(people, match=["age"]).column("speaker") == ["0", "1", "4", "5"]


def test_matching_keeps_the_nearest_partner_of_the_same_sex_with_all_their_takes():
    people = sheet(
        speaker=["p1", "p2", "p3", "p4", "c1", "c1", "c2", "c3", "c4", "c5", "c6"],
        label=["ill"] * 4 + ["well"] * 7,
        age=[60, 40, 85, "NA", 61, 61, 60, 42, 40.5, 20, "NA"],
        sex=["f", "m", "f", "f", "F", "F", "m", "m", "m", "f", "f"],
    )
    assert labelled(people, match=["Age", "sex"]).column("speaker") == ["p1", "p2", "c1", "c1", "c4"]


def test_matched_classes_are_alike_in_age():
    classes = np.arange(600) % 3
    ages = np.random.default_rng(0).normal(40 + 8 * classes, 12).round()
    kept = labelled(sheet(label=classes, age=ages), match=["age"]).groups("label").values()
    groups = [np.array(group.column("age"), float) for group in kept]
    assert len(set(map(len, groups))) == 1 and len(groups[0]) > 80 and stats.f_oneway(*groups).pvalue > 0.8


def test_a_patient_with_many_takes_trains_as_one_with_the_usual_number():
    weights = training_weights(sheet(label=[0] * 28 + [1] * 4, speaker=[*"aabbccdd", *"z" * 20, *"eeff"]))
    assert weights[8:28].sum() == pytest.approx(weights[:2].sum()) and weights[28:].sum() == pytest.approx(16)


@pytest.mark.parametrize("columns", [3, 200])
def test_a_number_is_fitted_as_by_scikit_learns_ridge(examples, columns):
    data = stats.zscore(np.random.default_rng(0).normal(size=(50, columns)))
    numbers = 100 + data[:, 0] * 9 + data[:, 1] ** 2
    scored = labelled(examples(data, numbers), score="label")
    wanted = Ridge(alpha=columns / 2 / 3).fit(data, numbers).predict(data)
    np.testing.assert_allclose(np.ravel(list(svm(scored, cost=3).scores(scored))), wanted, atol=0.02)


def test_calibration_follows_a_skewed_scale_and_ignores_a_useless_member(examples):
    data = np.random.default_rng(0).normal(size=(400, 3))
    numbers = np.exp(data[:, 0] + data[:, 1] / 4)
    scored = labelled(examples(data[:, ::2], numbers), score="label")

    def error(model):
        return np.abs(np.ravel(list(model.scores(scored))) - numbers).mean()

    best, numb = np.abs(np.exp(data[:, 0]) - numbers).mean(), partial(ridge, cost=1e-9)
    assert error(calibrate(scored, learner=ridge)) < 1.15 * best < error(ridge(scored)) / 2
    assert error(fuse(scored, learners=[numb, ridge])) < 1.15 * best
    assert error(fuse(scored, learners=[numb, ridge, ridge], by="vote")) == error(ridge(scored))
    assert tune(scored, learners=[numb, ridge]).cost == 1


@pytest.mark.parametrize("heard", [0, 0.5])
def test_a_score_that_is_mostly_zero_is_no_worse_than_its_median_and_keeps_its_order(examples, heard):
    severity, noise = np.random.default_rng(0).normal(size=(2, 400))
    numbers = np.where(severity > 0.7, np.round(10 * severity - 5), 0)
    scored = labelled(examples((heard * severity + noise)[:, None], numbers), score="label")
    found = np.ravel(list(calibrate(scored, learner=ridge).scores(scored)))
    assert np.abs(found - numbers).mean() < 1.01 * numbers.mean()
    assert not heard or stats.spearmanr(found, numbers).statistic > 0.25
