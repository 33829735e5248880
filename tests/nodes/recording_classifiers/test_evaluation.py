from datetime import date, timedelta
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error

from voxgraph import Audio, Corpus, Doubt, Model, Table
from voxgraph.testing import check_node
from voxgraph_nodes.recording_classifiers.chaining import chain
from voxgraph_nodes.recording_classifiers.comparison import compare_groups, compare_recipes
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.decisions import decide
from voxgraph_nodes.recording_classifiers.evaluation import cross_validate
from voxgraph_nodes.recording_classifiers.feature_selection import select_features
from voxgraph_nodes.recording_classifiers.fingerprints import audible
from voxgraph_nodes.recording_classifiers.folds import speaker_folds
from voxgraph_nodes.recording_classifiers.fusion import calibrate
from voxgraph_nodes.recording_classifiers.hyperplanes import svm
from voxgraph_nodes.recording_classifiers.labels import labelled
from voxgraph_nodes.recording_classifiers.prediction import importance, predict
from voxgraph_nodes.recording_classifiers.scaling import standardise

SPEAKERS = np.arange(60) // 3
CLASSES = SPEAKERS % 2
# Only feature 4 tells the classes apart.
DATA = np.random.default_rng(0).normal(size=(60, 12)) + 6 * np.outer(CLASSES, np.arange(12) == 4)
PARTS = np.array(["Train"] * 36 + ["dev"] * 12 + ["test"] * 12)


@pytest.fixture
def recipe(samples):
    return partial(chain, features=samples, steps=[standardise], learner=svm)


@pytest.fixture
def corpus(sounds):
    return lambda data=DATA, **columns: sounds(data, **{"label": CLASSES, "speaker": SPEAKERS, **columns})


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 3)), min_size=8, max_size=60), st.integers(2, 6))
def test_folds_test_everyone_once_and_never_split_a_speaker(rows, count):
    speakers, labels = np.array([*rows, (12, 0), (13, 1)], str).T
    folds = speaker_folds(Corpus.of(speakers, speaker=speakers.tolist(), label=labels.tolist()), count)
    assert np.all(np.sum(folds, axis=0) == 1) and len(folds) == min(count, len(set(speakers)))
    assert all(fold.any() and not set(speakers[fold]) & set(speakers[~fold]) for fold in folds)


def test_a_rare_class_is_spread_over_the_folds():
    labels = np.array(["rare"] * 5 + ["common"] * 45)
    folds = speaker_folds(Corpus.of(labels, label=labels.tolist(), speaker=list(map(str, range(50)))), 5)
    assert [(fold[:5].sum(), fold.sum()) for fold in folds] == [(1, 10)] * 5


def test_random_labels_for_each_speaker_evaluate_at_chance(sounds, samples):
    steps = [standardise, partial(select_features, count=20)]
    recipe = partial(chain, features=samples, steps=steps, learner=partial(calibrate, learner=svm, folds=2))
    speakers, results = np.arange(200) // 10, []
    for seed in range(6):
        random = np.random.default_rng(seed)
        data = random.normal(size=(20, 300))[speakers] + random.normal(size=(200, 300)) / 3
        labels = random.permutation(20)[speakers] % 2
        results.append(cross_validate(sounds(data, label=labels, speaker=speakers), recipe=recipe).metrics)
    assert np.mean([metrics["uar"] for metrics in results]) == pytest.approx(0.5, abs=0.1)
    assert sum(metrics["uar_interval"][0] > 0.5 for metrics in results) <= 1
    # The same data flatter as soon as the speakers are ignored.
    assert cross_validate(sounds(data, label=labels, speaker=range(200)), recipe=recipe).metrics["uar"] > 0.9


def test_the_figures_agree_with_the_predictions_and_name_a_confound(corpus, recipe):
    ages = np.where(SPEAKERS == 3, "unknown", 20 + 40 * CLASSES + SPEAKERS)
    noisy = corpus(
        DATA + np.random.default_rng(1).normal(size=DATA.shape) * 2, age=ages, sex=SPEAKERS // 2 % 2
    )
    result = check_node(cross_validate, noisy, recipe=recipe)
    metrics, table = result.metrics, result.predictions
    assert metrics["uar"] == pytest.approx(balanced_accuracy_score(table["label"], table["predicted"]))
    assert (
        0.6 < metrics["uar_interval"][0] < metrics["uar"] < metrics["uar_interval"][1]
        and metrics["chance"] == 0.5
    )
    assert metrics["alone"]["age"] > 0.9 and metrics["alone"]["sex"] <= 0.5 == metrics["alone"]["duration"]
    assert result.confusion["0"].sum() == np.sum(table["predicted"] == "0")
    assert list(result.summary.rows())[1][::2] == ("age alone", "the model may be hearing age")
    assert next(result.importance.rows()) == ("g0.f4", "g0", 1, "1")


