"""What phones and browsers record (M4A, AAC, WebM, AMR), through PyAV."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from voxgraph.formats.format import Format
from voxgraph.formats.sound.channels import one_channel
from voxgraph.values.arrays import Array
from voxgraph.values.audio import Audio
from voxgraph.values.doubt import flag

# FFmpeg also knows playlists, which name other files and URLs. It gets these containers and no protocol.
CONFINED = {"format_whitelist": "mov,matroska,aac,amr,wav,ogg,mp3,flac", "protocol_whitelist": "none"}
INSTALL = 'Install it with `pip install av`, or `pip install ".[media]"` in a checkout'


def is_media(head: bytes) -> bool:
    """Whether a file's first bytes are MP4, WebM or AMR. Web recorders often name these `.wav`."""
    return head[4:8] == b"ftyp" or head.startswith((b"\x1a\x45\xdf\xa3", b"#!AMR"))


def read_media(path: Path, channel: int | None = None) -> Audio:
    """One channel of the file's first sound track."""
    try:
        import av
    except ImportError:
        raise ValueError(f"M4A, AAC, WebM and AMR need the `media` extra. {INSTALL}") from None

    # Before version 19, PyAV has to be told to let a tag that is not UTF-8 pass.
    tags: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}

    def blocks() -> Iterator[tuple[Array, int]]:
        with path.open("rb") as file, av.open(file, "r", options=CONFINED, **tags) as media:
            if not media.streams.audio:
                raise ValueError("it has no sound track")
            to_float, heard = av.AudioResampler("flt", frame_size=1 << 15), 0.0
            for decoded in chain(media.decode(media.streams.audio[0]), [None]):
                for frame in to_float.resample(decoded):
                    heard += frame.samples / frame.rate
                    yield frame.to_ndarray().reshape(frame.samples, -1), frame.rate
            # Bare AAC and AMR have only a guessed duration, and a video may outlast its sound.
            stated = media.format.name.startswith(("mov", "matroska")) and len(media.streams) == 1
            if stated and heard + 0.25 < (duration := (media.duration or 0) / av.time_base):
                flag(f"it holds {heard:.1f} s of its stated {duration:.1f} s, and may have been cut short")

    try:
        return one_channel(blocks, channel)
    except av.FFmpegError as error:
        raise ValueError(f"it is damaged, or is not sound ({error.strerror})") from None


MEDIA = Format(read_media)
