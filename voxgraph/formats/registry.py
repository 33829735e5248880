"""Choosing a reader or a writer by a value's type and a file's suffix."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from voxgraph.catalogue import Catalogue, catalogue
from voxgraph.formats.format import Format

T = TypeVar("T")
ANY_SUFFIX = ".*"


class Formats:
    """The formats of one type, then those of its bases. `object` has the `.npz` archive."""

    def __init__(self, known: Catalogue, kind: Any) -> None:
        self.name = kind.__name__
        self.entries = [
            (entry.name.removeprefix(base.__name__), entry)
            for base in kind.__mro__
            for entry in known.all("format")
            if entry.name.startswith(f"{base.__name__}.")
        ]

    @cached_property
    def readable(self) -> list[str]:
        """The suffixes that have a reader, in lower case and without the archive's."""
        own = [(suffix, entry) for suffix, entry in self.entries if not entry.name.startswith("object.")]
        found = [suffix.lower() for suffix, entry in own if suffix != ANY_SUFFIX and entry.load().read]
        return list(dict.fromkeys(found))

    @cached_property
    def writers(self) -> dict[str, Format]:
        """The formats that can be written, by suffix. The default comes first."""
        found: dict[str, Format] = {}
        for suffix, entry in self.entries:
            if suffix != ANY_SUFFIX and entry.load().write:
                found.setdefault(suffix, entry.load())
        return found

    def reader(self, wanted: str) -> Callable[[Path], Any]:
        for match in (wanted.lower(), ANY_SUFFIX):
            for suffix, entry in self.entries:
                found: Format | None = entry.load() if suffix.lower() == match else None
                if found and found.read:
                    return found.read
        choices = ", ".join(self.readable) or ".npz"
        raise ValueError(f"{self.name} cannot be read from a '{wanted}' file. It is read from: {choices}")


_cached_formats = lru_cache(maxsize=256)(Formats)


def formats_of(kind: Any) -> Formats:
    return _cached_formats(catalogue(), kind)


def has_format(kind: Any) -> bool:
    """Whether a class can be written: in a format of its own, or as `.npz` if a plugin lists it."""
    return list(formats_of(kind).writers) != [".npz"] or catalogue().entry_of("type", kind) is not None


def suffixes(kind: type) -> set[str]:
    """The suffixes from which this type can be read, in lower case."""
    return set(formats_of(kind).readable)


def suffix_for(kind: type, preferred: Iterable[str] = ()) -> str:
    """The first preferred format that this type can be written in, or else its default."""
    by_name = {suffix[1:].lower(): suffix for suffix in formats_of(kind).writers}
    names = [name.lower().lstrip(".") for name in preferred]
    return next(by_name[name] for name in (*names, *by_name) if name in by_name)


def encode(value: object, suffix: str, id: str) -> bytes:
    """The bytes of a file with this suffix. Some formats hold the recording's id."""
    writers, chosen = formats_of(type(value)).writers, suffix_for(type(value), [suffix])
    if chosen.lower() != suffix.lower():
        raise ValueError(f"{type(value).__name__} is written as {', '.join(writers)}, not as '{suffix}'")
    write: Any = writers[chosen].write
    return bytes(write(value, id) if writers[chosen].named else write(value))


def read_file(path: Path, kind: type[T], suffix: str) -> T:
    """Read a value. The path's suffix is given apart, because the cache knows a file only by its content."""
    try:
        value = formats_of(kind).reader(suffix)(path)
    except ValueError as error:
        if path.name in str(error):
            raise
        raise ValueError(f"{path}: {error}") from error
    if not isinstance(value, kind):
        raise ValueError(f"{path} holds {type(value).__name__}, not {kind.__name__}")
    return value


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name and then rename, so that no reader ever sees half a file."""
    part = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        part.write_bytes(content)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
