"""A spoilt recording has the measures of its clean version, and a clean one is left as it is."""

import re

import numpy as np
import pytest
from parselmouth import Sound
from parselmouth.praat import call
from scipy.signal import fftconvolve

import voxgraph
from voxgraph import Audio, Doubt, Segments, Tiers, stage
from voxgraph.testing import check_node, noise, tone, vowel
from voxgraph_nodes.signal.filtering import band_pass
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.voice.bandwidth import drop_empty_band
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.voice.room.hum import remove_hum
from voxgraph_nodes.voice.room.noises import remove_noises
from voxgraph_nodes.voice.room.ringing import remove_ringing
from voxgraph_nodes.voice.room.rumble import remove_rumble
from voxgraph_nodes.voice.settings import sound_to_measure, voice_settings

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")
RATE = 16000
SHARES = {"f0_median_hz": 0.02, "f0_mean_hz": 0.03, "f1_median_hz": 0.04, "jitter_local": 0.1}
SHARES |= {"shimmer_local": 0.1, "speaking_time_s": 0.05, "speech_rate_per_s": 0.1, "pause_count": 0}
DECIBELS = ("hnr_db", "cpp_voiced_db", "intensity_db")


def measures(samples, rate=RATE, **options):
    found = stage("voice.yaml", **options)(Audio(samples, rate))
    return dict(zip(found.names, found.values))


def assert_alike(found, wanted):
    for name, share in SHARES.items():
        assert found[name] == pytest.approx(wanted[name], rel=share), name
    for name in DECIBELS:
        assert found[name] == pytest.approx(wanted[name], abs=0.7), name


def unit(samples):
    return samples / samples.std()


def hum(time, hz, harmonics=4, drift=0.0):
    phase = 2 * np.pi * hz * (time + drift * np.sin(time / 2) * 2)
    return unit(sum(np.sin(k * phase + k) / k for k in range(1, harmonics + 1)))


def hiss(time):
    return unit(noise(len(time) / RATE, seed=1).samples)


def ring(time, partials_hz=(233, 587, 1010), seconds=0.08, start=0.1):
    since = np.maximum(time - start, 0)
    return sum(np.sin(2 * np.pi * hz * since) for hz in partials_hz) * np.exp(-since / seconds)


def during(time, start, stop):
    return (time >= start) & (time < stop)


@pytest.fixture(scope="module")
def reading(speech):
    """At a level of 0.02, with a second of quiet at each end."""
    padded = np.pad(0.02 * unit(speech.samples), RATE)
    return padded + noise(len(padded) / RATE, level=5e-5).samples


# Each is a function of time, and the speech has a level of 1.
ROOMS = {
    "50 Hz": lambda t: 0.3 * hum(t, 50, 1),
    "100 Hz and harmonics": lambda t: 0.2 * hum(t, 100),
    "120 Hz, off and as loud as the speech": lambda t: hum(t, 119.1),
    "drifting hum": lambda t: 0.2 * hum(t, 100, drift=0.004),
    "buzz": lambda t: 0.2 * hum(t, 60.1, 50),
    "rumble": lambda t: 0.5 * unit(band_pass(Audio(hiss(t), RATE), low_hz=20, high_hz=45).samples),
    "drift": lambda t: 3 * np.sin(2 * t) + t,
    "offset": lambda t: 2 + 0 * t,
    "loud noise first": lambda t: 12 * hiss(t) * during(t, 0, 0.5),
    "noise last": lambda t: hiss(t) * during(t, 6.4, 7),
    "thump": lambda t: 20 * np.sin(700 * t) * np.exp(-15 * np.abs(t - 0.1)) * (t > 0.1),
    "a door": lambda t: 25 * unit(band_pass(Audio(hiss(t), RATE), high_hz=300).samples) * np.exp(-12 * t),
    "a hollow knock": lambda t: (
        40 * unit(band_pass(Audio(hiss(t), RATE), low_hz=400, high_hz=460).samples) * np.exp(-20 * t)
    ),
    "gusts": lambda t: 3 * ROOMS["rumble"](t) * np.maximum(0, np.sin(3 * t)) ** 2,
    "a ringing bang": lambda t: (
        10 * (np.sin(2900 * t) + np.sin(3700 * t) + np.sin(800 * t)) * np.exp(-15 * t)
    ),
    "a ring as loud as a syllable": lambda t: 3 * ring(t),
    "a glass": lambda t: ring(t, (1130, 2790, 5020), 0.15, start=0),
    "a tap just before the speech": lambda t: 5 * ring(t, (140, 315), 0.02, start=0.8),
    "beep": lambda t: 3 * np.sin(2 * np.pi * 1000 * t) * during(t, 0.2, 0.6),
}


