import struct
import tracemalloc
import wave

import numpy as np
import pytest
import soundfile

import voxgraph
from voxgraph import Audio, Doubt
from voxgraph.formats.sound import blocks
from voxgraph.values.doubt import doubts

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")


def sine(rate=16000, seconds=1.0, hz=440):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(round(rate * seconds)) / rate)


@pytest.mark.parametrize("rate", [8000, 22050, 192000])
@pytest.mark.parametrize(
    ("name", "container", "subtype", "error"),
    [
        ("x.wav", "WAV", "PCM_U8", 2**-7),
        ("x.WAV", "WAV", "PCM_16", 2**-15),
        ("x.wav", "WAVEX", "PCM_24", 2**-22),
        ("x.wav", "WAV", "PCM_32", 2**-22),
        ("x.wav", "WAV", "FLOAT", 2**-22),
        ("x.wav", "RF64", "DOUBLE", 2**-22),
        ("x.wav", "NIST", "PCM_16", 2**-15),
        ("x.Flac", "FLAC", "PCM_24", 2**-22),
        ("x.aiff", "AIFF", "PCM_16", 2**-15),
    ],
)
def test_every_depth_rate_and_container_gives_the_same_sound(
    put, hear, rate, name, container, subtype, error
):
    heard = hear(put(name, sine(rate, 0.1), rate, format=container, subtype=subtype))
    assert heard.rate == rate
    np.testing.assert_allclose(heard.samples, sine(rate, 0.1), atol=error)


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ((1, 0), 1),
        ((0, 1), 1),
        ((1, 0.001), 1),
        ((1, -1), 1),
        ((-0.9, 1), 1),
        ((1, 0.5), 0.75),
        ((0, 1, 1), 1),
    ],
)
def test_stereo_gives_speech_and_not_silence(put, hear, gains, expected):
    heard = hear(put("x.wav", np.outer(sine(), gains), subtype="FLOAT"))
    np.testing.assert_allclose(heard.samples, expected * sine(), atol=1e-6)


def test_a_quiet_second_speaker_on_the_other_channel_is_kept(put, hear):
    both = np.c_[sine(), 0.05 * sine(hz=300)]
    np.testing.assert_allclose(hear(put("x.wav", both, subtype="FLOAT")).samples, both.mean(1), atol=1e-6)


def test_a_channel_can_be_chosen(put, hear):
    path = put("x.wav", np.c_[sine(), sine(hz=300)], subtype="FLOAT")
    for name in ("2", "right"):
        np.testing.assert_allclose(hear(path, channel=name).samples, sine(hz=300), atol=1e-6)
    with pytest.raises(ValueError, match="no channel 3: choose from 1 to 2"):
        hear(path, channel="3")
    with pytest.raises(ValueError, match="counted from 1"):
        hear(path, channel="0")


def test_a_loud_event_late_in_a_file_leaves_the_earlier_samples_alone(put, hear):
    quiet = np.outer(0.01 * sine(), [1, 0.5])
    alone, longer = hear(put("a.wav", quiet)), hear(put("b.wav", np.r_[quiet, 190 * quiet]))
    np.testing.assert_array_equal(longer.samples[:16000], alone.samples)


@pytest.fixture
def variable_mp3(put):
    """Noise and then near silence, so that the first frames are far larger than the rest."""
    samples = np.r_[np.random.default_rng(0).normal(0, 0.1, 8000), 0.01 * sine(seconds=1), np.zeros(40000)]
    return put("x.mp3", samples, bitrate_mode="VARIABLE", compression_level=0.3)


def test_variable_bitrate_mp3_equals_a_decoding_in_one_piece(variable_mp3, hear):
    whole = soundfile.read(variable_mp3, dtype="float32")[0]
    np.testing.assert_allclose(hear(variable_mp3).samples, whole, atol=1e-6)
    np.testing.assert_allclose(
        hear(variable_mp3, start="0.25", end="1").samples, whole[4000:16000], atol=1e-6
    )


TAG = b"ID3\3\0\0\0\0\1\0" + bytes(128)


@pytest.mark.parametrize("tag", [b"", TAG, 2 * TAG, bytes(5000)], ids=len)
def test_an_mp3_without_a_length_header_is_read_to_its_end(variable_mp3, put, hear, tag):
    data = variable_mp3.read_bytes()
    bare = put("bare.mp3", tag + data[data.index(data[:2], 200) :])
    guessed = soundfile.read(put("plain.mp3", bare.read_bytes()[len(tag) :]), dtype="float32")[0]
    heard = hear(bare).samples
    assert 64000 <= len(heard) < 67000
    np.testing.assert_allclose(heard[: len(guessed)], guessed, atol=1e-6)


