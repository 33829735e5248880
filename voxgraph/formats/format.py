"""One way to keep a type of value in a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Format:
    """A reader, a writer or both. Each raises `ValueError` with the cause when it cannot do its job.

    Args:
        read: From a file to a value. An audio reader may also take a keyword `channel`, counted from 1.
        write: From a value to the file's bytes.
        named: The file holds the recording's id, which `write` takes after the value.

    >>> words = Format(
    ...     read=lambda path: path.read_text().split(),
    ...     write=lambda value: " ".join(value).encode(),
    ... )
    >>> words.write(["please", "call", "Stella"])
    b'please call Stella'
    """

    read: Callable[..., Any] | None = None
    write: Callable[..., bytes] | None = None
    named: bool = False
