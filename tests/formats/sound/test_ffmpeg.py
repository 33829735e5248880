"""Containers and codecs, each made here from a known sweep and compared with it."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest

from voxgraph import Doubt
from voxgraph.values.doubt import doubts

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")
SECONDS = 4


def sweep(rate):
    """Its frequency tells the time, so a delay shows in a correlation."""
    time = np.arange(SECONDS * rate) / rate
    return np.float32(0.3 * np.sin(2 * np.pi * (200 * time + 300 * time**2)))


def delay(audio, at=2):
    """How late the stretch of the sweep from `at` seconds is found."""
    piece = sweep(audio.rate)[round(at * audio.rate) :][: audio.rate // 2]
    size = 2 * len(audio.samples)
    match = np.fft.irfft(np.fft.rfft(audio.samples, size) * np.fft.rfft(piece, size).conj())
    return match.argmax() / audio.rate - at


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def encoded(
    container, codec, rate=16000, *, video=0, late=0, layout="mono", keep=None, piped=False, tracks=1
):
    """The bytes of a file.

    Args:
        video: Seconds of a picture beside the sound.
        late: When the sound starts.
        keep: Says of a packet's time whether it is written.
    """
    with av.open(file := Pipe() if piped else io.BytesIO(), "w", format=container) as media:
        media.metadata["title"] = "cafe au lait"
        sounds = [media.add_stream(codec, rate, layout=layout, bit_rate=48000) for _ in range(tracks)]
        packets = []
        if video:
            picture = media.add_stream("libvpx" if container == "webm" else "mpeg4", 5, width=32, height=32)
            for number in range(5 * video):
                frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                frame.pts = number
                packets += picture.encode(frame)
            packets += picture.encode(None)
        for sound in sounds:
            channels = np.tile(sweep(rate), (len(av.AudioLayout(layout).channels), 1))
            frame = av.AudioFrame.from_ndarray(channels.T.reshape(1, -1), "flt", layout)
            frame.rate, frame.pts, frame.time_base = rate, late * rate, Fraction(1, rate)
            packets += [*sound.encode(frame), *sound.encode(None)]
        for packet in sorted((packet for packet in packets if packet.size), key=time_of):
            if keep is None or keep(time_of(packet)):
                media.mux(packet)
    return file.getvalue()


def time_of(packet):
    return packet.dts * packet.time_base


@pytest.mark.parametrize("name", ["x.wav", "x.mp3", "x.unknown"])
@pytest.mark.parametrize(
    ("container", "codec", "rate", "codec_delay"),
    [
        ("ipod", "aac", 16000, 0),
        ("mov", "pcm_s16le", 16000, 0),
        ("adts", "aac", 16000, 1024),
        ("webm", "libopus", 48000, 0),
        ("matroska", "flac", 16000, 0),
        ("caf", "alac", 16000, 0),
        ("ogg", "flac", 16000, 0),
        ("wav", "g722", 16000, 22),
        ("asf", "wmav2", 16000, -512),
    ],
)
def test_any_codec_is_read_whole_under_any_suffix(put, hear, name, container, codec, rate, codec_delay):
    heard = hear(put(name, encoded(container, codec, rate)))
    assert (heard.rate, heard.duration) == (rate, pytest.approx(SECONDS, abs=0.13))
    assert delay(heard) == pytest.approx(codec_delay / rate, abs=0.007)


@pytest.mark.parametrize(
    ("container", "codec"),
    [("wav", "pcm_s16le"), ("w64", "pcm_s16le"), ("wav", "g722"), ("flac", "flac"), ("matroska", "flac")],
)
def test_a_file_that_was_written_to_a_pipe_is_read_whole(put, hear, container, codec):
    path = put("x.wav", encoded(container, codec, piped=True))
    assert hear(path).duration == SECONDS
    assert delay(hear(path, start="1")) == pytest.approx(-1, abs=0.002)


@pytest.mark.parametrize("layout", ["stereo", "7.1"])
def test_a_channel_and_a_stretch_can_be_chosen(put, hear, layout):
    heard = hear(put("x.mov", encoded("mov", "pcm_f32le", layout=layout)), channel="2", start="1", end="2")
    np.testing.assert_array_equal(heard.samples, sweep(16000)[16000:32000])


def test_a_flac_cut_without_recoding_counts_from_its_own_start(put, hear):
    whole = encoded("flac", "flac")
    with av.open(io.BytesIO(whole)) as media:
        packets = [(packet.pos, packet.pts) for packet in media.demux() if packet.size]
    (header_end, _), (position, first) = packets[0], packets[10]
    path = put("x.flac", whole[:header_end] + whole[position:])
    np.testing.assert_allclose(hear(path).samples, sweep(16000)[first:], atol=1e-4)
    np.testing.assert_allclose(hear(path, start="2").samples, sweep(16000)[first + 32000 :], atol=1e-4)


@pytest.mark.parametrize(("container", "codec"), [("mp4", "aac"), ("matroska", "flac"), ("mpegts", "mp2")])
def test_sound_that_starts_late_is_on_the_videos_clock(put, hear, container, codec):
    heard = hear(put("x.mp4", encoded(container, codec, 48000, video=7, late=1)))
    assert delay(heard) == pytest.approx(1, abs=0.005)


def test_sound_after_a_gap_keeps_its_time(put, hear):
    with pytest.warns(Doubt, match=r"skip 1\.0 s"):
        heard = hear(put("x.mkv", encoded("matroska", "flac", keep=lambda time: not 0.5 < time < 1.5)))
    assert delay(heard) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize(
    ("container", "codec", "video"),
    [("webm", "libopus", 0), ("webm", "libopus", 6), ("matroska", "flac", 4), ("adts", "aac", 0)],
)
def test_a_file_cut_short_is_flagged_but_a_video_may_outlast_its_sound(put, hear, container, codec, video):
    data = encoded(container, codec, 48000, video=video)
    hear(put("whole.mkv", data))
    with pytest.warns(Doubt, match="cut short"):
        hear(put("half.mkv", data[: len(data) // 2]))


@pytest.mark.parametrize(("container", "codec"), [("mp3", "libmp3lame"), ("flac", "flac"), ("ipod", "aac")])
def test_damage_in_the_middle_is_flagged_and_the_rest_is_read(put, hear, container, codec):
    data = encoded(container, codec)
    middle = len(data) // 2
    with doubts() as reasons:
        heard = hear(put("x.mp3", data[:middle] + bytes(1000) + data[middle + 1000 :]))
    assert "damaged" in " ".join(reasons)
    assert heard.duration > SECONDS - 0.6


def test_files_of_two_rates_that_were_joined_keep_their_lengths(put, hear):
    with doubts():
        heard = hear(put("x.aac", encoded("adts", "aac") + encoded("adts", "aac", 48000, layout="stereo")))
    assert (heard.rate, heard.duration) == (16000, pytest.approx(2 * SECONDS, abs=0.2))


def test_a_second_sound_track_is_not_passed_over_in_silence(put, hear):
    with pytest.warns(Doubt, match="first of its 2 sound tracks"):
        hear(put("x.mkv", encoded("matroska", "flac", tracks=2)))


def test_a_silent_film_is_refused(put, hear):
    with pytest.raises(ValueError, match="no sound track"):
        hear(put("x.mkv", encoded("matroska", "flac", video=1, tracks=0)))


@pytest.mark.parametrize("name", ["x.m4a", "x.m3u8", "x.ffconcat"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_does_not_open_the_file_that_it_lists(put, hear, tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    put("other.wav")
    with pytest.raises(ValueError, match=r"is (not|neither) sound"):
        hear(put(name, playlist))


def test_a_tag_that_is_not_utf8_is_no_obstacle(put, hear):
    path = put("x.m4a", encoded("ipod", "aac").replace(b"cafe", b"caf\xe9"))
    assert hear(path).duration == pytest.approx(SECONDS, abs=0.1)
