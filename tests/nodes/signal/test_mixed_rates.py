"""A corpus is flagged just where its sample rates make its features unlike."""

import pytest

from voxgraph import Audio, Corpus, Frames, stage
from voxgraph.testing import noise, vowel

pytestmark = pytest.mark.filterwarnings("ignore::voxgraph.Doubt")


def corpus(*rates):
    return {f"{rate}-{number}": noise(0.2, rate, number) for number, rate in enumerate(rates)}


@pytest.mark.parametrize(
    ("rates", "options", "flagged"),
    [
        ((16000, 8000, 16000), {}, ["8000-1"]),
        ((8000, 8000, 16000), {}, ["16000-2"]),
        ((16000, 8000), {"rate": 16000}, ["8000-1"]),
        ((44100, 48000, 48000), {"preset": "kaldi"}, ["44100-0"]),
        ((16000, 44100, 48000), {}, []),
        ((16000, 8000), {"rate": 8000}, []),
        ((8000, 8000), {"rate": 16000}, []),
    ],
)
def test_mfccs_of_unlike_rates_are_flagged(bench, rates, options, flagged):
    assert list(bench.run("mfcc", options, audio=corpus(*rates)).having("flagged")) == flagged


def test_the_advice_gives_a_corpus_that_is_not_flagged(bench):
    (reason,) = bench.run("mfcc", audio=corpus(16000, 8000)).having("flagged").values()
    assert "rate of 8000 Hz, as `voxgraph run resample`" in reason
    assert bench.run("resample", audio=corpus(16000, 8000), rate=8000, out="out").verdict == "ok"
    assert bench.run("mfcc", audio="out/resample").verdict == "ok"


def lengths(audio: Corpus[Audio]) -> dict:
    frames: Corpus[Frames] = audio.map(stage("parts/cepstra.yaml"))
    return {id: len(own) for id, own in zip(audio.ids, frames)}


def test_a_learner_s_own_pass_flags_them_too(bench):
    pipeline = bench.pipeline("x: {use: toy_total, corpus: $audio}")
    result = bench.run(pipeline, {"x.use": lengths, "x.audio": "$audio"}, audio=corpus(16000, 44100, 8000))
    assert list(result.having("flagged")) == ["8000-2"]


def test_a_cached_result_keeps_its_rate(bench):
    pipeline = bench.pipeline(
        "wide: {use: resample, audio: $audio, rate: 16000}",
        "slow: {use: toy_slow, audio: $wide, log: log}",
        "x: {use: mfcc.yaml, audio: $slow}",
    )
    for calls in (2, 0):
        assert list(bench.run(pipeline, audio=corpus(16000, 8000)).having("flagged")) == ["8000-1"]
        assert len(bench.calls()) == calls


@pytest.mark.parametrize("tool", ["voice", "formants", "cepstral_peak"])
@pytest.mark.parametrize(
    ("rates", "flagged"), [((16000, 44100, 48000), []), ((16000, 44100, 8000), ["8000"])]
)
def test_voice_measures_are_flagged_where_a_rate_cuts_their_band(bench, tool, rates, flagged):
    result = bench.run(
        tool, audio={str(rate): vowel(130, (700, 1200, 2600, 3500), 0.5, rate) for rate in rates}
    )
    assert [id for id, reason in result.having("flagged").items() if "sample rate" in reason] == flagged
