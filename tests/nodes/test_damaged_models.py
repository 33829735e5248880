"""A saved model with an edited array or header is refused, and so are scores that are not finite."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Corpus, Doubt, Examples, FrameScorer, Measures, Model, Segments
from voxgraph.testing import noise, vowel
from voxgraph_nodes.api import Classifier
from voxgraph_nodes.frame_classifiers.labelling import classify, smooth
from voxgraph_nodes.frame_classifiers.leave_out import leave_out
from voxgraph_nodes.recording_classifiers.evaluation import cross_validate
from voxgraph_nodes.recording_classifiers.fusion import Vote
from voxgraph_nodes.recording_classifiers.prediction import predict
from voxgraph_nodes.recording_classifiers.scaling import standardise

STORED = Path(__file__).parents[1] / "stored/format-1"
CEPSTRA = {"use": "parts/cepstra.yaml"}
SOUNDS = [vowel(100 + 9 * n, (700 - 50 * n, 1200 + 90 * n), 0.3) for n in range(6)] + [noise(0.3), noise(0.4)]
RECORDINGS = Corpus.of(SOUNDS, label=list("aabbccdd"), speaker=list("12345678"), age=list("12345678"))
PHONES = Examples.of(
    (sound, Segments.of([(0, 0.3, label)], 0.3)) for sound, label in zip(SOUNDS[1::2], ["aa", "iy", "m", "s"])
)
RECIPES = {
    "words": {"steps": [{"use": "audio_words", "words": 6, "nearest": 2}], "learner": "logistic"},
    "statistics": {
        "steps": [
            {"use": "word_statistics", "words": 2},
            {"use": "select_features", "count": 9},
            "standardise",
        ],
        "learner": {"use": "calibrate", "learner": "ridge", "folds": 2},
    },
    "number": {
        "steps": [{"use": "word_statistics", "words": 2}, "standardise"],
        "learner": {"use": "calibrate", "learner": "ridge", "folds": 2},
    },
    "vote": {
        "steps": [{"use": "word_statistics", "words": 2}, "standardise"],
        "learner": {"use": "fuse", "learners": ["svm", "ridge"], "by": "vote"},
    },
}
pytestmark = pytest.mark.filterwarnings("ignore:unlike the training")
KINDS = ["knn", "gaussian", "frame_svm", "tandem", *RECIPES, "stored knn", "stored condition"]
# These arrays may have any length, which only the features that come in or the next step can contradict.
FOUND_IN_USE = {"weights": ("shorter", "longer"), "chosen": ("shorter", "longer"), "columns": ("too high",)}


@pytest.fixture(scope="module", params=KINDS)
def saved(request, tmp_path_factory):
    """The members of a model's file."""
    kind, path = request.param, tmp_path_factory.mktemp("model") / "model.npz"
    if kind.startswith("stored"):
        path = STORED / f"{kind.split()[1]}.npz"
    elif kind in RECIPES:
        examples = voxgraph.stage("labelled", score="age")(RECORDINGS) if kind == "number" else RECORDINGS
        voxgraph.save(voxgraph.stage("chain", features=CEPSTRA, **RECIPES[kind])(examples), path)
    else:
        voxgraph.save(voxgraph.stage(kind, features=CEPSTRA)(PHONES), path)
    answer(voxgraph.load(path, Model))
    return dict(np.load(path))


def answer(model):
    return (predict if isinstance(model, Classifier) else classify)(vowel(seconds=0.3), model)


def opened(members, folder):
    np.savez(folder / "edited.npz", **members)
    return voxgraph.load(folder / "edited.npz", Model)


def with_last(array, value):
    edited = array.astype(np.result_type(array, value))
    edited.flat[-1] = value
    return edited


def array_edits(field, array):
    yield "longer", np.concatenate([array, array[:1] if len(array) else [0]])
    yield "another rank", array[None]
    yield "text", array.astype(str)
    if not array.size:
        return
    yield "shorter", array[:-1]
    yield "emptied", array[:0]
    yield "NaN", with_last(array, np.nan)
    yield "minus infinity", with_last(array, -np.inf)
    yield "infinity", with_last(array, np.inf)
    if array.ndim > 1 and array.shape[-1] > 1:
        yield "narrower", array[..., :1]
    if array.dtype.kind == "i":
        yield "negative", with_last(array, -1)
        yield "too high", with_last(array, 1_000_000)
        yield "fractional", with_last(array, 0.5)
    if field in ("spread", "whiteners"):
        yield "zero", with_last(array, 0)


