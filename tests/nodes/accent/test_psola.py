import numpy as np
import parselmouth
import pytest

from voxgraph import Audio, Clock, Frames
from voxgraph.testing import check_node, noise, vowel
from voxgraph_nodes.accent.psola import psola, retime, stretched_times
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.voice.pulses import pulses


def modified(audio, *prosody, **options):
    return psola(audio, pulses(audio, pitch(audio)), *prosody, **options)


def halves(first, second):
    """A second of prosody: (stretch, semitones) for each half."""
    return Frames(
        np.repeat([first, second], 100, axis=0) * 1.0, Clock(200, 1, 1, 1.0), ("stretch", "semitones")
    )


@pytest.mark.parametrize(("stretch", "semitones"), [(1.7, 0), (0.6, 0), (1, 4), (1.3, -4)])
def test_praat_hears_the_new_pitch_and_the_old_formants(stretch, semitones):
    result = modified(vowel(120, (600, 1400, 2500, 3500), rate=22050), stretch=stretch, semitones=semitones)
    assert result.duration == pytest.approx(stretch, abs=1e-4)
    sound = parselmouth.Sound(result.samples.astype(float), result.rate)
    f0_hz = np.median(sound.to_pitch().selected_array["frequency"])
    assert f0_hz == pytest.approx(120 * 2 ** (semitones / 12), rel=0.01)
    formants = sound.to_formant_burg(max_number_of_formants=4, maximum_formant=4000)
    assert [formants.get_value_at_time(n, stretch / 2) for n in (1, 2)] == pytest.approx(
        [600, 1400], rel=0.06
    )
    assert np.median(sound.to_harmonicity().values) > 25


def test_no_change_gives_the_very_samples(source):
    np.testing.assert_array_equal(modified(source).samples, source.samples)


def test_what_comes_before_a_change_is_untouched():
    result = modified(vowel(), halves((1, 0), (2, 3)))
    np.testing.assert_array_equal(result.samples[:7500], vowel().samples[:7500])
    assert result.duration == pytest.approx(1.5, abs=0.01)


def test_stretched_noise_keeps_its_level_and_takes_no_pitch():
    result = modified(noise(level=0.1), stretch=1.6)
    assert result.samples.std() == pytest.approx(0.1, rel=0.05)
    assert np.mean(pitch(result).column("f0_hz") > 0) < 0.05


def test_sound_and_frames_move_together():
    prosody = halves((1.5, 0), (0.7, 0))
    sound = Audio(noise().samples * (np.arange(16000) >= 12800), 16000)
    ramp = Frames(prosody.times[:, None], prosody.clock, ("source_s",))
    onset = np.flatnonzero(modified(sound, prosody).samples)[0] / 16000
    moved = retime(ramp, prosody)
    assert stretched_times(prosody, np.array(0.8)) == pytest.approx(0.5 * 1.5 + 0.3 * 0.7, abs=0.003)
    assert np.interp(onset, moved.times, moved.data[:, 0]) == pytest.approx(0.8, abs=0.015)


@pytest.mark.parametrize("options", [{"stretch": 0}, {"stretch": np.nan}, {"semitones": 40}])
def test_absurd_changes_are_refused(options):
    with pytest.raises(ValueError, match=r"(stretch|semitones) is from"):
        modified(vowel(), **options)


def test_conformance():
    prosody = halves((1.2, 1), (0.8, -1))
    check_node(psola, vowel(), pulses(vowel(), pitch(vowel())), prosody)
    check_node(retime, prosody, prosody)