@pytest.mark.parametrize("room", ROOMS)
def test_the_room_changes_no_measure(reading, room):
    spoilt = reading + 0.02 * ROOMS[room](np.arange(len(reading)) / RATE)
    assert_alike(measures(spoilt), measures(reading))


@pytest.mark.parametrize("rate", [16000, 44100])
def test_hum_is_found_in_speech_with_no_pause(speech, rate):
    words = resample(Audio(speech.samples[RATE : 3 * RATE], RATE), rate=rate).samples
    added = 0.2 * words.std() * hum(np.arange(len(words)) / rate, 100.4)
    left = remove_hum(Audio(words + added, rate)).samples - words
    assert left.std() < added.std() / 5


def test_hum_that_stops_before_a_quiet_end_is_all_removed(reading):
    time = np.arange(len(reading)) / RATE
    added = 0.01 * hum(time, 100) * (time < 6.6)
    assert (remove_hum(Audio(reading + added, RATE)).samples - reading).std() < added.std() / 8


@pytest.mark.parametrize(("vowel_hz", "hum_hz"), [(205, 100), (150, 50), (120, 50), (110, 100)])
def test_a_held_vowel_is_parted_from_hum(vowel_hz, hum_hz):
    clean = vowel(vowel_hz, seconds=2).samples + noise(2, level=0.005).samples
    found = measures(clean + 0.2 * clean.std() * hum(np.arange(2 * RATE) / RATE, hum_hz))
    assert found["f0_median_hz"] == pytest.approx(vowel_hz, rel=0.002)
    assert found["hnr_db"] == pytest.approx(measures(clean)["hnr_db"], abs=1.5)


@pytest.mark.parametrize("formants_hz", [(700, 1200, 2600), (270, 2290, 3000), (300, 870, 2240)])
@pytest.mark.parametrize("hz", [100, 120, 150, 200])
def test_a_perfectly_steady_vowel_is_not_hum(hz, formants_hz):
    held = vowel(hz, formants_hz, seconds=2.5)
    assert remove_hum(held) is held


@pytest.mark.parametrize("hz", [100, 120])
def test_a_wavering_hummed_note_is_not_hum(hz):
    time = np.arange(3 * RATE) / RATE
    note = Audio(0.1 * hum(time + 0.01 * np.sin(30 * time) / 30, hz), RATE)
    assert remove_hum(note) is note


@pytest.mark.parametrize(
    "alone", [lambda t: hum(t, 100), lambda t: hum(t, 60, 120), lambda t: hum(t, 50, 1) + hiss(t) / 3, hiss]
)
def test_hum_or_noise_alone_has_no_measures(alone):
    with pytest.warns(Doubt, match="no voice was found"):
        found = measures(0.05 * alone(np.arange(3 * RATE) / RATE))
    assert {name for name, value in found.items() if value > 0 or value < 0} == {"duration_s"}


