import sys

import numpy as np
import pytest

from voxgraph import Doubt

pytestmark = pytest.mark.filterwarnings("error::voxgraph.Doubt")


@pytest.fixture
def encode(tmp_path):
    """Three seconds with 440 Hz on the left and 1,000 Hz on the right."""
    av = pytest.importorskip("av")

    def write(name, container, codec):
        tones = 0.3 * np.sin(2 * np.pi * np.outer([440, 1000], np.arange(144000) / 48000))
        frame = av.AudioFrame.from_ndarray(tones.astype(np.float32), format="fltp", layout="stereo")
        frame.rate, frame.pts = 48000, 0
        with av.open(str(tmp_path / name), "w", format=container) as file:
            stream = file.add_stream(codec, rate=48000)
            file.mux([*stream.encode(frame), *stream.encode(None)])
        return tmp_path / name

    return write


def strongest_hz(audio):
    return np.abs(np.fft.rfft(audio.samples)).argmax() / audio.duration


@pytest.mark.parametrize(
    "kind",
    [
        ("x.m4a", "ipod", "aac"),
        ("x.aac", "adts", "aac"),
        ("x.webm", "webm", "libopus"),
        ("x.wav", "webm", "libopus"),
    ],
)
def test_a_phone_or_browser_recording_is_read_even_if_named_wav(encode, hear, kind):
    path = encode(*kind)
    assert hear(path).duration == pytest.approx(3, abs=0.05)
    assert strongest_hz(hear(path, channel="1")) == pytest.approx(440, abs=1)
    assert strongest_hz(hear(path, channel="2", start="1", end="2")) == pytest.approx(1000, abs=1)


def test_a_webm_cut_short_is_flagged(encode, put, hear):
    data = encode("x.webm", "webm", "libopus").read_bytes()
    with pytest.warns(Doubt, match="cut short"):
        hear(put("half.webm", data[: len(data) // 2]))


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_named_m4a_does_not_open_the_file_that_it_lists(
    put, hear, tmp_path, monkeypatch, playlist
):
    pytest.importorskip("av")
    monkeypatch.chdir(tmp_path)
    put("other.wav")
    with pytest.raises(ValueError, match="is not sound"):
        hear(put("x.m4a", playlist))


def test_without_the_extra_the_message_gives_the_install_command(put, hear, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ValueError, match="pip install av"):
        hear(put("x.m4a", b"\0\0\0\x18ftypM4A "))


def test_a_tag_that_is_not_utf8_is_no_obstacle(tmp_path, hear):
    av = pytest.importorskip("av")
    with av.open(str(path := tmp_path / "take.m4a"), "w") as media:
        media.metadata["title"] = "cafe au lait"
        stream = media.add_stream("aac", 16000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.full((1, 16000), 0.1, np.float32), "fltp", "mono")
        frame.rate = 16000
        media.mux([*stream.encode(frame), *stream.encode(None)])
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert hear(path).duration == pytest.approx(1, abs=0.1)
