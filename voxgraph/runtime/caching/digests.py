"""Digests of files, and the check that the file which was hashed is the one that is read."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# What any write, replacement or rename changes: a file's inode, size and two times.
Stamp = tuple[int, int, int, int]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def content_digest(path: str | Path) -> str:
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while block := file.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()


def stamp_of(path: str | Path) -> Stamp:
    status = os.stat(path)  # noqa: PTH116
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class FileDigests(dict[Path, tuple[str, Stamp]]):
    """Each file that a run has met, with its digest and its stamp at the time."""

    def digest(self, path: Path) -> str:
        if path not in self:
            stamp = stamp_of(path)
            self[path] = content_digest(path), stamp
        return self[path][0]

    def among(self, paths: Iterable[Path]) -> "FileDigests":
        return FileDigests({path: self[path] for path in paths if path in self})

    @contextmanager
    def unchanged(self, paths: Iterable[Path]) -> Iterator[None]:
        """Fail unless these files hold what was hashed for the whole of the block."""
        stamps: dict[Path, Stamp] = {}
        for path in paths:
            with suppress(OSError):  # A file that cannot be read is reported by its reader.
                digest, stamps[path] = self.digest(path), stamp_of(path)
                # A backup or a change of owner moves the stamp and leaves the content.
                if stamps[path] != self[path][1] and content_digest(path) == digest:
                    self[path] = digest, stamps[path]
        yield
        for path, stamp in stamps.items():
            if not stamp == self[path][1] == stamp_of(path):
                raise ValueError(f"{path} was changed during the run. Run it again")