def test_mp3_files_joined_end_to_end_are_read_whole(variable_mp3, put, hear):
    assert len(hear(put("twice.mp3", 2 * variable_mp3.read_bytes())).samples) >= 2 * 64000


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    return path


@pytest.mark.parametrize("container", ["WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "NIST"])
def test_a_plain_file_cut_short_is_refused(put, hear, container):
    with pytest.raises(ValueError, match=r"x\.wav: it was cut short"):
        hear(cut_short(put("x.wav", sine(), format=container)))


@pytest.mark.parametrize("name", ["x.mp3", "x.ogg", "x.flac", "x.caf"])
def test_another_file_cut_short_is_flagged(put, hear, name):
    with doubts() as reasons:
        hear(cut_short(put(name, np.random.default_rng(0).normal(0, 0.1, 64000))))
    assert "cut short" in reasons[-1]


@pytest.mark.parametrize("suffix", [".ogg", ".flac"])
def test_streams_joined_end_to_end_are_all_read(put, hear, suffix):
    first, second = (put(f"{n}{suffix}", np.random.default_rng(n).normal(0, 0.1, 32000)) for n in (1, 2))
    joined = put(f"x{suffix}", first.read_bytes() + second.read_bytes())
    assert [hear(joined, start=start).duration for start in ("", "1")] == pytest.approx([4, 3], abs=0.05)


def test_an_mp3_that_starts_in_the_middle_of_a_frame_is_read_to_its_end(variable_mp3, put, hear):
    assert hear(put("late.mp3", variable_mp3.read_bytes()[777:])).duration == pytest.approx(4, abs=0.15)


def test_a_large_cover_does_not_hide_that_an_mp3_was_cut_short(variable_mp3, put, hear):
    data = variable_mp3.read_bytes()
    with pytest.warns(Doubt, match="cut short"):
        hear(put("cut.mp3", b"ID3\3\0\0\0\x10\0\0" + bytes(1 << 18) + data[: len(data) // 2]))


@pytest.mark.parametrize(
    ("container", "codec"), [("OGG", "OPUS"), ("OGG", "VORBIS"), ("WAV", "NMS_ADPCM_32"), ("WAV", "GSM610")]
)
def test_codecs_that_libsndfile_knows_best_keep_its_rate_and_samples(put, hear, container, codec):
    path = put("x.wav", sine(seconds=1.01), format=container, subtype=codec)
    assert hear(path).rate == 16000
    np.testing.assert_allclose(
        hear(path).samples, soundfile.read(path, soundfile.info(path).frames)[0], atol=1e-6
    )


@pytest.mark.parametrize(("coding", "cause"), [("ulaw", "sph2pipe"), ("pcm", "damaged|no samples")])
def test_bytes_that_claim_to_be_shorten_are_never_read_as_plain_samples(put, hear, coding, cause):
    data = put("x.sph", sine(), format="NIST").read_bytes()
    header = data[:1024].replace(b"-s3 pcm", f"-s26 {coding},embedded-shorten-v2.00".encode())
    with pytest.raises(ValueError, match=cause):
        hear(put("x.sph", header[:1024] + data[1024:]))


def with_data_size(path, size):
    data = path.read_bytes()
    path.write_bytes(data[:40] + struct.pack("<I", size) + data[44:])
    return path


@pytest.mark.parametrize("size", [0, 8000])
def test_a_header_left_unfinished_by_a_crash_gives_all_the_sound_and_a_flag(put, hear, size):
    with pytest.warns(Doubt, match="never finished"):
        heard = hear(with_data_size(put("x.wav", sine()), size))
    np.testing.assert_allclose(heard.samples, sine(), atol=2**-15)


@pytest.mark.parametrize("size", [0xFFFFFFFF, 0x7FFFEFFC, 0x7FFF0000, 0x80000000])
def test_a_wav_written_to_a_pipe_is_read_whole(put, hear, size):
    assert len(hear(with_data_size(put("x.wav"), size)).samples) == 16000


def test_a_large_chunk_after_the_sound_is_not_sound(put, hear):
    tagged = put("x.wav").read_bytes() + b"id3 " + struct.pack("<I", 9000) + bytes(9000)
    assert len(hear(put("x.wav", tagged)).samples) == 16000


@pytest.mark.parametrize("count", [1, 399, 400])
def test_a_few_samples_of_silence_are_read_as_they_are(put, hear, count):
    assert hear(put("x.wav", np.zeros((count, 2)))).samples.tolist() == [0] * count


@pytest.mark.parametrize(
    ("content", "cause"),
    [(np.zeros(0), "holds no samples"), (b"", "is empty"), (b"<html>Not found</html>", "is not sound")],
)
def test_a_file_without_sound_is_refused(put, hear, content, cause):
    with pytest.raises(ValueError, match=cause):
        hear(put("x.wav", content))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_sample_that_is_not_a_number_is_located(put, hear, bad):
    with pytest.raises(ValueError, match=r"at 0\.500 s is NaN or infinite"):
        hear(put("x.wav", np.r_[np.zeros(8000), bad, 0], subtype="FLOAT"))


def test_clipping_is_flagged_but_reaching_full_scale_is_not(put, hear):
    hear(put("full.wav", 2 * sine()))
    with pytest.warns(Doubt, match="clipped"):
        hear(put("x.wav", np.c_[(3 * sine()).clip(-1, 1), sine()]))


def test_floats_on_the_scale_of_integers_are_flagged(put, hear):
    with pytest.warns(Doubt, match="where full scale is 1"):
        hear(put("x.wav", 32768 * sine(), subtype="FLOAT"))


def test_sound_past_the_stated_length_is_refused(put, hear, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_SAMPLES", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 samples"):
        hear(put("x.wav"))


def test_a_click_after_ten_minutes_is_at_its_exact_sample(put, hear):
    samples = np.zeros(601 * 22050, np.int16)
    samples[600 * 22050] = 20000
    path = put("x.wav", samples, 22050)
    assert hear(path).samples.argmax() == 600 * 22050
    assert hear(path, start="9:59.5").samples.argmax() == 11025


def peak_bytes(read):
    tracemalloc.start()
    try:
        read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_is_near_the_mono_result_and_a_stretch_costs_only_itself(put, hear):
    path = put("x.flac", np.tile(np.int16([[1000, 0], [-1000, 0]]), (2_400_000, 1)), 48000)
    hear(path, end="1")
    assert peak_bytes(lambda: hear(path)) < 1.4 * 4 * 4_800_000
    assert peak_bytes(lambda: hear(path, start="50", end="51")) < 2_000_000


def test_a_stretch_of_a_replaced_lossy_file_is_decoded_anew(put, hear):
    assert hear(put("x.ogg", sine()), end="0.5").samples.std() > 0.3
    assert hear(put("x.ogg", np.zeros(20000)), end="0.5").samples.std() == 0


@pytest.mark.parametrize("name", ["x.wav", "x.ogg"])
def test_a_stretch_outside_the_recording_is_refused_but_rounding_is_not(put, hear, name):
    path = put(name, sine())
    assert hear(path, start="0,5", end="1.01").duration == 0.5
    for times in ({"start": "1"}, {"end": "500"}):
        with pytest.raises(ValueError, match="it lasts 1 s"):
            hear(path, **times)


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
@pytest.mark.parametrize("bits", [16, 24])
def test_samples_from_a_file_are_written_back_exactly(put, hear, tmp_path, suffix, bits):
    top = 2 ** (bits - 1)
    levels = np.r_[-top, top - 1, np.random.default_rng(0).integers(-top, top, 300_000)].astype(np.int32)
    voxgraph.save(hear(put("in.wav", levels << 32 - bits, subtype=f"PCM_{bits}")), tmp_path / f"out{suffix}")
    assert soundfile.info(tmp_path / f"out{suffix}").subtype == f"PCM_{bits}"
    written = soundfile.read(tmp_path / f"out{suffix}", dtype="int32")[0]
    np.testing.assert_array_equal(written >> 32 - bits, levels)


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
def test_output_above_full_scale_is_turned_down_and_flagged(tmp_path, suffix):
    with pytest.warns(Doubt, match="turned down by 6 dB"):
        voxgraph.save(Audio(4 * sine(), 16000), tmp_path / f"x{suffix}")
    np.testing.assert_allclose(soundfile.read(tmp_path / f"x{suffix}")[0], 2 * sine(), atol=1e-6)


def test_nan_is_not_written(tmp_path):
    with pytest.raises(ValueError, match="NaN"):
        voxgraph.save(Audio([0, np.nan], 16000), tmp_path / "x.wav")
    assert not list(tmp_path.iterdir())


def test_a_wav_is_a_bare_header_and_samples_so_its_bytes_never_vary(tmp_path):
    voxgraph.save(Audio(sine(), 16000), tmp_path / "x.wav")
    with wave.open(str(tmp_path / "x.wav")) as file:
        assert (file.getnframes(), file.getsampwidth(), file.getframerate()) == (16000, 3, 16000)
    assert (tmp_path / "x.wav").stat().st_size == 44 + 3 * 16000


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
def test_praat_opens_the_sound_that_we_write(tmp_path, suffix):
    parselmouth = pytest.importorskip("parselmouth")
    voxgraph.save(Audio(sine(22050), 22050), tmp_path / f"x{suffix}")
    sound = parselmouth.Sound(str(tmp_path / f"x{suffix}"))
    assert sound.sampling_frequency == 22050
    np.testing.assert_allclose(sound.values[0], sine(22050), atol=1e-6)
