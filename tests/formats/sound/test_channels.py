import numpy as np
import pytest

from voxgraph import Doubt

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")


def hiss(seed, level, length=48000):
    return np.random.default_rng(seed).normal(0, level, length)


def across_a_room(samples):
    """Three milliseconds late, with as much echo as direct sound."""
    echo = hiss(0, 1, 4000) * np.logspace(0, -3, 4000)
    response = np.r_[np.zeros(48), 1, echo / np.linalg.norm(echo)] / np.sqrt(2)
    return np.convolve(samples, response)[: len(samples)]


@pytest.mark.parametrize("gain", [0.9, 0.4])
@pytest.mark.parametrize("late", [2, 16, 80, 300])
def test_a_late_channel_is_left_out_so_that_it_filters_nothing(put, hear, talk, late, gain):
    voice = talk(0)
    heard = hear(put("x.wav", np.c_[gain * np.roll(voice, late), voice], subtype="FLOAT"))
    np.testing.assert_allclose(heard.samples, voice, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("gain", "noise"), [(1, 0), (0.3, 0), (1, 0.01), (0.5, 0.001), (0, 0.005)])
def test_ordinary_stereo_is_averaged_without_a_flag(put, hear, talk, seed, gain, noise):
    both = np.c_[talk(seed) + hiss(1, noise), gain * talk(seed) + hiss(2, noise)]
    np.testing.assert_allclose(hear(put("x.wav", both, subtype="FLOAT")).samples, both.mean(1), atol=1e-6)


@pytest.mark.parametrize("crosstalk", [0, 0.1, 0.4])
@pytest.mark.parametrize("turns", [1, 10])
def test_two_people_on_two_channels_are_flagged_unless_one_is_chosen(put, hear, talk, crosstalk, turns):
    ann = np.concatenate([*(talk(n, 210) for n in range(turns)), np.zeros(48000)])
    bob = np.r_[np.zeros(turns * 48000), talk(99)]
    both = np.c_[ann + crosstalk * across_a_room(bob), 0.5 * (bob + crosstalk * across_a_room(ann))]
    path = put("x.wav", both, subtype="FLOAT")
    with pytest.warns(Doubt, match="different voices.*audio.channel=2"):
        np.testing.assert_allclose(hear(path).samples, both.mean(1), atol=1e-6)
    np.testing.assert_allclose(hear(path, channel="2").samples, both[:, 1], atol=1e-6)


def test_two_people_who_talk_at_once_are_flagged(put, hear, talk):
    with pytest.warns(Doubt, match="different voices"):
        hear(put("x.wav", np.c_[talk(0, 210), np.roll(talk(1), 3000)]))


def test_one_person_on_a_near_and_a_far_microphone_is_read_from_the_near_one(put, hear, talk):
    heard = hear(put("x.wav", np.c_[talk(0), 0.5 * across_a_room(talk(0))], subtype="FLOAT"))
    np.testing.assert_allclose(heard.samples, talk(0), atol=1e-6)


def test_fricatives_that_one_microphone_hears_better_are_not_a_second_voice(put, hear, talk):
    fricatives = np.diff(hiss(0, 0.03, 48004), 4) / 2 * (np.arange(48000) % 12000 > 8000)
    bright = talk(0) + fricatives
    hear(put("x.wav", np.c_[bright, np.convolve(bright, [0.25, 0.5, 0.25], "same")]))
