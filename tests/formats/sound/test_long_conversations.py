"""A long conversation is brought down to 16 kHz as it is read."""

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Conversation, Doubt


@pytest.fixture(autouse=True)
def every_second_is_long(monkeypatch):
    monkeypatch.setattr("voxgraph.formats.sound.excerpt.LONG_SECONDS", 1)


def turns(times):
    """Two voices that take turns of a second, each on its own channel."""
    loudness = np.sin(np.pi * times) ** 2 / 2
    return np.array([loudness * (times // 1 % 2 == n) * np.sin(2000 * (n + 1) * times) for n in (0, 1)])


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
def test_times_channels_and_the_exact_duration_are_kept(tmp_path, rate):
    times = np.arange(8 * rate + 1) / rate
    too_high = np.sin(2 * np.pi * 11000 * times) / 100 * (rate > 22000)
    soundfile.write(tmp_path / "x.wav", (turns(times) + too_high).T, rate)
    audio = voxgraph.load(tmp_path / "x.wav", Conversation)
    assert (audio.rate, audio.duration) == (min(rate, 16000), len(times) / rate)
    expected = turns(np.arange(len(audio.samples)) / audio.rate)[:, 20:-20]
    np.testing.assert_allclose(audio.channels[:, 20:-20], expected, atol=1e-3)
    np.testing.assert_allclose(audio.samples[20:-20], expected.mean(axis=0), atol=1e-3)


def test_clipping_is_still_seen(tmp_path):
    soundfile.write(tmp_path / "x.wav", (2 * turns(np.arange(96000) / 48000)[0]).clip(-0.5, 0.5), 48000)
    with pytest.warns(Doubt, match="clipped"):
        assert voxgraph.load(tmp_path / "x.wav", Conversation).rate == 16000


def test_a_short_one_keeps_its_rate(tmp_path):
    soundfile.write(tmp_path / "x.wav", np.zeros(40000), 48000)
    assert voxgraph.load(tmp_path / "x.wav", Conversation).rate == 48000
