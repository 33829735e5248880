from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Corpus, Recording, Segments, Transcript
from voxgraph.testing import check_node, noise, silence
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.neural import training
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.speech_mean import subtract_speech_mean
from voxgraph_nodes.acoustic.training import bootstrap
from voxgraph_nodes.acoustic.training.adaptation import adapt
from voxgraph_nodes.acoustic.training.bootstrap import flat_start, realign
from voxgraph_nodes.acoustic.training.examples import phone_example
from voxgraph_nodes.acoustic.training.mixtures import fit_mixtures
from voxgraph_nodes.acoustic.training.networks import fit_network

CEPSTRA, BANDS = voxgraph.stage("parts/hmm-cepstra.yaml"), voxgraph.stage("parts/bands.yaml")
QUICK = {"first.model.rounds": 2, "first.words.width": 8}


def unlabelled(speech):
    return speech.holding(replace(recording, phones=None) for recording in speech)


def examples(speech, features):
    return speech.holding(phone_example(recording, features=features) for recording in speech)


def accuracy(model, recording):
    scores = posteriorgram(model).score(recording)
    return np.mean(
        scores.labels == np.array([*recording.phones.labels, "sil"])[recording.phones.at(scores.times)]
    )


@pytest.fixture(scope="module")
def models(toy_speech, toy_lexicon):
    return {
        "mixtures": fit_mixtures(examples(toy_speech, CEPSTRA), toy_lexicon, gaussians=2),
        "network": fit_network(examples(toy_speech, BANDS), toy_lexicon, width=24, epochs=15, augment=False),
    }


@pytest.mark.parametrize(
    ("pipeline", "options"),
    [("train-acoustic", {"gaussians": 4}), ("train-network", {"model.width": 24, "model.epochs": 15})],
)
def test_a_flat_start_finds_the_phones_of_a_new_language(
    toy_speech, toy_lexicon, toy_speaker, tmp_path, pipeline, options
):
    voxgraph.run(pipeline, audio=unlabelled(toy_speech), lexicon=toy_lexicon, out=tmp_path, **QUICK | options)
    model = voxgraph.load(tmp_path / "model.npz", AcousticModel)
    assert model.labels == ("@", "a:", "i", "s", "ʊ", "sil")
    assert model.trained_on == tuple(recording.digest for recording in toy_speech)
    for unseen in map(toy_speaker, (100, 101)):
        found = align(unseen, model=model).phones
        assert found.labels == unseen.phones.labels
        assert np.abs(found.starts - unseen.phones.starts).max() < 0.02


def test_an_interrupted_training_resumes(toy_speech, toy_lexicon, monkeypatch):
    rounds, descend = [], training.descend

    def interrupted_once(*given):
        rounds.append(given)
        if len(rounds) == 3:
            raise KeyboardInterrupt
        return descend(*given)

    monkeypatch.setattr(training, "descend", interrupted_once)
    options = QUICK | {"model.epochs": 3, "model.width": 8, "first.model.rounds": 0, "first.start.passes": 1}
    train = partial(voxgraph.run, "train-network", audio=toy_speech, lexicon=toy_lexicon, jobs=1, **options)
    with pytest.raises(KeyboardInterrupt):
        train()
    train()
    assert len(rounds) == 4


@pytest.mark.parametrize("kind", ["mixtures", "network"])
def test_a_model_of_labelled_phones_recognises_new_speech(models, toy_speaker, kind):
    unseen = toy_speaker(100)
    assert recognise(unseen, models[kind]).labels == unseen.phones.labels


@pytest.mark.parametrize("kind", ["mixtures", "network"])
def test_adaptation_helps_with_another_voice(models, toy_speaker, kind):
    speech, unseen = Corpus.of([toy_speaker(seed, 1.25) for seed in range(8)]), toy_speaker(100, 1.25)
    adapted = adapt(speech, models[kind], strength=4)
    assert 1 - accuracy(adapted, unseen) < 0.7 * (1 - accuracy(models[kind], unseen))
    assert len(adapted.trained_on) == 32


