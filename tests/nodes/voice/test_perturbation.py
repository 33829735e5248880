import numpy as np
import pytest
from parselmouth.praat import call

from voxgraph import Audio, PipelineError, Segments, ms, stage
from voxgraph.testing import check_node, tone
from voxgraph_nodes.voice.perturbation import jitter, shimmer
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.voice.pulses import pulses

JITTERS = {"local": "local", "absolute_s": "local, absolute", "rap": "rap", "ppq5": "ppq5"}
SHIMMERS = {"local": "local", "db": "local_dB", "apq3": "apq3", "apq5": "apq5", "apq11": "apq11"}
SPANS = Segments.of([(0.3, 1.5, "a"), (1.5, 2.5, "b"), (3, 5, "c")], 5)


def points(times):
    return Segments(times, times, ("",) * len(times), 5, points=True)


@pytest.fixture(scope="module")
def process(sound):
    return call([sound, sound.to_pitch(0.01)], "To PointProcess (cc)")


@pytest.fixture(scope="module")
def praat_pulses(process):
    return points(call(process, "To Matrix").values[0].copy())


def test_pulses_fall_where_praats_do(speech, praat_pulses):
    ours = pulses(speech, pitch(speech)).starts
    assert len(ours) == pytest.approx(len(praat_pulses), rel=0.01)
    assert (np.abs(praat_pulses.starts[:, None] - ours).min(axis=1) < 3e-5).mean() > 0.9


def test_a_long_recording_has_the_pulses_that_its_parts_have_alone(speech):
    part = Audio(np.pad(speech.samples[:72000], (800, 0)), speech.rate)
    whole = Audio(np.tile(part.samples, 12), part.rate)
    found = pulses(whole, pitch(whole)).starts
    wanted = pulses(part, pitch(part)).starts
    wanted = np.add.outer(np.arange(12) * part.duration, wanted).ravel()
    assert len(found) == pytest.approx(len(wanted), rel=0.005)
    assert (np.abs(wanted[:, None] - found).min(axis=1) < 1e-6).mean() > 0.93


@pytest.mark.parametrize("spans", [None, SPANS])
def test_given_the_same_pulses_every_figure_is_praats(speech, sound, process, praat_pulses, spans):
    ranges = [(start, end) for start, end, _ in spans or [(0, 0, "")]]
    ours = jitter(praat_pulses, spans)
    for name, theirs in JITTERS.items():
        wanted = [call(process, f"Get jitter ({theirs})", *at, 1e-4, 0.02, 1.3) for at in ranges]
        assert ours[f"jitter_{name}"] == pytest.approx(wanted, rel=1e-3)
    ours = shimmer(speech, praat_pulses, spans)
    for name, theirs in SHIMMERS.items():
        wanted = [
            call([sound, process], f"Get shimmer ({theirs})", *at, 1e-4, 0.02, 1.3, 1.6) for at in ranges
        ]
        assert ours[f"shimmer_{name}"] == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("rate", [8000, 16000, 96000])
def test_recovers_known_jitter(voiced, rate):
    periods = 0.008 * (1 + 0.01 * np.random.default_rng(0).standard_normal(120))
    audio = voiced(0.05 + periods.cumsum(), rate=rate)
    found = jitter(pulses(audio, pitch(audio)))["jitter_local"]
    assert found == pytest.approx(np.abs(np.diff(periods)).mean() / periods.mean(), rel=0.05)


def test_recovers_known_shimmer(voiced):
    sizes = 1 + 0.05 * np.random.default_rng(0).standard_normal(120)
    audio = voiced(0.05 + 0.008 * np.arange(120), sizes)
    found = pulses(audio, pitch(audio))
    assert shimmer(audio, found)["shimmer_local"] == pytest.approx(np.abs(np.diff(sizes)).mean(), rel=0.05)
    assert jitter(found)["jitter_local"] < 1e-3


def test_a_very_long_tone_has_a_pulse_in_every_period():
    audio = tone(100, 7, 8000)
    found = pulses(audio, pitch(audio, step=ms(1))).starts
    assert len(found) > 690
    assert np.diff(found) == pytest.approx(0.01, abs=0.0051)


def test_refuses_the_analysis_of_another_recording(speech, praat_pulses):
    with pytest.raises(ValueError, match="pitch track came from a recording of 1 s"):
        pulses(speech, pitch(tone(100, 1, 16000)))
    with pytest.raises(ValueError, match="pulses came from a recording of 5 s"):
        shimmer(tone(100, 1, 16000), praat_pulses)


def test_a_gap_between_voiced_stretches_is_no_period():
    times = np.cumsum([0.1, 0.010, 0.011, 0.010, 0.5, 0.011, 0.010, 0.011])
    assert jitter(points(times))["jitter_local"] == pytest.approx(0.001 / 0.0105)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_pulses_give_missing_values(speech, count):
    few = points(1 + 0.005 * np.arange(count))
    assert np.isnan(list(jitter(few).rows())).all()
    assert np.isnan(list(shimmer(speech, few).rows())).all()


@pytest.mark.parametrize("options", [{"longest": ms(0)}, {"period_factor": 1}, {"amplitude_factor": 0.5}])
def test_refuses_options_out_of_range(options):
    with pytest.raises(PipelineError, match=f"{next(iter(options))} is above"):
        stage("shimmer", **options)


def test_refuses_limits_of_the_period_in_the_wrong_order(praat_pulses):
    with pytest.raises(ValueError, match="must be less than longest"):
        jitter(praat_pulses, shortest=ms(30))


def test_conforms(speech, praat_pulses):
    check_node(pulses, speech, pitch(speech))
    check_node(jitter, praat_pulses)
    check_node(shimmer, speech, praat_pulses, SPANS)
