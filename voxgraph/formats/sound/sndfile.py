"""Sound through libsndfile: WAV, FLAC, AIFF, SPHERE, Ogg, MP3 and their kin, known by content."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from voxgraph.formats.format import Format
from voxgraph.formats.sound.channels import check_length, one_channel
from voxgraph.formats.sound.headers import check_whole, checked
from voxgraph.formats.sound.media import is_media, read_media
from voxgraph.formats.sound.span import WHOLE, Span
from voxgraph.values.arrays import Array
from voxgraph.values.audio import Audio
from voxgraph.values.doubt import flag

BLOCK_SAMPLES = 1 << 18
UNKNOWN_LENGTH = 1 << 62
EXACT = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")


class Stream(soundfile.SoundFile):  # type: ignore[misc]
    """A file read straight through. Otherwise soundfile seeks after each block, which garbles MP3."""

    def seekable(self) -> bool:
        return False


def seeks_exactly(path: Path) -> bool:
    """Whether a stretch of the file can be decoded alone, to the same samples."""
    try:
        with Stream(path) as sound:
            return bool(sound.subtype.startswith(EXACT))
    except soundfile.LibsndfileError:
        return False


def read_sound(path: Path, channel: int | None = None, span: Span = WHOLE) -> Audio:
    """One channel of a file. Give a span only where it `seeks_exactly`."""
    with path.open("rb") as file:
        head = file.read(16)
        if not head:
            raise ValueError("the file is empty")
        if is_media(head):
            return read_media(path, channel)
        mended, skip = checked(file)

    def blocks() -> Iterator[tuple[Array, int]]:
        with Stream(path if mended is None else io.BytesIO(mended)) as sound:
            if skip:
                sound.read(skip)
            yield from _blocks(sound, span)

    try:
        return one_channel(blocks, channel)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"it is damaged, or is not sound ({error.error_string.rstrip('.')})") from None


def _blocks(sound: Stream, span: Span) -> Iterator[tuple[Array, int]]:
    position, stop = span.samples(sound.samplerate, sound.frames)
    if stated := stop < UNKNOWN_LENGTH and sound.subtype.startswith(EXACT):
        check_length(stop - position)
    if position:
        sound.seek(position)
    while position < stop:
        count = min(stop - position, BLOCK_SAMPLES // sound.channels)
        if sound.subtype == "PCM_16":  # numpy converts these twice as fast as libsndfile.
            block = sound.read(count, "int16", always_2d=True) * np.float32(2**-15)
        else:
            block = sound.read(count, "float32", always_2d=True)
        if not len(block):
            break
        position += len(block)
        yield block, sound.samplerate
    if stated:
        check_whole(position, stop)


def write_sound(audio: Audio, container: str) -> bytes:
    """16 bits where that is exact, else 24. Sound above full scale is turned down, and flagged."""
    samples = audio.samples
    peak = max(float(samples.max(initial=0)), -float(samples.min(initial=0)))
    if not np.isfinite(peak):
        raise ValueError("the sound has samples that are NaN or infinite, so it cannot be written")
    if not len(samples) and container == "FLAC":
        raise ValueError("the sound has no samples, so it cannot be written as FLAC")
    if peak > 1:
        flag(f"the sound went above full scale, and was turned down by {20 * np.log10(peak):.2g} dB")

    def levels() -> Iterator[Array]:
        for start in range(0, len(samples), BLOCK_SAMPLES):
            scaled = samples[start : start + BLOCK_SAMPLES] * np.float32(2**23 / max(peak, 1))
            yield np.rint(scaled).clip(-(2**23), 2**23 - 1).astype(np.int32) << 8

    subtype = "PCM_24" if any((block & 0xFFFF).any() for block in levels()) else "PCM_16"
    file = io.BytesIO()
    try:
        with Stream(file, "w", audio.rate, 1, subtype, format=container) as sound:
            for block in levels():
                sound.write(block)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"the sound cannot be written as {container}: {error.error_string}") from None
    return file.getvalue()


SOUND = Format(read_sound)
WAV = Format(read_sound, partial(write_sound, container="WAV"))
FLAC = Format(read_sound, partial(write_sound, container="FLAC"))
