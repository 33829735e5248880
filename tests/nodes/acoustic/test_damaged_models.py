"""Every array of every saved kind is damaged in turn."""

from dataclasses import replace

import numpy as np
import pytest

import voxgraph
from voxgraph import Model
from voxgraph_nodes.acoustic.training.spelling import letter_to_sound
from voxgraph_nodes.api import Lexicon, acoustic_model, english_model


def poisoned(value):
    def damage(array):
        array = array.astype(np.float32)
        array.flat[array.size // 2] = value
        return array

    return damage


DAMAGE = {
    "nan": poisoned(np.nan),
    "infinite": poisoned(np.inf),
    "a row short": lambda array: array[:-1],
    "a column short": lambda array: array[..., :-1],
    "one row": lambda array: array[:1],
    "empty": lambda array: array[:0],
    "an axis more": lambda array: array[..., None],
    "text": lambda array: array.astype("U1"),
}


@pytest.fixture(scope="module")
def values(reading, toy_lexicon):
    lexicon, mixtures = letter_to_sound(toy_lexicon, epochs=1, width=8), english_model("mixtures")
    few = type(mixtures.emissions).join([mixtures.emissions.single(np.eye(39))] * 121)
    knn = voxgraph.run("phone-knn", {"trial.folds": 2}, phones=[reading])["model"]
    return {
        "network and grader": english_model(),
        "mixtures and lexicon": replace(
            mixtures, emissions=few.join([few.state(0).split(2)] * 121), lexicon=lexicon
        ),
        "lexicon and speller": lexicon,
        "any scorer": acoustic_model(knn),
    }


@pytest.mark.parametrize(
    "kind", ["network and grader", "mixtures and lexicon", "lexicon and speller", "any scorer"]
)
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_array_is_refused_on_loading(values, tmp_path, kind, damage):
    voxgraph.save(values[kind], tmp_path / "whole.npz")
    wanted = Lexicon if kind.startswith("lexicon") else Model
    voxgraph.load(tmp_path / "whole.npz", wanted)
    arrays = dict(np.load(tmp_path / "whole.npz"))
    for name in [name for name in arrays if name != "header" and not name.startswith("features")]:
        np.savez(tmp_path / "damaged.npz", **arrays | {name: DAMAGE[damage](arrays[name])})
        with pytest.raises(ValueError, match=r"the (model|lexicon)'s '"):
            voxgraph.load(tmp_path / "damaged.npz", wanted)


@pytest.mark.parametrize("field", ["weights", "deviations"])
def test_mixtures_of_zeros_are_refused(values, field):
    model = values["mixtures and lexicon"]
    with pytest.raises(ValueError, match=f"'{field}'"):
        replace(model, emissions=replace(model.emissions, **{field: 0 * getattr(model.emissions, field)}))
