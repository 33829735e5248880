from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score

from voxgraph import Audio, Corpus, Doubt, Model
from voxgraph.testing import check_node
from voxgraph_nodes.recording_classifiers.chaining import chain
from voxgraph_nodes.recording_classifiers.comparison import compare_groups, compare_recipes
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
        def scores(self, part):
            assert not any(item.columns for item in part.items)
            return super().scores(part)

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
    with pytest.raises(ValueError, match=r"no 'label' column \(their columns: diagnosis\).*label=NAME"):
        labelled(sounds(DATA[:2], diagnosis="ab"))


def test_columns_of_the_users_naming_get_one_spelling_for_each_class_and_person(sounds):
    sheet = sounds(DATA[:4], diagnosis=["Ill", "ill ", "Ill", "well"], patient=["Ann", "ann", "Ann", "Bob"])
    found = labelled(sheet, label="Diagnosis", speaker="Patient")
    assert [item.columns for item in found.items[1::2]] == [
        {"label": "Ill", "speaker": "Ann"},
        {"label": "well", "speaker": "Bob"},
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
    with pytest.warns(Doubt, match="unlike the training recordings: 100%"):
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
