import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import torch
from voxgraph_torch.learner import end_to_end
from voxgraph_torch.network import Network

import voxgraph
from voxgraph import Audio, Corpus, Model
from voxgraph.testing import check_node, noise, vowel


def voices(count, first=0):
    """Clear and breathy vowels in turn, each at a pitch of its own."""
    sounds = [
        Audio(
            vowel(100 + n * 29 % 50, seconds=0.5).samples
            + noise(0.5, seed=n, level=0.002 + n % 2 / 8).samples,
            16000,
        )
        for n in range(first, first + count)
    ]
    return Corpus.of(sounds, label=["clear", "rough"] * (count // 2), speaker=list(map(str, range(count))))


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXGRAPH_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def model():
    return end_to_end(voices(16), epochs=30, device="cpu")


def test_the_network_has_eight_convolutions_and_two_recurrent_layers():
    network = Network(2)
    assert sum(isinstance(layer, torch.nn.Conv1d) for layer in network.modules()) == 8
    assert isinstance(network.recurrent, torch.nn.LSTM) and network.recurrent.num_layers == 2


def test_brief_training_separates_new_voices(model):
    scores = np.array(list(model.scores(voices(6, first=8))))
    assert scores.argmax(axis=1).tolist() == [0, 1] * 3
    np.testing.assert_allclose(scores.sum(axis=1), 1, rtol=1e-5)


def test_a_saved_model_predicts_the_same_at_any_length_and_rate(model, tmp_path):
    voxgraph.save(model, tmp_path / "model.npz")
    soundfile.write(tmp_path / "new.wav", vowel(133, seconds=4, rate=44100).samples, 44100, subtype="FLOAT")
    (table,) = voxgraph.run("predict", model=tmp_path / "model.npz", audio=tmp_path / "new.wav")[
        "predictions"
    ]
    (expected,) = model.scores(Corpus.of([vowel(133, seconds=4, rate=44100)]))
    assert table["predicted"].tolist() == ["clear"]
    np.testing.assert_allclose(table["score_clear"], expected[0], rtol=1e-5)


def test_every_edit_of_a_saved_array_is_refused(model, tmp_path):
    voxgraph.save(model, tmp_path / "model.npz")
    saved = dict(np.load(tmp_path / "model.npz"))
    for name in saved.keys() - {"header"}:
        array = np.atleast_1d(saved[name])
        edits = [saved[name] + np.nan, saved[name] + np.inf, array[:-1], array.repeat(2, 0), array[None]]
        if name.endswith("running_var"):
            edits.append(-1 - array)
        for edited in edits:
            np.savez(tmp_path / "edited.npz", **saved | {name: edited})
            with pytest.raises(ValueError, match=f"the model's '{name.removeprefix('parameters.')}'"):
                voxgraph.load(tmp_path / "edited.npz", Model)


def test_other_labels_or_layers_are_refused(model):
    with pytest.raises(ValueError, match=r"'output\.weight' has the shape"):
        replace(model, labels=("clear", "rough", "other"))
    with pytest.raises(ValueError, match="differ at 'extra'"):
        replace(model, parameters=model.parameters | {"extra": np.zeros(1)})


def test_it_evaluates_and_fuses_like_any_learner():
    recipe = "{use: fuse, by: vote, learners: [condition-words, {use: end-to-end, epochs: 1}, condition]}"
    result = voxgraph.run("evaluate", audio=voices(8), recipe=recipe, folds=2)
    assert result["metrics"]["uar"] == 1
    votes = np.round(3 * result["predictions"]["score_rough"], 3)
    assert {1, 2} & set(votes), "an untrained network outvoted, but counted"


def test_the_node_keeps_the_rules_and_leaves_the_random_state_alone():
    state = torch.get_rng_state()
    check_node(end_to_end, voices(2), epochs=1, device="cpu")
    assert torch.equal(state, torch.get_rng_state())


def test_options_out_of_range_are_refused():
    with pytest.raises(voxgraph.PipelineError, match="epochs is from 1"):
        voxgraph.stage("end_to_end", epochs=0)


def test_checking_the_recipe_does_not_import_torch():
    code = "import sys, voxgraph; voxgraph.stage('end-to-end'); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_number_is_learnt_on_its_own_scale():
    graded = Corpus.of(voices(16), grade=["40", "60"] * 8, speaker=list(map(str, range(16))))
    model = end_to_end(voxgraph.stage("labelled", score="grade")(graded), epochs=30, device="cpu")
    np.testing.assert_allclose(np.ravel(list(model.scores(voices(4, first=8)))), [40, 60] * 2, atol=5)
