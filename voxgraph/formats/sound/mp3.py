"""libsndfile stops an MP3 at the length that it expects, which is a guess unless the first frame gives it."""

import struct
from typing import BinaryIO

from voxgraph.values.doubt import flag

RATES = (44100, 48000, 32000)


def first_frame(file: BinaryIO, head: bytes) -> int | None:
    """Where the MPEG Layer III frames start, after any ID3 tag, or None if this is something else."""
    start = 0
    if head.startswith(b"ID3") and len(head) > 10:
        start = 10 + sum(byte << shift for byte, shift in zip(head[6:10], (21, 14, 7, 0)))
        file.seek(start)
        head = file.read(4096)
        start += len(head) - len(head := head.lstrip(b"\0"))
    is_frame = len(head) > 64 and head[0] == 0xFF and head[1] & 0xE6 == 0xE2 and head[2] & 0x0C != 0x0C
    return start if is_frame else None


def lengthened(file: BinaryIO, start: int, length: int) -> tuple[bytes | None, int]:
    """A copy that will be decoded to its end, if one is needed, and the samples that it adds at the start.

    The guess is the file's size over the first frame's. So the copy begins with the smallest frame there
    is, a silent one.
    """
    file.seek(start)
    frame = file.read(64)
    if (tag := max(frame.find(b"Xing", 0, 44), frame.find(b"Info", 0, 44))) > 0:
        fields, _, size = struct.unpack_from(">3I", frame, tag + 4)
        if fields & 3 == 3 and length - start < 0.98 * size:
            flag("the MP3 is shorter than its header says, so it may have been cut short")
        if fields & 3 == 1 or (fields & 3 == 3 and length - start < 1.02 * size + 4096):
            return None, 0
    version = frame[1] >> 3 & 3
    rate = RATES[frame[2] >> 2 & 3] >> {3: 0, 2: 1}.get(version, 2)
    samples, bits_per_second = (1152, 32000) if version == 3 else (576, 8000)
    header = bytes([0xFF, frame[1] | 1, 0x10 | frame[2] & 0x0C, frame[3]])
    return header.ljust(samples * bits_per_second // 8 // rate, b"\0") + frame + file.read(), samples
