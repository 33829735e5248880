"""Whether a file holds all the sound that its header promises.

Both decoders read what is there and say nothing, so the size in the header is compared with the file's.
"""

import io
import re
import struct
from typing import BinaryIO

from voxgraph.values.doubt import flag

# A program that writes to a pipe cannot go back to fill in the size, and leaves one near a limit instead.
PLACEHOLDER_SIZES = (
    range(0x7EFF0000, 0x7F010000),
    range(0x7FFE0000, 0x80010000),
    range(0xFFFF0000, 1 << 32),
    range(1 << 62, 1 << 64),
)
# By signature: the byte order of sizes, and the name of the chunk that holds the sound.
CHUNKED = {b"RIFF": ("<", b"data"), b"RIFX": (">", b"data"), b"RF64": ("<", b"data"), b"FORM": (">", b"SSND")}
MAX_CHUNKS = 1000
# What may follow the sound: another chunk, a tag, or a little padding.
CHUNK_OR_TAG = re.compile(rb"\0?(?!RIFF)(?:[A-Za-z_][\w ]{3}|ID3|TAG)")
MAX_PADDING_BYTES = 4096
SPHERE_HEADER_BYTES = 1024
MAX_OGG_PAGE_BYTES = 1 << 16


def check_header(file: BinaryIO, head: bytes) -> bool:
    """Refuse or flag a file that was cut short.

    Returns:
        Whether it is a WAV whose sound goes on beyond the size in its header.
    """
    length = file.seek(0, io.SEEK_END)
    if head[:4] in CHUNKED:
        return _check_chunks(file, head, length)
    if head.startswith(b"OggS"):
        _check_ogg(file, length)
    elif head.startswith(b"NIST_1A") and b"law,embedded-shorten" in head:
        raise ValueError("it is SPHERE compressed with Shorten. Convert it with `sph2pipe -f wav`")
    elif head.startswith(b"NIST_1A") and b"shorten" not in head:
        fields = {name: int(number) for name, number in re.findall(rb"(\w+) -i (\d+)", head)}
        frame_bytes = fields.get(b"channel_count", 1) * fields.get(b"sample_n_bytes", 1)
        _check_size(length - SPHERE_HEADER_BYTES, fields.get(b"sample_count", 0) * frame_bytes)
    elif head.startswith(b".snd"):
        _check_size(length - int.from_bytes(head[4:8], "big"), int.from_bytes(head[8:12], "big"))
    elif head.startswith(b"riff"):  # Wave64 may count up to seven bytes of padding.
        _check_size(length + 7, int.from_bytes(head[16:24], "little"))
    return False


def _check_size(present: int, promised: int) -> None:
    if present < promised and not any(promised in sizes for sizes in PLACEHOLDER_SIZES):
        percent = 100 * max(present, 0) // max(promised, 1)
        raise ValueError(f"it was cut short: it holds {percent}% of what its header promises. Copy it again")


def _check_chunks(file: BinaryIO, head: bytes, length: int) -> bool:
    byte_order, sound_chunk = CHUNKED[head[:4]]
    file.seek(12)
    for _ in range(MAX_CHUNKS):
        if len(chunk := file.read(8)) < 8:
            return False
        name, size = struct.unpack(f"{byte_order}4sI", chunk)
        if name == sound_chunk:
            break
        file.seek(size + size % 2, io.SEEK_CUR)
    else:
        return False
    if head[12:16] == b"ds64":
        size = int.from_bytes(head[28:36], "little")
    present = length - file.tell()
    _check_size(present, size)
    if sound_chunk != b"data" or present - size <= (MAX_PADDING_BYTES if size else 0):
        return False
    file.seek(size, io.SEEK_CUR)
    return not CHUNK_OR_TAG.match(file.read(5))


def _check_ogg(file: BinaryIO, length: int) -> None:
    """The last page must be whole and close its stream. A page has 27 bytes and then a list of sizes."""
    file.seek(max(length - MAX_OGG_PAGE_BYTES, 0))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    closes_stream = len(page) >= 27 and page[5] & 4
    if not closes_stream or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]]):
        flag("the Ogg stream has no proper end, so it may have been cut short")