def test_a_sample_rate_that_goes_with_the_label_is_reported(corpus, recipe):
    mixed = corpus().holding(Audio(row, 50 + 50 * number) for row, number in zip(DATA, CLASSES))
    assert cross_validate(mixed, recipe=recipe).metrics["alone"]["the sample rate"] == 1


def test_the_users_split_is_followed(corpus, recipe):
    heard = []
    result = cross_validate(corpus(split=PARTS), recipe=lambda part: heard.append(part.ids) or recipe(part))
    assert heard == [list(map(str, range(36))), list(map(str, range(48)))]
    assert result.predictions["fold"].tolist() == ["development"] * 12 + ["test"] * 12
    assert (
        result.metrics["recordings"] == 12 and result.metrics["development_uar"] == result.metrics["uar"] == 1
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"split": np.roll(PARTS, 1)}, "speaker '0' is in both test and train"),
        ({"split": ["train"] * 59 + ["later"]}, "the split of '59' is 'later'"),
        ({"split": ["train"] * 60}, "some marked test"),
        ({"split": np.where(CLASSES, "test", "train")}, "no recording of the class '1' is marked train"),
        ({"split": np.where(SPEAKERS == 0, "test", "train")}, "all of one class"),
        (
            {"data": DATA[[*range(59), 0]]},
            r"'0' \(speaker 0\) and '59' \(speaker 19\) are the same recording",
        ),
        ({"label": SPEAKERS == 7}, r"the class 'True' has only one speaker \(7\)"),
        ({"label": ["well"] * 60}, "every recording has the label 'well'"),
        ({"label": [*CLASSES[:59], ""]}, "'59' has no label"),
        ({"speaker": [""] * 60}, r"Add a 'speaker' column.*one_file_each=true"),
    ],
)
def test_what_would_flatter_or_cannot_work_is_refused(corpus, recipe, columns, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(corpus(**columns), recipe=recipe)


def test_a_model_that_has_heard_a_tested_recording_is_refused_whatever_its_name(corpus, samples):
    def recipe(heard):
        features = partial(lambda audio, acoustic: samples(audio), acoustic=Model(trained_on=(heard.digest,)))
        return lambda part: chain(part, features=features, learner=svm)

    with pytest.raises(ValueError, match="trained on 1 of the recordings to be tested, such as '50'"):
        cross_validate(corpus(split=PARTS), recipe=recipe(Audio(DATA[50], 100)))
    assert cross_validate(corpus(split=PARTS), recipe=recipe(Audio(DATA[5], 100))).metrics["uar"] == 1


def test_a_model_under_test_sees_no_column_of_the_manifest(corpus, recipe):
    class Peeking(type(recipe(corpus()))):
        def scores_and_unlikeness(self, part):
            assert not any(item.columns for item in part.items)
            return super().scores_and_unlikeness(part)

    assert cross_validate(corpus(), recipe=lambda part: Peeking(**vars(recipe(part)))).metrics["uar"] > 0.9


def test_recipes_and_groups_are_compared_on_the_same_folds(corpus, recipe, samples):
    recipes = check_node(compare_recipes, corpus(), recipes={"plain": recipe})
    metrics = cross_validate(corpus(), recipe=recipe).metrics
    assert list(recipes.rows()) == [("plain", metrics["uar"], *metrics["uar_interval"])]
    groups = check_node(compare_groups, corpus(), features=samples, learner=svm)
    assert groups["group"].tolist() == ["g0", "g1"] and groups["low"][0] > 0.8 > groups["high"][1]


def test_another_column_can_be_the_label_and_files_can_stand_for_speakers(sounds):
    found = check_node(
        labelled, sounds(DATA[:2], diagnosis="ab", age="12"), label="Diagnosis", one_file_each=True
    )
    assert found.items[1].columns == {"label": "b", "speaker": "1", "age": "2"}
    with pytest.raises(ValueError, match=r"no 'label' column \(their columns: diagnosis\).*label=.NAME"):
        labelled(sounds(DATA[:2], diagnosis="ab"))


def test_columns_of_the_users_naming_get_one_spelling_for_each_class_and_person(sounds):
    sheet = sounds(DATA[:4], diagnosis=["Ill", "ill ", "Ill", "well"], patient=["Ann", "ann", "Ann", "Bob"])
    found = labelled(sheet, label="Diagnosis", speaker="Patient")
    assert [item.columns for item in found.items[1::2]] == [
        {"label": "Ill", "speaker": "Ann", "patient": "Ann"},
        {"label": "well", "speaker": "Bob", "patient": "Bob"},
    ]
    with pytest.raises(ValueError, match=r"their columns: patient, label.*speaker=NAME"):
        labelled(sheet, label="diagnosis")
    with pytest.raises(ValueError, match="no column 'patients'"):
        labelled(sheet, label="diagnosis", speaker="patients", one_file_each=True)


def test_names_and_notes_are_not_tried_as_confounds(corpus, recipe):
    sheet = corpus(
        name=[f"n{n}" for n in range(60)], notes=["coughs", *[""] * 59], room=np.where(CLASSES, "a", "b")
    )
    assert cross_validate(sheet, recipe=recipe).metrics["alone"] == {"room": 1, "duration": 0.5}


def test_silence_is_passed_on_but_flagged():
    check_node(audible, Audio(DATA[0], 100))
    with pytest.warns(Doubt, match="is silent"):
        assert audible(Audio(np.zeros(50), 100)).duration == 0.5


def test_prediction_names_the_class_and_doubts_what_it_should(corpus, recipe):
    model = check_node(chain, corpus(), **recipe.keywords)
    table = check_node(predict, Audio(DATA[3] + 0.01, 100), model)
    assert list(table.columns) == ["predicted", "score_0", "score_1"] and table["predicted"] == ["1"]
    assert check_node(importance, model, count=3)["feature"][0] == "g0.f4"
    with pytest.warns(Doubt, match="unlike the training (recordings: 100%|speakers)"):
        predict(Audio(DATA[3] + 99, 100), model)
    with pytest.warns(Doubt, match="trained on this very recording"):
        predict(Audio(DATA[3], 100), model)
    for audio, message in (Audio(np.zeros(12), 100), "is silent"), (Audio(DATA[0], 1000), "lasts 0.012 s"):
        with pytest.raises(ValueError, match=message):
            predict(audio, model)
    with pytest.raises(ValueError, match="expected 12 features but found 13"):
        predict(Audio(np.arange(13), 100), model)
    with pytest.raises(ValueError, match="does not label whole recordings"):
        predict(Audio(DATA[0], 100), Model())


def test_a_patient_with_twenty_takes_counts_once(sounds, recipe):
    model = recipe(sounds(DATA, label=CLASSES))
    rows = np.r_[np.arange(0, 60, 3), [0] * 19]
    labels = np.where(rows == 0, 1, CLASSES[rows])  # so the first patient is always mistaken
    takes = DATA[rows] + np.random.default_rng(0).normal(size=(39, 12)) / 100
    once, often = (
        cross_validate(sounds(takes[:n], label=labels[:n], speaker=rows[:n]), model, recipe=None).metrics
        for n in (20, 39)
    )
    assert often["uar"] == pytest.approx((1 + 10 / 11) / 2) and often["recordings"] == 39
    for name in (
        "uar",
        "uar_interval",
        "accuracy",
        "sensitivity",
        "sensitivity_interval",
        "speakers_by_class",
    ):
        assert often[name] == pytest.approx(once[name]), name


def test_a_number_is_evaluated_as_scipy_would_and_beside_its_confounds(sounds, recipe):
    grades = np.round(DATA[:, 0] + DATA[:, 4], 1)
    sheet = labelled(sounds(DATA, grade=grades, twice=2 * grades, speaker=range(60)), score="Grade")
    result = cross_validate(sheet, recipe=recipe)
    metrics, table = result.metrics, result.predictions
    assert table["label"].tolist() == grades.tolist() and result.confusion is result.roc is None
    assert metrics["mae"] == pytest.approx(mean_absolute_error(grades, table["predicted"]))
    assert metrics["spearman"] == pytest.approx(stats.spearmanr(grades, table["predicted"]).statistic)
    assert metrics["chance"] == pytest.approx(np.abs(grades - np.median(grades)).mean())
    assert metrics["mae_interval"][0] < metrics["mae"] < metrics["mae_interval"][1] < metrics["chance"] / 2
    assert result.confounds["suspect"].tolist() == [True, False] and result.confounds["column"][0] == "twice"
    assert next(result.importance.rows())[::3] == ("g0.f4", "high grade")
    assert list(compare_recipes(sheet, recipes={"a": recipe})["mae"]) == [metrics["mae"]]
    split = labelled(sounds(DATA, grade=grades, speaker=SPEAKERS, split=PARTS), score="grade")
    assert cross_validate(split, recipe=recipe).metrics["development_mae"] < 0.5


DAYS = np.random.default_rng(0).permutation(20)[SPEAKERS]


@pytest.mark.parametrize(
    "written",
    [
        lambda ill, day: f"{day + 1}/{day % 12 + 1}/{2019 + 4 * ill}",
        lambda ill, day: f"{day + 1} {('March', 'April')[ill]} 2020",
        lambda ill, day: f"{date(2021, 1, 4) + timedelta(7 * day + ill):%m/%d/%y}",  # only the weekday tells
        lambda ill, day: f"2020-05-{day + 1:02}T{9 + 6 * ill:02}:{day:02}:00",
        lambda ill, day: f"2020{(3, 6, 9, 12)[ill + day % 2 * 2]:02}{day + 1:02}",  # in turns, by months
    ],
)
def test_dates_that_give_the_label_away_are_reported(corpus, recipe, written):
    days = DAYS.tolist()
    sheet = corpus(seen=map(written, CLASSES.tolist(), days), born=map(written, (DAYS // 10).tolist(), days))
    alone = cross_validate(sheet, recipe=recipe).metrics["alone"]
    assert alone["seen"] >= 0.9 and alone["born"] < 0.75


def test_a_patient_gets_one_decision_from_the_mean_of_all_takes(corpus, recipe):
    takes = cross_validate(corpus(), recipe=recipe).predictions
    patients = cross_validate(corpus(), recipe=recipe, per=["speaker"])
    assert patients.predictions["id"].tolist() == list(map(str, range(20)))
    np.testing.assert_allclose(patients.predictions["score_1"], takes["score_1"].reshape(20, 3).mean(axis=1))
    assert (patients.metrics["decisions"], patients.metrics["recordings"]) == (20, 60)
    visits = corpus(speaker=SPEAKERS // 2, visit=SPEAKERS % 2)
    assert cross_validate(visits, recipe=recipe, per=["visit"]).metrics["decisions"] == 20
    with pytest.raises(ValueError, match=r"'0' is labelled both 0 and 1.*per=visit"):
        cross_validate(visits, recipe=recipe, per=["speaker"])


@pytest.mark.parametrize("aim", ["sensitivity", "specificity"])
def test_a_threshold_is_chosen_without_the_tested_speakers_and_reaches_its_aim(sounds, recipe, aim):
    classes = np.arange(300) % 2
    data = np.random.default_rng(0).normal(size=(300, 12)) + np.outer(classes, np.arange(12) == 4)
    parts = np.where(np.arange(300) < 150, "train", "test")

    def metrics(data):
        sheet = sounds(data, label=np.array(["ill", "well"])[classes], speaker=range(300), split=parts)
        return cross_validate(sheet, recipe=recipe, **{aim: 0.9}).metrics

    found = metrics(data)
    assert found["positive"] == "ill" and found[aim] == pytest.approx(0.9, abs=0.07) and found["uar"] < 0.75
    assert metrics(np.r_[data[:150], -data[150:]])["threshold"] == found["threshold"]


def test_a_saved_model_is_scored_as_it_is_on_some_of_its_classes(sounds, corpus, recipe):
    names = np.array(["b", "c", "a"])
    model = recipe(sounds(np.r_[DATA + 0.01, DATA[:9] + 9], label=names[np.r_[CLASSES, [2] * 9]]))
    sheet = corpus(label=np.char.upper(names[CLASSES]), room=CLASSES, split=["test"] * 60)
    result = cross_validate(sheet, model, recipe=None, positive="C")
    assert result.metrics["auc"] == result.metrics["alone"]["room"] == 1 and result.metrics["chance"] == 0.5
    assert result.confusion["b"].tolist() == [0, 30, 0]
    for wrong, options, message in [
        (corpus(), {}, "no class '0', only: a, b, c"),
        (labelled(corpus(age=SPEAKERS), score="age"), {}, "predicts classes"),
        (corpus(DATA + 0.01, label=names[CLASSES]), {}, "the model was trained on 60 of"),
        (sheet, {"positive": "a"}, "to detect 'a', test some"),
        (sheet, {"sensitivity": 0.9}, "positive=, as one of: a, b, c"),
        (sheet, {"sensitivity": 0.9, "threshold": 0}, "Give one"),
    ]:
        with pytest.raises(ValueError, match=message):
            cross_validate(wrong, model, recipe=None, **options)


def test_predictions_are_pooled_by_visit_and_decided_at_a_threshold():
    tables = [
        Table({"predicted": ["?"], "score_ill": [p], "score_well": [1 - p]}) for p in (0.1, 0.5, 0.9, 0.2)
    ]
    takes = Corpus.of(tables, speaker=list("aaab"), visit=list("1121"))
    assert decide(takes) is takes
    visits = check_node(decide, takes, per=["visit"])
    assert visits.ids == ["a, 1", "a, 2", "b, 1"]
    assert visits.items[0].columns == {"speaker": "a", "visit": "1"}
    assert [next(table.rows())[:2] for table in visits] == [("well", 0.3), ("ill", 0.9), ("well", 0.2)]
    lowered = decide(takes, positive="Ill", threshold=0.2)
    assert [table["predicted"][0] for table in lowered] == ["well", "ill", "ill", "ill"]
    (mean,) = decide(
        Corpus.of([Table({"predicted": [n]}) for n in (1.0, 4.0)], speaker="xx"), per=["speaker"]
    )
    assert mean["predicted"] == [2.5]
    with pytest.raises(ValueError, match="give a threshold from 0 to 1"):
        decide(takes, positive="ill", threshold=17).load()


def test_the_visits_of_two_patients_never_meet_whatever_their_column_is_called():
    numbers = [Table({"predicted": [n]}) for n in (1.0, 3.0, 9.0)]
    takes = Corpus.of(numbers, patient=["Ann", "ann", "Bob"], visit=["pre", "Pre", "pre"])
    with pytest.raises(ValueError, match="speaker=NAME"):
        decide(takes, per=["visit"])
    for per in "visit", "patient", "speaker":
        assert [each["predicted"][0] for each in decide(takes, per=[per], speaker="Patient")] == [2, 9]


def test_the_speakers_column_serves_per_under_its_own_name_and_is_no_confound(sounds, recipe):
    sheet = labelled(sounds(DATA, label=CLASSES, patient=SPEAKERS), speaker="patient")
    result = cross_validate(sheet, recipe=recipe, per=["Patient"])
    assert result.predictions["id"].tolist() == list(map(str, range(20)))
    assert list(result.metrics["alone"]) == ["duration"]


def test_numbers_that_stand_for_microphones_are_a_confound_in_any_order(corpus, recipe):
    assert cross_validate(corpus(microphone=SPEAKERS % 4), recipe=recipe).metrics["alone"]["microphone"] == 1


def test_matched_partners_stay_in_one_fold_so_that_age_alone_scores_chance(sounds, recipe):
    sheet = sounds(DATA, label=np.arange(60) % 2, speaker=range(60), age=np.arange(60) // 2)
    result = cross_validate(labelled(sheet, match=["age"]), recipe=recipe)
    assert np.all(result.predictions["fold"][::2] == result.predictions["fold"][1::2])
    assert result.metrics["alone"] == {"age": 0.5, "duration": 0.5}


def test_too_few_speakers_for_a_threshold_are_told_so(corpus, recipe):
    with pytest.raises(ValueError, match=r"too few speakers to choose a threshold.*the class '1'"):
        cross_validate(corpus(label=(SPEAKERS < 2) * 1), recipe=recipe, sensitivity=0.9)


def test_a_saved_model_of_another_number_is_flagged_and_its_speakers_are_not_called_unseen(corpus, recipe):
    model = recipe(labelled(corpus(DATA + 0.01, age=SPEAKERS, speaker=SPEAKERS + 50), score="age"))
    with pytest.warns(Doubt, match="predicts 'age', and is being tested against 'grade'"):
        result = cross_validate(labelled(corpus(grade=CLASSES), score="grade"), model, recipe=None)
    assert "20 speakers, taken to be new" in result.summary["note"][0]


@pytest.mark.parametrize("rate", [100, 50])
def test_each_rounds_model_knows_the_recordings_as_its_recipe_changed_them(corpus, recipe, rate):
    def changed(examples):
        return examples if rate == 100 else examples.map(lambda audio: Audio(audio.samples, rate))

    validation = CrossValidation.plan(corpus(), None, folds=2, seed=0)
    *_, models = validation.run(lambda examples: recipe(changed(examples)))
    for model, planned in zip(models, validation.rounds, strict=True):
        heard = changed(corpus().take(np.flatnonzero(planned.trained)))
        assert (model.trained_on, model.lowest_rate) == (tuple(audio.digest for audio in heard), rate)
