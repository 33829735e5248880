"""Decoding through FFmpeg, for all the sound that libsndfile is not trusted with.

Sound is put on the container's clock, so that times agree with a player's and with a video's subtitles.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from voxgraph.formats.sound.blocks import BLOCK_SAMPLES, DAMAGED, Block
from voxgraph.formats.sound.span import LENGTH_TOLERANCE_SECONDS
from voxgraph.values.doubt import flag

# These formats name other files or addresses. FFmpeg gets none of them, and no protocol with which to follow.
PLAYLISTS = {"concat", "dash", "hls", "image2", "imf", "lavfi", "rtp", "rtsp", "sap", "sdp", "vobsub"}
# These are known by their suffix alone, and FFmpeg would make up their rate.
HEADERLESS = {"alaw", "mulaw", "s8", "s16be", "s16le", "u8", "u16be", "u16le"}
FORMATS = ",".join(av.formats_available - PLAYLISTS - HEADERLESS)
CONFINEMENT = {"format_whitelist": FORMATS, "protocol_whitelist": "none"}
# Before version 19, PyAV has to be told to let a tag that is not UTF-8 pass.
TAG_OPTIONS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
# Browsers' timestamps waver, so a smaller jump is no gap. A far larger one is a clock that was reset.
MIN_GAP_SECONDS = 0.1
MAX_GAP_SECONDS = 600
# Half a frame at the start of a stream, or a tag at the end of an MP3, spoils up to this many packets.
MAX_STRAY_PACKETS = 2
# Other data can pass for one packet of sound, but not for this many.
PROBE_PACKETS = 10


@contextmanager
def _open(path: Path, options: dict[str, str]) -> Iterator[Any]:
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=CONFINEMENT | options, **TAG_OPTIONS) as media,
        ):
            yield media
    except av.FFmpegError as error:
        raise ValueError(f"it is damaged, or is not sound ({error.strerror})") from None


def _sound_tracks(media: Any) -> list[Any]:
    tracks = [track for track in media.streams.audio if track.codec_context is not None]
    if not tracks:
        raise ValueError("it has no sound track that can be decoded")
    return tracks


def holds_sound(path: Path) -> bool:
    """Whether the file starts with sound that can be decoded, whatever its suffix."""
    try:
        with _open(path, {}) as media:
            return bool(list(islice(media.decode(_sound_tracks(media)[0]), PROBE_PACKETS)))
    except (ValueError, OSError):
        return False


def stated_seconds(path: Path) -> float | None:
    """The length in the file's header, or FFmpeg's guess at it."""
    with _open(path, {}) as media:
        return media.duration / av.time_base if media.duration else None


def mp3_layout(path: Path) -> tuple[int, int, int, int] | None:
    """For an MP3: its first byte of sound, the samples of delay that are dropped, its frames and its rate."""
    with _open(path, {}) as media:
        track = _sound_tracks(media)[0]
        if media.format.name != "mp3":
            return None
        rate = track.codec_context.sample_rate
        delay = round((track.start_time or 0) * track.time_base * rate)
        starts = [packet.pos for packet in media.demux(track) if packet.size]
        return (starts[0], delay, len(starts), rate) if starts else None


def at_lower_rate(blocks: Iterator[Block], rate: int) -> Iterator[Block]:
    """One channel's blocks, brought down to this rate with no delay."""
    converter = av.AudioResampler("flt", "mono", rate)
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block.channels, "flt", "mono")
        frame.rate = block.rate
        yield from (Block(lower.to_ndarray(), rate) for lower in converter.resample(frame))
    yield from (Block(rest.to_ndarray(), rate) for rest in converter.resample(None))


def decode(path: Path, size_was_checked: bool, ignore_size: bool) -> Iterator[Block]:
    """The first sound track, at the rate and with the channels of its first frame.

    Args:
        size_was_checked: The header has been compared with the file, so its last packet may be short.
        ignore_size: Read a WAV to the end of the file, whatever its header says.
    """
    with _open(path, {"ignore_length": "1"} if ignore_size else {}) as media:
        track, *others = _sound_tracks(media)
        if others:
            flag(
                f"only the first of its {len(others) + 1} sound tracks is read. Save another as its own file"
            )
        origin = (media.start_time or 0) / av.time_base if _has_video(media) else None
        yield from _blocks(_with_silence_before(_frames(media, track, size_was_checked), origin))


def _has_video(media: Any) -> bool:
    """An album's cover is a video stream too, but has no clock."""
    return any(not video.disposition & av.stream.Disposition.attached_pic for video in media.streams.video)


