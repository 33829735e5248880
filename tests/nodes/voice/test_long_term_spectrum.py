import numpy as np
import pytest
from parselmouth import Sound
from parselmouth.praat import call

from voxgraph import Audio, Segments
from voxgraph.testing import check_node, noise
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.voice.long_term_spectrum import spectral_slope


@pytest.mark.parametrize("top_hz", [5000, 8000])
def test_slope_and_tilt_are_praats(speech, top_hz):
    spectrum = call(Sound(speech.samples.astype(float) - speech.samples.mean(), speech.rate), "To Ltas", 1)
    line = call(spectrum, "Compute trend line", 1, top_hz)
    theirs = [call(each, "Get slope", 0, 1000, 1000, top_hz, "energy") for each in (spectrum, line)]
    assert next(check_node(spectral_slope, speech, top_hz=top_hz).rows()) == pytest.approx(theirs, abs=0.3)


def test_rate_gain_and_offset_change_nothing(speech):
    other = Audio(resample(speech, rate=44100).samples / 10 + 0.2, 44100)
    assert next(spectral_slope(other).rows()) == pytest.approx(next(spectral_slope(speech).rows()), abs=0.2)


def test_white_noise_is_level_however_long_and_a_scrap_has_no_slope():
    flat, scrap = spectral_slope(noise(26), Segments.of([(0, 25, "long"), (25, 25.01, "scrap")], 26)).rows()
    assert flat == pytest.approx((0, 0), abs=0.1) and np.isnan(scrap).all()