def test_every_edit_of_every_array_is_refused_with_its_cause(saved, tmp_path):
    for name in saved.keys() - {"header"}:
        field = name.rpartition(".")[2]
        for how, edited in array_edits(field, saved[name]):
            members = saved | {name: edited}
            in_use = how in FOUND_IN_USE.get(field, ())
            if in_use or (field == "words" and how in ("shorter", "longer")):
                with pytest.raises(ValueError, match=r"the model's|feature"):
                    answer(opened(members, tmp_path))
            else:
                with pytest.raises(ValueError, match=r"edited\.npz.*the model"):
                    opened(members, tmp_path)


def models_in(tree):
    """The fields of each model in a header."""
    if isinstance(tree, dict) and "labels" in tree.get("fields", ()):
        yield tree["fields"]
    for part in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from models_in(part)


def header_edits(fields):
    for name in {"labels", "names", "columns", "members", "experts"} & fields.keys():
        if members := fields[name].get("tuple"):
            yield name, {"tuple": []}
            if name != "members":  # a vote is sound with any number of them
                yield name, {"tuple": members[1:]}
                yield name, {"tuple": [*members, members[0]]}
    for name in {"k", "nearest", "limit", "tolerance", "cost", "loss"} & fields.keys():
        yield from ((name, wrong) for wrong in (-1, np.nan, np.inf, None, "3"))
    for name in {"k", "nearest"} & fields.keys():
        yield from ((name, wrong) for wrong in (0, 1.5, 1_000_000))


def test_every_edit_of_a_header_is_refused(saved, tmp_path):
    header = json.loads(saved["header"].item())
    models = list(models_in(header))
    assert models
    for fields in models:
        for name, wrong in list(header_edits(fields)):
            right, fields[name] = fields[name], wrong
            with pytest.raises(ValueError, match=r"the model|feature"):
                answer(opened(saved | {"header": np.array(json.dumps(header).encode())}, tmp_path))
            fields[name] = right


def test_constant_and_missing_features_are_no_damage(tmp_path):
    rows = [[0, 7, np.nan, 1], [2, 7, np.nan, np.nan]]
    examples = Corpus.of(
        Measures(("varied", "constant", "never", "sometimes"), np.array(row)) for row in rows
    )
    voxgraph.save(standardise(examples), tmp_path / "model.npz")
    scaled = voxgraph.load(tmp_path / "model.npz", Model).apply(examples)
    assert [row.values.tolist() for row in scaled] == [[-1, 0, 0, 0, 0], [1, 0, 0, 0, 1]]


@pytest.mark.parametrize(("trained", "tested"), [([1, 2], np.nan), ([3, 3], 3)])
def test_an_answer_that_rests_on_no_measure_is_flagged(trained, tested):
    examples = Corpus.of(Measures(("x",), np.array([value])) for value in [*trained, tested])
    with pytest.warns(Doubt, match="means nothing"):
        standardise(examples.take([0, 1])).apply(examples.take([2]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Stubborn(Classifier):
    given: list

    def scores(self, corpus):
        return corpus.holding([np.array(self.given)] * len(corpus))


@pytest.mark.parametrize("given", [[np.nan, 0], [0, np.inf], [-np.inf, 0], [1], [1, 2, 3], [[1, 2]]])
def test_a_strangers_classifier_must_give_a_finite_score_for_each_label(given):
    model = Stubborn(labels=("a", "b"), given=given)
    for whole in (model, Vote(labels=model.labels, members=(model,))):
        with pytest.raises(ValueError, match=r"Stubborn.*one finite number"):
            predict(vowel(), whole)
    with pytest.raises(ValueError, match="one finite number"):
        cross_validate(RECORDINGS.take(range(4)), recipe=lambda _: model, folds=2)


@dataclass(frozen=True, eq=False, kw_only=True)
class StubbornScorer(FrameScorer):
    given: list

    def score_rows(self, data):
        return np.tile(self.given, (len(data), 1))


def scorer(given):
    return StubbornScorer(labels=("aa", "s"), features=voxgraph.stage("parts/cepstra.yaml"), given=given)


@pytest.mark.parametrize("given", [[np.nan, 0], [0, np.nan], [0, np.inf], [-np.inf, -np.inf]])
def test_a_strangers_scorer_must_give_each_frame_a_finite_best_score(given):
    model = scorer(given)
    with pytest.raises(ValueError, match=r"frame 0 .* finite"):
        classify(vowel(), model)
    with pytest.raises(ValueError, match=r"frame 0 .* finite"):
        smooth(model.score(vowel()))
    with pytest.raises(ValueError, match=r"frame 0 .* finite"):
        leave_out(replace(PHONES, labels=np.array(["aa", "aa", "s", "s"])), learner=lambda _: model, folds=2)


def test_a_scorer_may_rule_a_class_out_with_the_logarithm_of_zero():
    assert set(classify(vowel(), scorer([-np.inf, 0])).labels) == {"s"}
