import numpy as np
import pytest
from scipy.signal import welch

from voxgraph import Audio, Clock, Frames
from voxgraph.testing import check_node, noise, silence, tone
from voxgraph_nodes.accent.envelope import envelope, level
from voxgraph_nodes.accent.filtering import add_noise, time_varying_filter
from voxgraph_nodes.voice.pitch import pitch


def gains(*rows, columns=("500", "1500", "2500")):
    """A second, shared evenly among the rows."""
    return Frames(np.repeat(rows, 200 // len(rows), axis=0).astype(float), Clock(200, 1, 1, 1.0), columns)


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
def test_a_steady_filter_has_the_gains_asked_for(rate):
    sound = noise(1, rate)
    filtered = time_varying_filter(sound, gains([0, 12, -6]))
    (hz, before), (_, after) = (welch(audio.samples, rate, nperseg=rate // 20) for audio in (sound, filtered))
    wanted = np.interp(hz, [500, 1500, 2500], [0, 12, -6])
    np.testing.assert_allclose(10 * np.log10(after / before), wanted, atol=0.6)


def test_the_filter_is_causal():
    click = Audio(np.arange(16000) == 8000, 16000)
    response = time_varying_filter(click, gains([0, 20, -10])).samples
    assert np.abs(response[:8000]).max() < 1e-3 * np.abs(response).max()


def test_a_sudden_change_of_gain_makes_no_click_and_spares_the_rest():
    sound = tone(200)
    result = time_varying_filter(sound, gains([0, 0, 0], [-20, -20, -20])).samples
    np.testing.assert_array_equal(result[:7800], sound.samples[:7800])
    np.testing.assert_allclose(result[8300:], sound.samples[8300:] / 10, atol=1e-5)
    assert np.abs(np.diff(result)).max() <= 1.01 * np.abs(np.diff(sound.samples)).max()


@pytest.mark.parametrize("rate", [16000, 48000])
def test_noise_comes_when_and_as_loud_as_asked(rate):
    result = add_noise(silence(1, rate), gains([-140] * 3, [-30] * 3))
    assert not result.samples[: int(0.48 * rate)].any()
    assert level(envelope(result, pitch(result)).data)[110:190].mean() == pytest.approx(-30, abs=0.7)


def test_bad_filters_are_refused():
    with pytest.raises(ValueError, match="rising frequencies"):
        time_varying_filter(tone(), gains([0, 0], columns=("c1", "c2")))
    with pytest.raises(ValueError, match="every gain"):
        time_varying_filter(tone(), gains([0, np.nan, 0]))
    with pytest.raises(ValueError, match="recording of 1 s"):
        time_varying_filter(tone(seconds=2), gains([0, 0, 0]))


def test_conformance():
    check_node(time_varying_filter, noise(), gains([3, 0, 1]))
    check_node(add_noise, noise(), gains([-30, -40, -50]))
