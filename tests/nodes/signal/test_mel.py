import kaldi_native_fbank as knf
import librosa
import numpy as np
import pytest

from voxgraph import PipelineError, ms, stage
from voxgraph.testing import check_node, noise, tone
from voxgraph_nodes.signal.framing import framing
from voxgraph_nodes.signal.mel import filterbank, mel_matrix, to_hz, to_mel


def test_filterbank_keeps_the_rules():
    check_node(filterbank, framing(noise()))


@pytest.mark.parametrize("scale", ["htk", "slaney"])
def test_the_scales_are_librosas(scale):
    hz = np.linspace(0, 20000, 50)
    assert np.allclose(to_mel(hz, scale), librosa.hz_to_mel(hz, htk=scale == "htk"), rtol=1e-4)
    assert np.allclose(to_hz(to_mel(hz, scale), scale), hz)


def test_slaneys_matrix_is_librosas():
    expected = librosa.filters.mel(sr=22050, n_fft=1024, n_mels=40, fmin=100, fmax=9000)
    assert np.allclose(mel_matrix(22050, 1024, 40, 100, 9000, "slaney"), expected.T, atol=1e-8)


def test_the_kaldi_preset_gives_kaldis_bands(speech):
    options = knf.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    kaldi = knf.OnlineFbank(options)
    kaldi.accept_waveform(16000, speech.samples * 32768)
    expected = [kaldi.get_frame(n) for n in range(kaldi.num_frames_ready)]
    assert np.allclose(filterbank(framing(speech, preset="kaldi"), bands=80).data, expected, atol=0.02)


def test_a_tone_falls_in_the_band_centred_on_it():
    hz = 700 * ((1 + 8000 / 700) ** (10 / 27) - 1)
    frames = filterbank(framing(tone(hz)))
    assert frames.columns[frames.data[0].argmax()] == "mel10"


def test_bands_that_catch_no_bin_hold_the_floor():
    data = filterbank(framing(noise(), width=ms(4)), bands=32, low_hz=10, high_hz=100).data
    assert not data.any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bands": 0}, "bands is from 1 to 512"),
        ({"bands": 300}, "bands is at most 256"),
        ({"high_hz": 9000}, "within 0 to 8000 Hz"),
        ({"low_hz": 500, "high_hz": 400}, "must rise"),
    ],
)
def test_options_out_of_range_are_refused(options, message):
    with pytest.raises((PipelineError, ValueError), match=message):
        stage("filterbank", **options)(framing(noise()))
