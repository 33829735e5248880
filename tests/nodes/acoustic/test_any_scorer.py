"""Strangers' scorers are imitated by disguising the bundled model's probabilities."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pytest

import voxgraph
from voxgraph import Array, Corpus, Doubt, Scorer, Scores
from voxgraph.testing import check_node, noise, silence
from voxgraph_nodes.acoustic import any_scorer
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.acoustic.pronunciation.grades import pronounce
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.training.adaptation import adapt
from voxgraph_nodes.acoustic.training.grading import fit_grader
from voxgraph_nodes.api import Emissions, acoustic_model, align, english_model
from voxgraph_nodes.phones import ipa, is_vowel

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")

ENGLISH = english_model()
PHONES = ENGLISH.labels[:-1]


@dataclass(frozen=True, eq=False, kw_only=True)
class Disguised(Scorer):
    labels: tuple[str, ...] = ENGLISH.labels
    values: Callable[[Array], Array] = np.asarray
    timing: Callable[[Scores], Scores] = replace

    def score(self, audio):
        scores = ENGLISH.score(audio)
        return self.timing(Scores(self.values(scores.data), scores.clock, self.labels))


def every(count):
    return lambda s: replace(s, data=s.data[::count], clock=replace(s.clock, hop=count * s.clock.hop))


def twice_as_often(scores):
    clock = replace(scores.clock, hop=scores.clock.hop // 2, start=scores.clock.start - scores.clock.hop // 4)
    return replace(scores, data=scores.data.repeat(2, axis=0), clock=clock)


def columns(*sources):
    """Each column is a copy of the named phone's, and rows still sum to 1."""
    places = list(map(ENGLISH.labels.index, sources))
    return lambda data: data[:, places] / data[:, places].sum(axis=1, keepdims=True)


def without(*phones):
    kept = tuple(label for label in ENGLISH.labels if label not in phones)
    return Disguised(labels=kept, values=columns(*kept))


def votes(data):
    return np.round(5 * data) / np.round(5 * data).sum(axis=1, keepdims=True).clip(1)


def spikes(data):
    """As CTC gives them: each phone has its likeliest frames, and the blank in the last column all others."""
    best, spiky = data.argmax(axis=1), np.eye(data.shape[1])[[-1] * len(data)] + 1e-6
    for run in np.split(np.arange(len(data)), np.flatnonzero(np.diff(best)) + 1):
        peak = run[np.argsort(data[run].max(axis=1))[-2:]]
        spiky[peak] = data[peak]
    return spiky / spiky.sum(axis=1, keepdims=True)


STRESSED = {f"{p}{d}": p for p in PHONES for d in (["0", "1", "2"] if is_vowel(p) else [""])} | {"SP": "sil"}
TIMIT = {p.lower(): p for p in PHONES} | {"tcl": "T", "ix": "IH", "axr": "ER", "h#": "sil", "pau": "sil"}
SCORERS = {
    "probabilities": Disguised(),
    "logs": Disguised(values=np.log),
    "logs of zeros": Disguised(values=lambda data: np.where(data > 1e-3, np.log(data), -np.inf)),
    "votes": Disguised(values=votes),
    "margins": Disguised(values=lambda data: np.log(data) / 20 + 0.1),
    "log densities": Disguised(values=lambda data: 30 * np.log(data) - 500),
    "5 ms": Disguised(timing=twice_as_often),
    "20 ms": Disguised(timing=every(2)),
    "40 ms": Disguised(timing=every(4)),
    "every third frame": Disguised(timing=lambda scores: scores.take(slice(None, None, 3))),
    "speech alone": Disguised(timing=lambda scores: scores.take(scores.labels != "sil")),
    "missing values": Disguised(values=lambda data: np.where(data[:, -1:] > 0.5, np.nan, data)),
    "stress": Disguised(labels=tuple(STRESSED), values=columns(*STRESSED.values())),
    "timit": Disguised(labels=tuple(TIMIT), values=columns(*TIMIT.values())),
    "ipa": Disguised(labels=(*map(ipa, PHONES), "")),
    "pause first": Disguised(labels=("<sil>", *PHONES), values=columns("sil", *PHONES)),
    "unknown pause": Disguised(labels=(*PHONES, "Stille")),
    "no pause": without("sil"),
    "fewer phones": without("AX", "AO", "TH", "G"),
}


@pytest.fixture(scope="module")
def aligned(reading):
    return align(reading)


@pytest.fixture(scope="module")
def knn(reading):
    return voxgraph.run("phone-knn", {"trial.folds": 2}, phones=[reading])["model"]


@pytest.mark.parametrize("kind", SCORERS)
def test_any_scorer_of_phones_aligns_and_recognises(reading, aligned, kind):
    words = align(reading, model=SCORERS[kind]).words
    errors = np.abs([words[edge] - aligned.words[edge] for edge in ("start", "end")])
    assert np.mean(errors <= 0.04) > 0.85
    heard, times = recognise(reading, SCORERS[kind]), (aligned.phones.starts + aligned.phones.ends) / 2
    found = np.array([*map(ipa, heard.labels), ""])[heard.at(times)]
    assert np.mean(found == list(map(ipa, aligned.phones.labels))) > 0.5


@pytest.mark.parametrize("blank", ["<blank>", "<eps>"])
def test_the_blank_of_ctc_is_shared_among_the_phones_around_it(reading, aligned, blank):
    found = align(reading, model=Disguised(labels=(*PHONES, blank), values=spikes))
    assert found.confidence > 0.7 and np.median(np.abs(found.words["start"] - aligned.words["start"])) < 0.03