@pytest.mark.parametrize(
    ("room", "message"),
    [
        (lambda t: 0.2 * hiss(t), "background noise is only 1[789] dB"),
        (lambda t: 0.2 * hum(t, 135, 2), "background noise"),
        (lambda t: 20 * hiss(t) * during(t, 2, 2.3), r"loud noise at (1\.9|2\.0)\d s may cover"),
        (lambda t: 0.3 * hum(t, 100) * (t > 4), "only a part"),
        (lambda t: 3 * ring(t, seconds=0.2, start=0.7), r"loud noise at 0\.6\d s may cover"),
        (lambda t: 3 * ring(t, start=3), r"something rings at 3\.0"),
        (lambda t: 0.23 * ROOMS["rumble"](t), "faint rumble"),
        (
            lambda t: unit(band_pass(Audio(hiss(t), RATE), low_hz=20, high_hz=120).samples) / 2,
            "rumble reaches",
        ),
    ],
)
def test_what_cannot_be_taken_out_is_flagged(reading, room, message):
    with pytest.warns(Doubt) as doubts:
        measures(reading + 0.02 * room(np.arange(len(reading)) / RATE))
    assert any(re.search(message, str(doubt.message)) for doubt in doubts)


def test_faint_rumble_is_taken_out_as_its_flag_says(reading):
    spoilt = reading + 0.0046 * ROOMS["rumble"](np.arange(len(reading)) / RATE)
    sound = Audio(spoilt, RATE)
    (found,) = voxgraph.run("voice", audio=sound, **{"clean.no_rumble.least_db": -35})["measures"]
    assert_alike(found, measures(reading))


