"""Recordings that are too unlike those of training, and copies that are too like them."""

import io
from functools import partial
from importlib.resources import files

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly

import voxgraph
from voxgraph import Audio, Corpus, Doubt
from voxgraph.testing import noise, vowel
from voxgraph_nodes.recording_classifiers.chaining import chain
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.fusion import fuse
from voxgraph_nodes.recording_classifiers.hyperplanes import logistic
from voxgraph_nodes.recording_classifiers.prediction import predict
from voxgraph_nodes.recording_classifiers.scaling import standardise

pytestmark = pytest.mark.filterwarnings("ignore:unlike the training recordings")


def people(count, seed):
    """Twenty features that rise and fall together, and a class that shows in the first."""
    random, classes = np.random.default_rng(seed), np.arange(count) % 2
    data = random.normal(size=(count, 1)) + random.normal(size=(count, 20)) / 2
    return data + 4 * np.outer(classes, np.arange(20) == 0), classes


@pytest.fixture
def learner(samples):
    return partial(chain, features=samples, steps=[standardise], learner=logistic)


@pytest.mark.parametrize("voting", [False, True])
def test_a_stranger_whose_every_measure_is_in_range_is_flagged_and_gets_no_sure_score(
    sounds, learner, voting
):
    data, classes = people(80, 0)
    examples = sounds(data, label=classes, speaker=range(80))
    model = fuse(examples, learners=[learner], by="vote") if voting else learner(examples)
    stranger = Audio(np.r_[4.5, 2 * (-1) ** np.arange(19)], 100)
    with pytest.warns(Doubt, match="unlike the training speakers"):
        table = predict(stranger, model)
    assert next(iter(model.scores(Corpus.of([stranger]))))[1] > 0.8 and 0.5 < table["score_1"][0] < 0.52
    own = [unlikeness for _, unlikeness in model.scores_and_unlikeness(sounds(people(400, 1)[0]))]
    assert 0 < np.mean(np.array(own) > 1) < 0.04


def test_a_lower_rate_than_any_in_training_is_flagged(sounds, learner):
    data, classes = people(20, 0)
    with pytest.warns(Doubt, match="recorded at 50 Hz, and the model learnt from 100 Hz"):
        table = predict(Audio(data[1] + 0.01, 50), learner(sounds(data, label=classes)))
    assert table["score_1"][0] == pytest.approx(0.5, abs=0.01)


def recoded(samples, format, subtype):
    soundfile.write(file := io.BytesIO(), samples, 16000, subtype, format=format, compression_level=0.9)
    return Audio(*soundfile.read(io.BytesIO(file.getvalue())))


COPIES = {
    "cropped by 10 ms": lambda samples: Audio(samples[163:], 16000),
    "its middle half": lambda samples: Audio(samples[6000:18000], 16000),
    "MP3": lambda samples: recoded(samples, "MP3", "MPEG_LAYER_III"),
    "Opus": lambda samples: recoded(samples, "OGG", "OPUS"),
    "inverted, quieter and at 8 kHz": lambda samples: Audio(-0.3 * resample_poly(samples[1:], 1, 2), 8000),
}


@pytest.fixture(scope="module")
def takes():
    reading = voxgraph.load(files("voxgraph") / "cli/demo/source.flac", Audio)
    return [Audio(samples, 16000) for samples in reading.samples[: 6 * 24000].reshape(6, -1)]


def planned(takes, **columns):
    count = len(takes)
    sheet = Corpus.of(
        takes, label=list("ab" * count)[:count], speaker=list(map(str, range(count))), **columns
    )
    return CrossValidation.plan(sheet, None, folds=count, seed=0)


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_under_another_speaker_is_flagged_and_kept_beside_its_original(takes, kind):
    with pytest.warns(Doubt, match="two speakers: '2' and '6'. Each"):
        rounds = planned([*takes, COPIES[kind](takes[2].samples)]).rounds
    assert len(rounds) == 6 and all(each.tested[2] == each.tested[6] for each in rounds)


def test_a_copy_across_the_users_split_is_refused(takes):
    with pytest.warns(Doubt), pytest.raises(ValueError, match=r"'2' and '6'.*in both train and test"):
        planned([*takes, Audio(takes[2].samples[9:], 16000)], split=["train"] * 4 + ["test"] * 3)


def test_held_vowels_of_nearly_one_pitch_are_no_copies():
    held = [vowel(120 + 2 * n, seconds=1).samples + noise(1, seed=n, level=0.01).samples for n in range(8)]
    assert len(planned([Audio(samples, 16000) for samples in held]).rounds) == 8