@pytest.mark.parametrize("kind", ["logs", "votes", "margins", "40 ms", "ipa", "timit", "no pause"])
def test_any_scorer_marks_down_a_word_that_was_not_said(reading, kind):
    tiers = align(reading, text=reading.transcript.text.replace("grass", "moon"), verbatim=True).tiers
    words = pronounce(reading, tiers, SCORERS[kind]).words
    assert "moon" in words["word"][words["score"].argsort()[:2]]
    assert words["score"][words["word"] == "moon"].item() < 0.15 < 0.35 < np.median(words["score"])


@pytest.mark.parametrize("kind", ["probabilities", "logs", "stress"])
def test_probabilities_are_kept(reading, kind):
    heard = acoustic_model(SCORERS[kind]).score(reading)
    given = SCORERS[kind].values(ENGLISH.score(reading).data)
    given = np.exp(given) if kind == "logs" else given
    expected = given[:, np.char.startswith(SCORERS[kind].labels, "IY")].sum(axis=1)
    np.testing.assert_allclose(heard.column("IY"), expected, atol=0.01)


@pytest.mark.parametrize("kind", ["votes", "margins", "no pause"])
@pytest.mark.parametrize("sound", [noise(3), silence(3)], ids=["noise", "silence"])
def test_sound_that_is_not_the_text_is_flagged(kind, sound):
    with pytest.warns(Doubt, match="does not match the text"):
        align(sound, model=SCORERS[kind], text="Will we ever forget it")


def test_a_phone_that_the_scorer_lacks_is_not_marked_in_silence(reading, aligned):
    with pytest.warns(Doubt, match="lacks G TH, so the nearest"):
        pronounce(reading, aligned.tiers, without("TH", "G"))


def test_a_scorer_of_a_few_phones_is_refused_for_a_text_with_others(reading):
    with pytest.raises(ValueError, match="'After': the model has no phone 'AE', 'ER', 'F'"):
        align(reading, model=Disguised(labels=("AA", "IY", "T"), values=columns("AA", "IY", "T")))


@pytest.mark.parametrize(
    "labels", [("healthy", "hoarse"), ("vowel", "consonant", "sil"), ("0", "1", "2"), ("bdl", "slt"), ()]
)
def test_labels_that_are_not_phones_are_refused(labels):
    with pytest.raises(ValueError, match="labels are not phones"):
        recognise(noise(), Disguised(labels=labels))


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
@pytest.mark.parametrize("pipeline", ["align", "pronounce", "recognise", "vowels", "posteriorgram", "accent"])
def test_a_pipeline_given_a_model_never_opens_the_bundled_one(demo, knn, tmp_path, monkeypatch, pipeline):
    voxgraph.save(knn, tmp_path / "knn.npz")
    monkeypatch.setattr(any_scorer, "english_model", None)
    monkeypatch.setattr(type(ENGLISH.emissions), "inputs", None)
    sounds = {"audio": demo / "source.flac"}
    if pipeline == "accent":
        sounds = {"source": demo / "source.flac", "accent": demo / "source.flac"}
        voxgraph.run(pipeline, model=tmp_path / "knn.npz", transcript=demo / "source.txt", **sounds)
    voxgraph.run(pipeline, model=tmp_path / "knn.npz", jobs=1, cache=False, **sounds)


def test_any_scorer_can_be_adapted_given_a_grader_and_saved(reading, aligned, knn, tmp_path):
    def accuracy(model):
        scores = posteriorgram(model).score(reading)
        return np.mean(
            scores.labels == np.array([*reading.phones.labels, "sil"])[reading.phones.at(scores.times)]
        )

    adapted = adapt(Corpus.of([reading]), knn, strength=4)
    assert accuracy(adapted) > accuracy(knn)
    marks = {"phones": " ".join(aligned.phones.labels), "scores": "1.5 " * len(aligned.phones)}
    voxgraph.save(fit_grader(Corpus.of([replace(reading, columns=marks)]), adapted), tmp_path / "model.npz")
    graded = check_node(pronounce, reading, aligned.tiers, voxgraph.load(tmp_path / "model.npz", Scorer))
    assert np.median(graded.scores["score"]) == pytest.approx(0.5, abs=0.05)


def test_a_plugins_own_emissions_serve_in_an_acoustic_model(reading):
    class Borrowed(Emissions):
        def scores(self, data):
            return ENGLISH.emissions.evidence(data)

    model = replace(ENGLISH, emissions=Borrowed())
    assert list(align(reading, model=model).phones) == list(align(reading, model=ENGLISH).phones)
    assert "Borrowed" in model.card()["states"]
    with pytest.raises(ValueError, match="cannot be adapted"):
        adapt(Corpus.of([reading]), model)


@pytest.mark.parametrize(
    ("timing", "message"),
    [
        (lambda s: s.data, "must give Scores"),
        (lambda s: replace(s, columns=s.columns[::-1]), "in the same order"),
        (lambda s: replace(s, data=s.data[::2]), "Correct the Clock"),
        (lambda s: replace(s, clock=replace(s.clock, hop=200)), "Correct the Clock"),
        (lambda s: replace(s, clock=replace(s.clock, hop=0.01)), "count samples, not seconds"),
    ],
)
def test_a_wrongly_wrapped_scorer_is_refused_and_fails_its_own_test(reading, timing, message):
    with pytest.raises(ValueError, match=message):
        align(reading, model=Disguised(timing=timing))
    with pytest.raises(ValueError, match=message):
        Disguised(timing=timing).checked_score(noise(2, 44100))


def test_check_node_listens_through_the_scorer_that_a_node_returns():
    def misnamed() -> Scorer:
        """It has one label too few."""
        return Disguised(labels=PHONES)

    with pytest.raises(ValueError, match="do not fit"):
        check_node(misnamed)
