import tracemalloc

import kaldi_native_fbank as knf
import librosa
import numpy as np
import pytest
import scipy.fft
import soundfile
import soxr

from voxgraph import Audio, PipelineError, stage
from voxgraph.testing import check_node, noise, silence
from voxgraph_nodes.signal.cepstra import dct_matrix, mfcc
from voxgraph_nodes.signal.deltas import deltas
from voxgraph_nodes.signal.framing import framing

PRESETS = ["htk", "kaldi", "librosa"]


def at_rate(audio, rate):
    """With a little noise, so that no band is down at the rounding error, and an offset."""
    samples = soxr.resample(audio.samples, audio.rate, rate)
    return Audio(samples + noise(len(samples) / rate, rate, level=1e-3).samples + 0.01, rate)


def htk_book_mfcc(audio):
    """One window and one bin at a time, in float64, by the formulas of the HTK Book."""
    width, hop = int(audio.rate * 0.025), audio.rate // 100
    size = 2 ** int(np.ceil(np.log2(width)))
    mels = 2595 * np.log10(1 + np.fft.rfftfreq(size, 1 / audio.rate) / 700)
    for start in range(0, len(audio.samples) - width + 1, hop):
        window = audio.samples[start : start + width] * 32768.0
        magnitudes = abs(
            np.fft.rfft((window - 0.97 * np.r_[window[0], window[:-1]]) * np.hamming(width), size)
        )
        bands = np.zeros(28)
        for magnitude, place in zip(magnitudes[1:-1], mels[1:-1] / mels[-1] * 27):
            bands[int(place) : int(place) + 2] += magnitude * (1 - place % 1), magnitude * (place % 1)
        cepstrum = scipy.fft.dct(np.log(np.maximum(bands[1:-1], 1)))[:13] / np.sqrt(52)
        yield np.roll(cepstrum * (1 + 11 * np.sin(np.pi * np.arange(13) / 22)), -1)


@pytest.mark.parametrize("preset", PRESETS)
def test_mfcc_keeps_the_rules(preset):
    check_node(mfcc, framing(noise(), preset=preset))


def test_the_cosine_transform_is_scipys():
    assert np.allclose(dct_matrix(26, 13), scipy.fft.dct(np.eye(26), norm="ortho")[:, :13], atol=1e-7)


def test_the_htk_preset_gives_hcopys_numbers(data):
    folder = data / "formats" / "htk_features"
    audio = Audio(np.fromfile(folder / "PyHTK_file.raw", "<i2") / 32768, 16000)
    expected = np.fromfile(folder / "PyHTK_file.htk", ">f4", offset=12).reshape(-1, 39)
    assert np.allclose(deltas(mfcc(framing(audio), low_hz=80, high_hz=7500)).data, expected, atol=3e-4)


def test_the_htk_presets_defaults_give_hcopys_compressed_numbers(data):
    stem = data / "formats" / "htk_features" / "HTK_pizza_order_s10"
    scales, offsets = np.fromfile(f"{stem}.mfc", ">f4", 78, offset=12).reshape(2, 39)
    stored = np.fromfile(f"{stem}.mfc", ">i2", offset=12 + 78 * 4)[:-1].reshape(-1, 39)  # then a checksum
    frames = deltas(mfcc(framing(Audio(*soundfile.read(f"{stem}.wav")))))
    assert np.allclose(frames.data, (stored + offsets) / scales, atol=1e-3)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 48000])
def test_the_htk_preset_follows_the_htk_book(speech, rate):
    audio = at_rate(Audio(speech.samples[16000:19200], 16000), rate)
    frames = mfcc(framing(audio))
    assert frames.columns == (*(f"c{n}" for n in range(1, 13)), "c0")
    assert np.allclose(frames.data, list(htk_book_mfcc(audio)), atol=1e-3)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 22050, 44100, 192000])
def test_the_kaldi_preset_gives_kaldis_numbers(speech, rate):
    audio = at_rate(speech, rate)
    options = knf.MfccOptions()
    options.frame_opts.dither, options.frame_opts.samp_freq = 0, rate
    kaldi = knf.OnlineMfcc(options)
    kaldi.accept_waveform(rate, audio.samples * 32768)
    expected = [kaldi.get_frame(n) for n in range(kaldi.num_frames_ready)]
    assert np.allclose(mfcc(framing(audio, preset="kaldi")).data, expected, atol=5e-3)


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100])
def test_the_librosa_preset_gives_librosas_numbers_and_times(speech, rate):
    audio = Audio(soxr.resample(speech.samples, 16000, rate), rate)
    frames, expected = mfcc(framing(audio, preset="librosa")), librosa.feature.mfcc(y=audio.samples, sr=rate)
    assert np.allclose(frames.data, expected.T, atol=5e-3)
    assert np.allclose(frames.times, librosa.times_like(expected, sr=rate))


@pytest.mark.parametrize(
    ("preset", "level"), [("htk", 0), ("kaldi", np.log(2.0**-23)), ("librosa", -100 * 128**0.5)]
)
def test_silence_gives_each_tools_floor(preset, level):
    frames = mfcc(framing(silence(), preset=preset))
    assert np.allclose(frames.column("c0"), level)
    assert np.allclose(np.delete(frames.data, frames.columns.index("c0"), axis=1), 0, atol=1e-3)


@pytest.mark.parametrize("preset", ["htk", "kaldi"])
def test_a_loud_event_late_in_the_file_leaves_earlier_frames_alone(speech, preset):
    quiet = speech.samples * 1e-3
    clipped = np.sign(noise().samples)
    alone, followed = (
        mfcc(framing(Audio(x, 16000), preset=preset)).data for x in (quiet, np.r_[quiet, clipped])
    )
    assert np.isfinite(followed).all()
    assert np.allclose(followed[: len(alone)], alone, atol=1e-3)


@pytest.mark.parametrize("preset", PRESETS)
def test_memory_is_the_bands_and_a_few_blocks(preset):
    audio = noise(120, 48000)
    tracemalloc.start()
    mfcc(framing(audio, preset=preset))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * audio.samples.nbytes + 6e6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": 0}, "keep is from 1"),
        ({"keep": 27}, "number of bands, 26"),
        ({"lifter": -1}, "lifter is at least 0"),
    ],
)
def test_options_out_of_range_are_refused(options, message):
    with pytest.raises((PipelineError, ValueError), match=message):
        stage("mfcc", **options)(framing(noise()))
