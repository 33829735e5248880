import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voxgraph import Audio, Duration, PipelineError, ms, stage
from voxgraph.testing import check_node, noise, silence
from voxgraph_nodes.signal.energy import energy
from voxgraph_nodes.signal.framing import framing
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.signal.spans import excerpt


def test_framing_keeps_the_rules():
    check_node(framing, noise())
    check_node(framing, noise(), preset="librosa")


@given(st.integers(-30, 30), st.integers(0, 40))
def test_an_excerpt_has_zeros_outside_the_samples(start, length):
    expected = [n + 1 if 0 <= n < 10 else 0 for n in range(start, start + length)]
    assert excerpt(np.arange(1, 11), start, start + length).tolist() == expected


@given(st.integers(2, 900), st.integers(1, 900), st.booleans())
def test_blocks_hold_every_window_in_order(width, hop, centred):
    audio = noise(3, 1000)
    windows = framing(audio, width=ms(width), hop=ms(hop), centred=centred)
    padded = np.pad(audio.samples, width // 2 if centred else 0)
    expected = [padded[start : start + width] for start in range(0, len(padded) - width + 1, hop)]
    assert np.array_equal(np.vstack([block for _, block in windows.blocks()]), expected)


def test_windows_are_a_view_of_the_samples():
    audio = noise(20)
    assert all(np.shares_memory(block, audio.samples) for _, block in framing(audio).blocks())


def test_reversed_samples_can_be_framed():
    backwards = noise().samples[::-1]
    view, copy = (energy(framing(Audio(samples, 16000))).data for samples in (backwards, backwards.copy()))
    assert np.array_equal(view, copy)


@pytest.mark.parametrize("length", [0, 1, 399])
def test_less_than_a_window_is_refused_with_the_length_needed(length):
    with pytest.raises(ValueError, match=rf"has {length} samples, and one window needs 400 \(25 ms"):
        framing(Audio(np.ones(length), 16000))


@pytest.mark.parametrize(("length", "count"), [(400, 1), (559, 1), (560, 2)])
def test_only_whole_windows_count(length, count):
    assert len(framing(Audio(np.ones(length), 16000))) == count


def test_centred_windows_need_one_sample_and_start_at_time_zero():
    assert energy(framing(Audio(np.ones(1), 16000), preset="librosa")).times.tolist() == [0]
    with pytest.raises(ValueError, match="too short"):
        framing(silence(0), preset="librosa")


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e30])
def test_a_sample_that_is_no_sound_is_refused_with_its_time(bad):
    samples = noise().samples.copy()
    samples[8000] = bad
    with pytest.raises(ValueError, match=r"sample at 0\.500 s"):
        framing(Audio(samples, 16000))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hop": ms(0)}, "hop 0ms is 0 samples"),
        ({"width": ms(0.1)}, "width 0.1ms is 1 samples"),
        ({"width": Duration(1e9)}, "outside 2 to"),
        ({"preset": "sphinx"}, "only: htk, kaldi, librosa"),
    ],
)
def test_options_out_of_range_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        framing(noise(), **options)


def test_an_emphasis_out_of_range_is_refused_before_the_run():
    with pytest.raises(PipelineError, match="from 0 to 1"):
        stage("framing", emphasis=97)


@pytest.mark.parametrize("preset", ["htk", "kaldi", "librosa"])
def test_a_click_at_600_s_of_a_22050_hz_file_is_placed_within_a_frame(preset):
    samples = np.zeros(601 * 22050, np.float32)
    samples[600 * 22050] = 1
    frames = energy(framing(Audio(samples, 22050), preset=preset))
    assert abs(frames.times[frames.column("energy") > 0].mean() - 600) <= frames.clock.step / 2


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize(("own", "rate"), [(48000, 16000), (44100, 16000), (8000, 22050), (16001, 16000)])
def test_windows_at_another_rate_are_those_of_the_resampled_recording(own, rate, centred):
    audio = noise(14.321, own)
    windows = framing(audio, rate=rate, centred=centred)
    expected = framing(resample(audio, rate=rate), centred=centred)
    assert len(windows) == len(expected)
    for (_, block), (_, whole) in zip(windows.blocks(), expected.blocks(), strict=True):
        assert np.abs(block - whole).max() < 1e-6


def test_the_length_needed_is_counted_in_the_recordings_own_samples():
    assert len(check_node(framing, Audio(np.ones(1198), 48000), rate=16000)) == 1
    with pytest.raises(ValueError, match="has 1197 samples, and one window needs 1198"):
        framing(Audio(np.ones(1197), 48000), rate=16000)
