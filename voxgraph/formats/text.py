"""The one place where bytes become text."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

LIMIT_MB = 256
# In order of trust. UTF-16 and UTF-32 need their byte-order mark, and almost anything is valid Windows-1252.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """The content of a file that is small enough to be text or labels."""
    try:
        if path.stat().st_size > LIMIT_MB << 20:
            raise ValueError(f"{path} is larger than {LIMIT_MB} MB, the limit for text and labels")
        if not path.is_file():
            raise ValueError(f"{path} is not a file")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    r"""Read a UTF-8, UTF-16 or Windows-1252 file, with `\n` for every line ending.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "words.txt")
    ...     _ = path.write_bytes("café\r\n".encode("cp1252"))
    ...     read_text(path)
    'café\n'
    """
    # Phonetic symbols look like noise to the library, so it only says which encodings are valid.
    valid = from_bytes(
        read_bytes(path),
        cp_isolation=ENCODINGS,
        threshold=math.inf,
        steps=1,
        chunk_size=16,
        preemptive_behaviour=False,
    )
    match = min(valid, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise ValueError(f"{path} is not text in a known encoding. Save it as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
