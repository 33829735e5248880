"""Where a sound file and its header disagree. libsndfile reads what is there and says nothing."""

import io
import re
import struct
from typing import BinaryIO

from voxgraph.formats.sound.mp3 import first_frame, lengthened
from voxgraph.values.doubt import flag

# Programs that write to a pipe cannot go back to fill in the size, and leave one of these.
UNKNOWN_SIZES = {0x7F000008, 0x7FFFF000, 0x7FFFFFFE, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF}
# By signature: the byte order of sizes, and the name of the chunk that holds the sound.
CHUNKED = {b"RIFF": ("<", b"data"), b"RIFX": (">", b"data"), b"RF64": ("<", b"data"), b"FORM": (">", b"SSND")}
CHUNK_OR_TAG = re.compile(rb"\0?(?:[A-Za-z_][\w ]{3}|ID3|TAG)")


def checked(file: BinaryIO) -> tuple[bytes | None, int]:
    """Refuse or flag a file that was cut short.

    Returns:
        A mended copy if the header would stop the decoder early, and the samples to skip at its start.
    """
    length = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(1024)
    if head[:4] in CHUNKED:
        return _check_chunks(file, head, length), 0
    if (start := first_frame(file, head)) is not None:
        return lengthened(file, start, length)
    if head.startswith(b"OggS"):
        _check_ogg(file, head, length)
    elif head.startswith(b"NIST_1A"):
        _check_sphere(head, length)
    elif head.startswith(b".snd") and len(head) >= 12:
        offset, size = struct.unpack_from(">II", head, 4)
        if size not in UNKNOWN_SIZES:
            check_whole(length - offset, size)
    elif head.startswith(b"riff") and len(head) >= 24:
        check_whole(length + 7, struct.unpack_from("<Q", head, 16)[0])  # Wave64 may count its padding.
    return None, 0


def check_whole(present: int, promised: int) -> None:
    if present < promised:
        share = 100 * max(present, 0) // max(promised, 1)
        raise ValueError(f"it was cut short: it holds {share}% of what its header promises. Copy it again")


def _check_chunks(file: BinaryIO, head: bytes, length: int) -> bytes | None:
    order, wanted = CHUNKED[head[:4]]
    start = 12
    for _ in range(1000):
        file.seek(start)
        if len(chunk := file.read(8)) < 8:
            return None
        name, size = struct.unpack(f"{order}4sI", chunk)
        if name == wanted:
            break
        start += 8 + size + size % 2
    else:
        return None
    present = length - start - 8
    if head[12:16] == b"ds64" and len(head) >= 36:
        check_whole(present, struct.unpack_from("<Q", head, 28)[0])
    elif size not in UNKNOWN_SIZES:
        check_whole(present, size)
        file.seek(start + 8 + size)
        unlisted = present - size > (4096 if size else 0) and not CHUNK_OR_TAG.match(file.read(5))
        if unlisted and wanted == b"data":
            flag("the header was never finished, as after a crash; the sound is read to the end of the file")
            file.seek(0)
            return b"".join([file.read(start + 4), b"\xff" * 4, file.read()[4:]])
    return None


def _check_ogg(file: BinaryIO, head: bytes, length: int) -> None:
    """The last page must be whole, close its stream, and belong to the stream that the first one opened."""
    file.seek(max(length - (1 << 16), 0))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27 or not page[5] & 4 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]]):
        flag("the Ogg stream has no proper end, so it may have been cut short")
    elif page[14:18] != head[14:18]:
        raise ValueError("it holds several Ogg streams, and only the first could be read. Convert it to FLAC")


def _check_sphere(head: bytes, length: int) -> None:
    if b"shorten" in head:
        raise ValueError("it is SPHERE compressed with Shorten. Convert it with `sph2pipe -f wav`")
    fields = {name: int(number) for name, number in re.findall(rb"(\w+) -i (\d+)", head)}
    width = fields.get(b"channel_count", 1) * fields.get(b"sample_n_bytes", 1)
    check_whole(length - 1024, fields.get(b"sample_count", 0) * width)
