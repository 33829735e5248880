"""From results to files, by type: `x.EXT`, or for a corpus `x/ID.EXT`, with tables joined into one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from numbers import Real
from typing import Any, BinaryIO

import numpy as np

from voxgraph.catalogue import catalogue
from voxgraph.formats.codec import is_record
from voxgraph.formats.registry import encode, formats_of, suffix_for
from voxgraph.formats.tables.delimited import table_lines
from voxgraph.pipeline.graph import Pipeline
from voxgraph.pipeline.kinds import base, element, members
from voxgraph.pipeline.problems import Problems
from voxgraph.pipeline.scope import attributes
from voxgraph.runtime.folder import STALE, Folder
from voxgraph.values.model import Model
from voxgraph.values.table import Measures, Metrics, Table

RESERVED = ("run", "status", "report", STALE)
JOINED = (".csv", ".tsv")


@dataclass(frozen=True, slots=True)
class File:
    """A whole file or, with a `header`, one item's rows of a joined table."""

    name: str
    content: bytes
    header: bytes = b""


def as_file(name: str, value: Any, formats: tuple[str, ...], id: str | None = None) -> File:
    if isinstance(value, Real | str | np.generic):
        value = Table({name: np.array([value])})
    elif isinstance(value, Mapping):
        value = Metrics(value)
    suffix = suffix_for(type(value), formats)
    if id is not None and isinstance(value, Table | Measures) and suffix in JOINED:
        header, rows = table_lines(value, id, suffix)
        return File(name + suffix, rows, header)
    stem = name if id is None else f"{name}/{id}"
    return File(stem + suffix, encode(value, suffix, name if id is None else id))


def packed(
    id: str, names: tuple[str, ...], written: int, formats: tuple[str, ...], keep: bool, *values: Any
) -> tuple[list[File], tuple[Any, ...]]:
    """Run by a worker: the files of the first `written` values, and the values if they are to be kept."""
    present = [(name, value) for name, value in zip(names[:written], values) if value is not None]
    return [as_file(name, value, formats, id) for name, value in present], values if keep else ()


@dataclass
class Joiner:
    """Writes items' files as they come. Joined tables appear once they are complete."""

    folder: Folder
    tables: dict[str, tuple[bytes, BinaryIO]] = field(default_factory=dict)
    headers: dict[str, bytes] = field(default_factory=dict)

    def add(self, files: list[File]) -> None:
        for file in files:
            if not file.header:
                self.folder.claim(file.name)
            elif file.content and self.tables.get(file.name, (file.header,))[0] != file.header:
                raise ValueError(f"its columns in {file.name} are not those of the items before it")
        for file in files:
            if not file.header:
                self.folder.write(file.name, file.content)
            elif file.content:
                self.table(file.name, file.header).write(file.content)
            else:
                self.headers[file.name] = file.header

    def table(self, name: str, header: bytes) -> BinaryIO:
        if name not in self.tables:
            self.tables[name] = header, self.folder.begin()
            self.tables[name][1].write(header)
        return self.tables[name][1]

    def finish(self) -> None:
        for name, header in self.headers.items():
            self.table(name, header)
        for name, (_, part) in self.tables.items():
            self.folder.publish(name, part)

    def close(self) -> None:
        for _, part in self.tables.values():
            part.close()


def output_classes(pipeline: Pipeline) -> dict[str, type]:
    """Of the outputs whose class is known before the run."""
    kinds = {name: base(members(element(edge.kind))[0]) for name, edge in pipeline.outputs.items()}
    return {
        name: kind
        for name, kind in kinds.items()
        if isinstance(kind, type) and is_record(kind) and not issubclass(kind, Enum)
    }


def check_outputs(pipeline: Pipeline, formats: tuple[str, ...]) -> None:
    problems, known, offered = Problems(), catalogue(), {"npz"}
    for name in pipeline.outputs:
        if (
            name.casefold() in RESERVED
            or [other.casefold() for other in pipeline.outputs].count(name.casefold()) > 1
        ):
            problems.add(pipeline.name, f"the output '{name}' would clash with another file. Rename it")
    for name, kind in output_classes(pipeline).items():
        ways = {suffix[1:].lower() for suffix in formats_of(kind).writers}
        offered |= ways
        if ways == {"npz"} and not known.entry_of("type", kind):
            parts = ", ".join(f"`{name}.{part}`" for part in attributes(kind))
            advice = (
                "List its class in a voxgraph_types hook"
                if issubclass(kind, Model)
                else f"Write one of {parts}"
            )
            problems.add(
                pipeline.name, f"the output '{name}' is {kind.__name__}, which has no file format. {advice}"
            )
    for name in formats:
        if name.lower().lstrip(".") not in offered:
            problems.add(f"--format {name}", f"this pipeline's outputs can be: {', '.join(sorted(offered))}")
    problems.raise_any()