def test_a_room_that_echoes_is_flagged(reading):
    """The echo lies 6 dB below the voice, and dies away by 60 dB in half a second."""
    time = np.arange(RATE // 2) / RATE
    echo = hiss(time) * 10 ** (-6 * time)
    with pytest.warns(Doubt, match="echo"):
        measures(reading + fftconvolve(reading, echo / np.linalg.norm(echo) / 2)[: len(reading)])


def test_a_held_vowel_after_much_hum_is_kept(reading):
    time = np.arange(4 * RATE) / RATE
    held = 0.005 * unit(np.interp(time + np.sin(30 * time) / 3000, time, vowel(150, seconds=4).samples))
    clean = np.concatenate([reading, held])
    added = 0.002 * hum(np.arange(len(clean)) / RATE, 50)
    left = remove_hum(Audio(clean + added, RATE)).samples - clean
    assert left[-3 * RATE :].std() < held.std() / 3


def test_whispered_syllables_between_voiced_ones_are_kept():
    time = np.arange(RATE) / RATE
    whisper = 0.2 * hiss(time) * (0.6 + 0.4 * np.cos(25 * time))
    audio = Audio(np.concatenate([vowel().samples, whisper, vowel().samples]), RATE)
    assert remove_noises(audio, find_voice(audio)) is audio


@pytest.mark.parametrize("seconds", [0.04, 0.2])
@pytest.mark.parametrize("formants_hz", [(700, 1200, 2600), (270, 2290, 3000)])
@pytest.mark.parametrize("hz", [100, 220, 523])
def test_a_vowel_that_starts_at_once_and_dies_away_is_kept(hz, formants_hz, seconds):
    note = vowel(hz, formants_hz).samples * np.exp(-np.arange(RATE) / RATE / seconds)
    audio = Audio(np.pad(note, RATE // 2) + noise(2, level=3e-4).samples, RATE)
    assert remove_ringing(audio) is audio


@pytest.mark.usefixtures("recwarn")  # It may be flagged.
@pytest.mark.parametrize("seed", range(10))
def test_a_steady_whistle_in_noise_is_kept(seed):
    whistle = np.pad(tone(900, level=0.1).samples, RATE // 2)
    audio = Audio(whistle + noise(2, level=0.03, seed=seed).samples * (0.01 + (whistle != 0)), RATE)
    assert remove_ringing(audio) is audio


@pytest.mark.parametrize("turns_hz", [0.2, 1])
@pytest.mark.parametrize("hz", [50, 60, 100, 120])
def test_hum_alone_that_drifts_too_fast_to_fit_is_flagged(hz, turns_hz):
    time, speed = np.arange(3 * RATE) / RATE, 2 * np.pi * turns_hz
    with pytest.warns(Doubt) as doubts:
        measures(0.1 * hum(time - 0.01 * np.cos(speed * time) / speed, hz))
    assert any(re.search("mains|no voice", str(doubt.message)) for doubt in doubts)


def test_a_buzz_that_may_be_a_voice_is_measured_and_flagged():
    with pytest.warns(Doubt, match="may be the mains"):
        assert measures(0.1 * hum(np.arange(RATE) / RATE, 120, 40))["f0_median_hz"] == pytest.approx(
            120, 0.01
        )


def test_background_noise_hides_no_pause(reading):
    twice = np.tile(reading, 2)
    with pytest.warns(Doubt, match="background noise"):
        noisy = measures(twice + noise(len(twice) / RATE, level=0.004).samples)
    assert noisy["pause_count"] >= 1
    assert noisy["speaking_time_s"] == pytest.approx(measures(twice)["speaking_time_s"], rel=0.03)


def test_a_clean_recording_keeps_praats_standard_settings(reading):
    assert measures(reading) == measures(reading, floor_hz=75, ceiling_hz=600)


def test_a_given_range_gives_praats_figures_and_a_flag_for_the_hum(reading):
    spoilt = reading + 0.005 * hum(np.arange(len(reading)) / RATE, 100)
    with pytest.warns(Doubt, match="was measured too"):
        found = measures(spoilt, floor_hz=80, ceiling_hz=400)
    praat = Sound(spoilt, RATE).to_pitch(0.01, 80, 400)
    assert found["f0_mean_hz"] == pytest.approx(call(praat, "Get mean", 0, 0, "Hertz"), rel=0.01)


def test_vowel_formants_leaves_the_room_out():
    held = 0.1 * vowel(205, (700, 1200, 2600, 3500, 4500), seconds=2).samples
    spoilt = held + 0.05 + 0.2 * held.std() * hum(np.arange(2 * RATE) / RATE, 100)
    labels = Tiers((Segments.of([(0.2, 1.8, "AA")], 2, "phones"),))
    sounds = [voxgraph.Recording(samples, RATE) for samples in (held, spoilt)]
    table = voxgraph.run("vowel-formants", audio=sounds, textgrids=[labels] * 2, points=[50])["vowels"]
    assert table["f0_hz"] == pytest.approx(205, rel=0.005)
    assert table["f1_hz"][1] == pytest.approx(table["f1_hz"][0], rel=0.02)


def test_telephone_speech_has_the_same_formants_at_any_stored_rate(speech):
    narrow = resample(speech, rate=8000)
    with pytest.warns(Doubt, match="ends at 4000 Hz"):
        wanted, found = measures(narrow.samples, 8000), measures(resample(narrow, rate=44100).samples, 44100)
    for name in ("f1_median_hz", "f2_median_hz", "f3_median_hz"):
        assert found[name] == pytest.approx(wanted[name], rel=0.02)


@pytest.mark.parametrize("hz", [100, 220])
def test_a_vowel_with_three_formants_is_no_telephone(hz):
    held = vowel(hz)
    assert drop_empty_band(held) is held


def test_a_man_is_heard_under_hum_as_loud_as_he_is(data):
    """Praat finds 112 Hz once the file is filtered to 70 to 1,000 Hz and its range is 75 to 250 Hz."""
    audio = voxgraph.load(data / "accents/english145.mp3", Audio)
    found = measures(audio.samples, audio.rate)
    assert found["f0_median_hz"] == pytest.approx(112, rel=0.03)
    assert found["f0_p95_hz"] < 150


def test_conforms(reading):
    spoilt = Audio(reading + 0.01 + 0.1 * tone(100, len(reading) / RATE).samples, RATE)
    voice = find_voice(spoilt)
    check_node(remove_hum, spoilt)
    check_node(remove_rumble, spoilt)
    check_node(remove_ringing, Audio(reading + 0.1 * ring(np.arange(len(reading)) / RATE), RATE))
    check_node(remove_noises, spoilt, voice)
    check_node(drop_empty_band, spoilt)
    check_node(sound_to_measure, spoilt, spoilt, voice, floor_hz=75)
    check_node(voice_settings, spoilt, voice)
