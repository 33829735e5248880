"""What `voxgraph show Segments` prints: a type's parts, its methods and its files."""

import inspect
from collections.abc import Sequence
from dataclasses import fields, is_dataclass

from voxgraph.cli.terminal import aligned
from voxgraph.formats.registry import formats_of
from voxgraph.pipeline.kinds import describe
from voxgraph.pipeline.scope import attributes
from voxgraph.pipeline.signature import documentation


def type_help(kind: type) -> str:
    description, _ = documentation(inspect.getdoc(kind) or "")
    helps: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        helps |= documentation(inspect.cleandoc(base.__doc__ or ""))[1]
    stored = {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    parts = [
        (
            name,
            describe(part),
            helps.get(name, "") if name in stored else first_line(getattr(kind, name, None)),
        )
        for name, part in attributes(kind).items()
    ]
    methods = [
        (
            f"{name}({', '.join(key for key in inspect.signature(method).parameters if key != 'self')})",
            first_line(method),
        )
        for name, method in inspect.getmembers(kind, inspect.isroutine)
        if not name.startswith("_") and name not in attributes(kind)
    ]
    formats = formats_of(kind)
    files = [("read from", " ".join(formats.readable) or ".npz"), ("written as", " ".join(formats.writers))]
    sections: dict[str, Sequence[Sequence[str]]] = {
        "Parts, which a pipeline reaches as $step.part": parts,
        "Methods": methods,
        "Files": files,
    }
    tables = (f"{title}\n{aligned(rows)}" for title, rows in sections.items() if rows)
    return "\n\n".join([f"Type {kind.__name__}\n{description}", *tables])


def first_line(thing: object) -> str:
    return (inspect.getdoc(thing) or "").partition("\n")[0]
