"""Voices of known pitch, inside and outside Praat's standard range."""

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Doubt, stage
from voxgraph.testing import check_node, noise, tone, vowel
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.voice.own_pitch import own_pitch
from voxgraph_nodes.voice.pitch import pitch

RATE = 16000
TIME = np.arange(2 * RATE) / RATE


def sung(f0_hz):
    """A sawtooth below 6 kHz with this pitch at each sample, in faint noise."""
    phase = 2 * np.pi * np.cumsum(f0_hz) / RATE
    harmonics = range(1, int(6000 / f0_hz.min()))
    samples = sum(np.where(k * f0_hz < 6000, np.sin(k * phase) / k, 0) for k in harmonics)
    return Audio(0.1 * samples + noise(len(f0_hz) / RATE, level=3e-4).samples, RATE)


def tracked(audio, **options):
    return own_pitch(audio, find_voice(audio), **options)


CONTOURS = {
    **{f"{hz} Hz": hz * (1 + 0.02 * np.sin(35 * TIME)) for hz in (48, 65, 73, 590, 620, 700, 1000, 1300)},
    "a bass's two octaves": np.geomspace(60, 240, len(TIME)),
    "a soprano's two octaves": np.geomspace(900, 220, len(TIME)),
    "a bass and then a soprano": np.where(TIME < 1, 62.0, 800.0) * (1 + 0.01 * np.sin(35 * TIME)),
}


@pytest.mark.parametrize("name", CONTOURS)
def test_follows_any_human_pitch(name):
    track = voxgraph.run("pitch", audio=sung(CONTOURS[name]))["pitch"]
    wanted = np.interp(track.times, TIME, CONTOURS[name])
    assert np.isclose(track.column("f0_hz"), wanted, rtol=0.02).mean() > 0.95


@pytest.mark.parametrize(("hz", "seconds"), [(100, 0.05), (65, 0.15), (700, 0.1)])
def test_a_very_short_clip_has_its_pitch(hz, seconds):
    assert tracked(vowel(hz, seconds=seconds)).column("f0_hz") == pytest.approx(hz, rel=0.01)


def test_creak_has_its_known_jitter_and_one_syllable(voiced):
    periods = 0.0215 * (1 + 0.002 * np.random.default_rng(0).standard_normal(80))
    found = stage("voice.yaml")(voiced(np.cumsum(periods), bandwidth_hz=80))
    assert found["f0_median_hz"] == pytest.approx(1 / 0.0215, rel=0.01)
    assert found["jitter_absolute_s"] == pytest.approx(np.abs(np.diff(periods)).mean(), rel=0.1)
    assert found["syllable_count"] == 1
    assert found["hnr_db"] > 15


def test_a_rough_voice_is_not_taken_an_octave_down(voiced):
    rough = voiced(np.arange(0.01, 1, 1 / 120)[:118], sizes=np.tile([1, 0.6], 59))
    assert np.nanmedian(tracked(rough).column("f0_hz")) == pytest.approx(120, rel=0.01)


def test_a_high_voice_has_its_own_cepstral_peak():
    audio = sung(450 * (1 + 0.003 * np.sin(35 * TIME)))
    wanted = stage("cepstral_peak", ceiling_hz=560)(audio).data.mean()
    assert stage("voice.yaml")(audio)["cpp_db"] == pytest.approx(wanted, abs=0.2)


def test_a_sopranos_formants_are_flagged():
    with pytest.warns(Doubt, match="too far apart"):
        stage("voice.yaml")(vowel(700))


def test_a_whistled_s_that_praats_range_takes_for_a_pitch_is_unvoiced():
    hiss = tone(4400, 0.2, level=0.1).samples + noise(0.2, level=0.02).samples
    man = sung(110 * (1 + 0.02 * np.sin(9 * TIME))).samples
    audio = Audio(np.concatenate([man[:RATE], hiss, man[RATE:]]), RATE)
    assert np.nanpercentile(pitch(audio).column("f0_hz"), 95) > 300
    assert np.nanpercentile(tracked(audio).column("f0_hz"), 95) < 115


def test_an_ordinary_voice_has_the_standard_track(speech):
    np.testing.assert_array_equal(tracked(speech).data, pitch(speech).data)


def test_a_given_range_is_kept_and_flagged_if_the_voice_is_outside_it():
    with pytest.warns(Doubt, match="near 700 Hz, outside the range of 100 to 600"):
        found = tracked(vowel(700), floor_hz=100)
    np.testing.assert_array_equal(found.data, pitch(vowel(700), floor_hz=100).data)


def test_conforms(speech):
    check_node(own_pitch, speech, check_node(find_voice, speech))
