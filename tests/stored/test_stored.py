"""Files that a release wrote must open whole in every later one, and give the answers that they gave then.

Each folder holds one format version's files, made from the demo's source reading. Never write them again.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Frames, Model

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))
READING = Path(voxgraph.__file__).parent / "cli/demo/accent.flac"


def answers(folder):
    whole = voxgraph.load(READING, Audio)
    audio = Audio(whole.samples[: 2 * whole.rate], whole.rate)
    knn, acoustic = (voxgraph.load(folder / f"{name}.npz", Model) for name in ("knn", "acoustic"))
    (predicted,) = voxgraph.run("predict", model=folder / "condition.npz", audio=audio)["predictions"]
    states = voxgraph.stage("posteriorgram", values="log_likelihood")(acoustic)
    return {
        "knn": knn.score(audio).data.mean(axis=0).tolist(),
        "acoustic": states.score(audio).data.mean(axis=0).tolist(),
        "condition": predicted["score_well"].tolist(),
    }


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_models_give_the_answers_that_they_gave(folder):
    then, now = json.loads((folder / "answers.json").read_text()), answers(folder)
    for name in ("knn", "acoustic", "condition"):
        np.testing.assert_allclose(now[name], then[name], atol=0.01, err_msg=name)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_features_open_as_numpy_reads_them(folder):
    frames = voxgraph.load(folder / "mfcc.npz", Frames)
    with np.load(folder / "mfcc.npz") as plain:
        np.testing.assert_array_equal(frames.data, plain["data"])
        np.testing.assert_array_equal(frames.times, plain["times"])
    assert (frames.data.shape, frames.columns[-1], frames.clock.duration) == ((48, 13), "c0", 0.5)


def test_saved_steps_that_name_no_model_use_the_one_that_was_bundled_then():
    folder, audio = FOLDERS[0], voxgraph.load(READING, Audio)
    then = json.loads((folder / "stage-answers.json").read_text())
    assert " ".join(voxgraph.load(folder / "recognise-stage.npz")(audio).labels) == then["recognise"]
    marks = voxgraph.load(folder / "pronounce-stage.npz")(audio)
    np.testing.assert_allclose(marks["start"], then["starts"], atol=0.001)
    np.testing.assert_allclose(marks["score"], then["scores"], atol=0.01)