def _frames(media: Any, track: Any, size_was_checked: bool) -> Iterator[Any]:
    """Decode what can be decoded, and flag what is damaged or missing."""
    last_packets, has_begun, bad_packets, is_damaged = {}, False, 0, False
    first_byte = None
    for packet in media.demux():
        if packet.pts is not None:
            last_packets[packet.stream.index] = packet
        if packet.stream.index != track.index:
            continue
        first_byte = packet.pos if first_byte is None else first_byte
        try:
            frames = track.decode(packet)
        except av.FFmpegError:
            bad_packets += 1
            continue
        if frames:
            is_damaged |= bad_packets > (0 if has_begun else MAX_STRAY_PACKETS)
            has_begun, bad_packets = True, 0
            yield from frames
    if is_damaged:
        flag(DAMAGED)
    if not has_begun or size_was_checked:
        return
    ends_badly = bad_packets > (MAX_STRAY_PACKETS if media.format.name == "mp3" else 0)
    if shortfall := _shortfall(media, track, last_packets, media.size - (first_byte or 0)):
        flag(f"it ends {shortfall:.1f} s before its stated length, so it may have been cut short")
    elif ends_badly or any(packet.is_corrupt for packet in last_packets.values()):
        flag("its last packet is not whole, so it may have been cut short")


def _shortfall(media: Any, track: Any, last_packets: dict[int, Any], sound_bytes: int) -> float:
    """The seconds that are missing from the stated length of the file or of its sound track, or 0."""
    ends = {n: float((last.pts + (last.duration or 0)) * last.time_base) for n, last in last_packets.items()}
    stated = (media.duration or 0) / av.time_base
    # Where no length is stated, FFmpeg guesses one that fits the bytes after the tags at the bit rate.
    bit_rate = track.codec_context.bit_rate or 0
    is_guess = not _has_video(media) and 0 < stated * bit_rate / 8 <= 1.001 * sound_bytes
    if is_guess or track.index not in ends:
        return 0.0
    stated_for_track = float((track.duration or 0) * track.time_base)
    missing = max(stated - max(ends.values()), stated_for_track - ends[track.index])
    return missing if missing > LENGTH_TOLERANCE_SECONDS else 0.0


def _with_silence_before(frames: Iterator[Any], origin: float | None) -> Iterator[tuple[float, Any]]:
    """Each frame, with the seconds of silence in all that must come before it to keep it on the clock.

    Args:
        origin: The timestamp of the video's start, in seconds. Without one, the sound starts at 0.
    """
    expected, silence, gaps, rate = origin, 0.0, [], None
    for number, frame in enumerate(frames):
        rate = rate or frame.rate
        # Where files of two rates were joined, FFmpeg goes on counting at the first.
        if frame.time is not None and frame.rate == rate:
            jump = 0.0 if expected is None else frame.time - expected
            if number == 0 and jump > 0:
                silence += jump
            elif jump > MIN_GAP_SECONDS:
                gaps.append(jump)
                silence += jump if jump < MAX_GAP_SECONDS else 0.0
            if number == 0 or abs(jump) > MIN_GAP_SECONDS:
                expected = frame.time
        if expected is not None:
            expected += frame.samples / frame.rate
        yield silence, frame
    if gaps:
        flag(f"its timestamps skip {sum(gaps):.1f} s, where sound was lost or not recorded")


def _blocks(frames: Iterator[tuple[float, Any]]) -> Iterator[Block]:
    """Blocks at the rate and with the channels of the first frame, which may both change along the way."""
    layout, rate, silent_samples = None, 0, 0
    runs = groupby(frames, lambda pair: (pair[0], pair[1].rate, pair[1].layout.name, pair[1].format.name))
    for (silence, run_rate, run_layout, _), run in runs:
        layout, rate = layout or av.AudioLayout(run_layout), rate or run_rate
        while count := min(round(silence * rate) - silent_samples, BLOCK_SAMPLES):
            yield Block(np.zeros((len(layout.channels), count), np.float32), rate)
            silent_samples += count
        # Samples are interleaved, because older PyAV crashes on eight separate planes.
        converter = av.AudioResampler("flt", layout, rate, frame_size=BLOCK_SAMPLES // 4)
        for frame in chain((frame for _, frame in run), [None]):
            for joined in converter.resample(frame):
                yield Block(joined.to_ndarray().reshape(joined.samples, -1).T, rate)