def test_english_labels_in_any_spelling_give_a_model_that_aligns_text(reading, demo_words):
    labels = [
        f"{label.lower()}1" if label[0] in "AEIOU" else label.lower() for label in reading.phones.labels
    ]
    relabelled = replace(
        reading, phones=replace(reading.phones, labels=[s.replace("ax1", "ah1") for s in labels])
    )
    model = voxgraph.run("train-from-labels", audio=[relabelled], gaussians=1)["model"]
    assert len(model.labels) == 40
    assert np.median(np.abs(align(reading, model=model).words["start"] - demo_words.starts)) < 0.02


def test_an_example_leaves_out_the_phones_that_were_marked_down():
    phones = Segments.of([(0.1, 0.2, "AA"), (0.2, 0.3, "S"), (0.4, 0.5, "IY")], 1)

    def learnt(scores):
        rated = Recording(noise().samples, 16000, columns={"phones": "AA S IY", "scores": scores})
        example = phone_example(rated, phones, posteriorgram(), features=BANDS, full_marks=2)
        return (example.parts[5:55:10] >= 0).tolist()

    assert learnt("2 1.8 2") == [True, True, False, True, True]
    assert learnt("") == [True] * 5


def test_an_example_has_three_equal_states_in_a_phone_and_not_the_depths_of_a_pause():
    example = phone_example(noise(4), Segments.of([(0, 0.1, "sil"), (0.1, 0.19, "a")], 4), features=BANDS)
    states = example.states(("a", "sil"))
    assert example.phones == ("sil", "a", "sil")
    assert states[8:19].tolist() == [3, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3]
    assert states[[100, 200, 350]].tolist() == [3, -1, 3]
    scores = np.zeros((len(states), 4))
    scores[9, 0] = scores[10:16, 1] = scores[16:18, 2] = 1
    assert example.divided(scores, ("a", "sil")).parts[9:18].tolist() == [0, 1, 1, 1, 1, 1, 1, 2, 2]


def test_the_features_of_speech_do_not_depend_on_the_silence_after_it(reading):
    alone = CEPSTRA(reading).data[:-10]
    padded = CEPSTRA(Audio(np.r_[reading.samples / 4, noise(30, level=1e-6).samples], reading.rate)).data
    assert np.median(np.abs(padded[: len(alone), :13] - alone[:, :13])) < 0.3
    check_node(subtract_speech_mean, voxgraph.stage("parts/cepstra.yaml")(reading))


def test_the_nodes_keep_the_rules(toy_speech, toy_lexicon, models):
    few = toy_speech.take(range(3))
    start = check_node(flat_start, few, toy_lexicon, features=CEPSTRA, passes=1)
    check_node(realign, start, few, rounds=1)
    check_node(phone_example, next(iter(few)), None, start, features=BANDS)
    check_node(fit_mixtures, examples(few, CEPSTRA), toy_lexicon, gaussians=2)
    check_node(fit_network, examples(few, BANDS), toy_lexicon, epochs=1, width=8)
    check_node(adapt, unlabelled(few), models["mixtures"])
    check_node(adapt, few.holding(Recording(one.samples, one.rate) for one in few), models["network"])


def test_speech_that_cannot_be_learnt_from_is_refused(toy_speech, toy_lexicon, monkeypatch):
    hush = Corpus.of([Recording(silence().samples, 16000, transcript=Transcript("sa"))])
    with pytest.raises(ValueError, match="silent"):
        flat_start(hush, toy_lexicon, features=CEPSTRA)
    with pytest.raises(ValueError, match="no phone labels"):
        phone_example(noise(), features=CEPSTRA)
    with pytest.raises(voxgraph.PipelineError, match="from 1 to 256"):
        voxgraph.stage("fit_mixtures", gaussians=257)
    with pytest.raises(ValueError, match="has no phone '@', 'i', 'ʊ'"):
        adapt(toy_speech)
    monkeypatch.setattr(bootstrap, "LONGEST_SECONDS", 0.5)
    with pytest.raises(ValueError, match="tier of utterances"):
        flat_start(toy_speech, toy_lexicon, features=CEPSTRA)
