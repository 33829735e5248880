"""Remembering the file that was read last.

A manifest often lists many stretches of one long file in a row. What cannot be read in part, such as an
MP3 or a TextGrid, is then read once for all of them.
"""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from voxgraph.values.doubt import doubts, flag

T = TypeVar("T")


def cache_last_file(function: Callable[..., T]) -> Callable[..., T]:
    """Make `function(path, *options)` repeat its last result and flags, until the file changes."""

    @lru_cache(maxsize=1)
    def read(_file_version: object, *arguments: Any) -> tuple[T, list[str]]:
        with doubts() as reasons:
            return function(*arguments), reasons

    def cached(path: Path, *options: Any) -> T:
        status = path.stat()
        file_version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        value, reasons = read(file_version, path, *options)
        for reason in reasons:
            flag(reason)
        return value

    return cached
