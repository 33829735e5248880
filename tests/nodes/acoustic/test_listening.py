from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

import voxgraph
from voxgraph import Audio, Corpus, Doubt, Segments, Tiers
from voxgraph.testing import check_node, noise, tone
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.bundled import DATA, english_model
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.acoustic.pronunciation.grades import pronounce
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.training.grading import fit_grader


def agreement(labels, times, reading):
    """With the demo's own labels, which another aligner made."""
    held = reading.phones.at(times)
    found = np.char.replace(labels, "AX", "AH")[held >= 0]
    return np.mean(found == np.char.replace(reading.phones.labels, "AX", "AH")[held[held >= 0]])


@pytest.mark.parametrize(("bundled", "least"), [("best", 0.6), ("network", 0.6), ("mixtures", 0.3)])
def test_posteriors_sum_to_one_and_name_the_phones(reading, bundled, least):
    scores = check_node(posteriorgram, bundled=bundled).score(reading)
    np.testing.assert_allclose(scores.data.sum(axis=1), 1, rtol=1e-4)
    assert agreement(scores.labels, scores.times, reading) > least


def test_a_saved_stage_that_names_the_network_gets_the_one_that_it_was_saved_with(reading):
    scores = posteriorgram(bundled="network").score(reading).data
    np.testing.assert_allclose(scores.mean(axis=0)[[0, 1, 40]], [0.0395, 0.0701, 0.2107], atol=1e-4)


def test_the_bundled_posteriors_are_its_networks_own(reading):
    model = english_model()
    own = model.emissions.network.scores(model.emissions.inputs(model.features(reading).data))
    np.testing.assert_allclose(posteriorgram(level="state").score(reading).data, np.exp(own), atol=1e-4)


def test_the_mixtures_are_the_120_states_of_the_study_and_silence(reading):
    scorer = posteriorgram(level="state", values="log_likelihood", bundled="mixtures")
    assert scorer.labels[:4] + scorer.labels[-2:] == ("AA_1", "AA_2", "AA_3", "AE_1", "ZH_3", "sil")
    assert scorer.model.emissions.means.shape == (121, 256, 39)
    assert len(scorer.trained_on) == 3125


def test_a_phones_likelihood_is_a_mixture_of_its_states():
    states, phones = (
        posteriorgram(level=level, values="log_likelihood").score(noise()) for level in ("state", "phone")
    )
    shares = english_model().frames[:3] / english_model().frames[:3].sum()
    np.testing.assert_allclose(phones.column("AA"), logsumexp(states.data[:, :3], 1, shares), atol=1e-3)


def test_the_bundled_data_is_small():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 20e6


def test_recognition_needs_no_transcript(demo, reading):
    phones, times = check_node(recognise, reading), np.arange(0, reading.duration, 0.01)
    assert agreement(np.array([*phones.labels, ""])[phones.at(times)], times, reading) > 0.6
    assert voxgraph.run("recognise", audio=demo / "source.flac")["phones"].labels == phones.labels


@pytest.mark.parametrize("bundled", ["network", "mixtures"])
def test_a_phone_that_was_not_said_scores_low_and_the_one_said_is_named(reading, bundled):
    model = english_model(bundled)
    tiers = align(reading, text=reading.transcript.text.replace("grass", "gram"), model=model).tiers
    marks = check_node(pronounce, reading, tiers, model)
    assert list(marks.scores["phone"]) == list(tiers["phones"].labels)
    assert ("gram", "M") in zip(marks.worst["word"], marks.worst["phone"])
    assert list(marks.worst["score"]) == sorted(marks.scores["score"])[:10]
    (heard,) = marks.words["heard"][marks.words["word"] == "gram"]
    assert not heard.endswith("M")
    assert list(marks.words["word"]) == list(tiers["words"].labels)


def test_the_pipeline_scores_the_phones_of_a_manifest_in_order(demo, reading, tmp_path):
    phones = " ".join(reading.phones.labels)
    (tmp_path / "list.csv").write_text(f"path,phones\n{demo / 'source.flac'},{phones}\n")
    voxgraph.run("pronounce", audio=tmp_path / "list.csv", out=tmp_path / "out")
    scores = voxgraph.load(tmp_path / "out" / "scores.csv", voxgraph.Table)
    assert " ".join(scores["phone"]) == phones
    assert 0.8 < scores["score"].mean() <= 1


def test_labels_of_another_recording_are_refused():
    tier = Segments.of([(0, 5, "AA")], 5)
    with pytest.raises(ValueError, match="run to 5 s, but the recording ends at 1 s"):
        pronounce(noise(1), Tiers((replace(tier, name="words"), tier)))


def test_a_grader_learns_its_listeners_dislikes(reading):
    tiers = align(reading).tiers
    disliked = np.array(tiers["phones"].labels) == "B"
    columns = {"phones": " ".join(tiers["phones"].labels), "scores": " ".join(np.where(disliked, "0", "5"))}
    model = check_node(fit_grader, Corpus.of([replace(reading, columns=columns)]), full_marks=5, steps=200)
    scores = pronounce(reading, tiers, model).scores["score"]
    assert scores[disliked].max() < 0.3 < 0.7 < scores[~disliked].min()
    with pytest.raises(ValueError, match="a mark from 0 to 2 for each phone"):
        fit_grader(Corpus.of([replace(reading, columns=columns)]))


def test_a_fluent_speaker_is_not_forgiven_a_phone_that_is_not_there(reading):
    text = reading.transcript.text.replace("grass", "moon")
    scores = voxgraph.run("pronounce", audio=reading, text=text)["scores"]
    wrong = scores["word"] == "moon"
    assert scores["score"][wrong].min() < 0.5
    assert np.mean(scores["score"][~wrong] > 0.8) > 0.95


@pytest.mark.parametrize("sound", [noise(3), noise(3, level=1e-4), tone(50, 3)], ids=["hiss", "faint", "hum"])
def test_phones_that_are_heard_in_steady_noise_are_flagged(sound):
    with pytest.warns(Doubt, match="probably not spoken"):
        recognise(sound, english_model("small-network"))


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
def test_one_word_in_a_minute_of_hiss_is_not_flagged(reading):
    samples = noise(60, level=0.01).samples.copy()
    samples[16000:24000] += reading.samples[:8000]
    assert recognise(Audio(samples, 16000)).labels
