import json

import numpy as np
import pytest
import torch
import transformers
from voxgraph_transformers.embedding import WINDOW_FRAMES, embed, mean_and_sd, windows
from voxgraph_transformers.networks import levelled
from voxgraph_transformers.phone_scorer import fit_phone_scorer

import voxgraph
from voxgraph import Audio, Clock, Corpus, Frames, Scorer, Segments
from voxgraph.testing import check_node, noise, vowel
from voxgraph_nodes.api import align


def test_thirty_seconds_give_the_layers_of_whispers_own_encoder(tiny, readings):
    sound = np.resize(readings[0].samples, 480_000)
    front_end = transformers.AutoFeatureExtractor.from_pretrained(tiny.folder())
    bands = front_end(levelled(sound), sampling_rate=16000, return_tensors="pt").input_features
    with torch.no_grad():
        made = transformers.AutoModel.from_pretrained(tiny.folder()).encoder(bands, output_hidden_states=True)
    frames = embed(Audio(sound, 16000), encoder=tiny, layers=[1, -3])
    np.testing.assert_allclose(frames.data, np.hstack([made.hidden_states[n][0] for n in (1, 2)]), atol=1e-3)
    assert (frames.columns[0], frames.columns[-1]) == ("layer1.0", "layer2.383")


def test_a_click_late_in_a_long_recording_is_at_its_time(tiny):
    hiss = noise(33, rate=22050, level=0.01).samples
    click = np.arange(len(hiss)) == round(31.5 * 22050)
    plain, clicked = (embed(Audio(sound, 22050), encoder=tiny, layers=[1]) for sound in (hiss, hiss + click))
    changes = np.linalg.norm(clicked.data - plain.data, axis=1)
    assert clicked.times[changes.argmax()] == pytest.approx(31.5, abs=0.021)


@pytest.mark.parametrize("count", [1, 1500, 1501, 2800, 2801, 10_000])
def test_windows_keep_each_frame_once(count):
    kept = [np.arange(start, start + WINDOW_FRAMES)[own] for start, own in windows(count)]
    assert np.concatenate(kept).tolist() == list(range(count))


def test_the_gain_makes_no_difference(tiny, readings):
    loud, quiet = (
        embed(Audio(readings[0].samples[:16000] * gain, 16000), encoder=tiny) for gain in (1, 1e-3)
    )
    np.testing.assert_allclose(loud.data, quiet.data, atol=1e-3)


def test_the_nodes_keep_the_rules(tiny):
    check_node(embed, vowel(seconds=0.2), encoder=tiny)
    measures = check_node(mean_and_sd, Frames(np.array([[1.0], [5.0]]), Clock(100, 1, 1, 0.02), ("x",)))
    assert (measures["x.mean"], measures["x.sd"]) == (3, 2)
    with pytest.raises(ValueError, match="there is no layer 5"):
        embed(vowel(), encoder=tiny, layers=[5])


def voices(numbers):
    """Clear and breathy vowels in turn, each at a pitch of its own."""
    sounds = [
        Audio(
            vowel(100 + n * 29 % 50, seconds=0.5).samples
            + noise(0.5, seed=n, level=0.002 + n % 2 / 8).samples,
            16000,
        )
        for n in numbers
    ]
    return Corpus.of(
        sounds, label=[("clear", "rough")[n % 2] for n in numbers], speaker=list(map(str, numbers))
    )


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_a_saved_condition_model_records_its_encoder_and_labels_new_voices(tiny):
    voxgraph.run("condition-pretrained", audio=voices(range(8)), encoder=tiny.name, jobs=1, out="out")
    header = json.dumps(json.loads(np.load("out/model.npz")["header"].tobytes()))
    assert f'"name": "{tiny.name}", "revision": "{tiny.revision}"' in header
    tables = voxgraph.run("predict", model="out/model.npz", audio=voices(range(8, 12)), jobs=1)["predictions"]
    assert [table["predicted"][0] for table in tables] == ["clear", "rough"] * 2


def test_a_scorer_of_the_encoder_alone_aligns_another_speaker(tiny, readings, first_words):
    options = {"trained.share": 1, "encoder": tiny.name}
    voxgraph.run("train-pretrained", options, audio=Corpus.of(readings[1:]), jobs=1, out="out")
    found = align(
        readings[0], model=voxgraph.load("out/model.npz", Scorer), least_confidence=0, verbatim=True
    )
    starts = [start for start, _, word in first_words if word]
    assert np.median(np.abs(found.words["start"] - starts)) < 0.03


def test_the_learner_keeps_the_rules_and_leaves_the_random_state_alone(tiny):
    said = Segments.of([(0.05, 0.15, "AA")], 0.2)
    features = voxgraph.stage("embed", encoder=tiny)
    example = voxgraph.stage("phone_example", phones=said, features=features)(vowel(seconds=0.2))
    state = torch.get_rng_state()
    check_node(fit_phone_scorer, Corpus.of([example]))
    assert torch.equal(state, torch.get_rng_state())
