"""`--save STEP`: the result of any step as one more output."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from voxgraph.formats.registry import has_format
from voxgraph.pipeline.graph import Input, Step, in_order
from voxgraph.pipeline.kinds import item_class
from voxgraph.pipeline.scope import Absent, part_of
from voxgraph.suggest import suggest
from voxgraph.values.model import Model


def saved_outputs(path: str, steps: Mapping[str, Any], inputs: list[Input]) -> dict[str, Any]:
    """By the name of its file. `steps` has every step by its path, such as `mine.pitch`."""
    outputs = files_of(path, step_at(path, steps))
    sources = {edge for step in in_order(outputs.values()) for edge in step.edges.values()}
    if any(isinstance(source, Input) and source not in inputs for source in sources):
        raise ValueError(
            "this step is part of a stage, which its node calls many times, so it has no one result"
        )
    return outputs


def step_at(path: str, steps: Mapping[str, Any]) -> Any:
    parent, _, part = path.rpartition(".")
    if path in steps:
        return steps[path]
    if not parent:
        raise ValueError(f"there is no step '{path}'.{suggest(path, steps)}")
    return part_of(step_at(parent, steps), part, parent)


def files_of(name: str, value: Input | Step | Absent | dict[str, Any]) -> dict[str, Any]:
    """A result of several parts, with no file format of its own, is written part by part."""
    if isinstance(value, dict):
        parts = value
    elif is_dataclass(kind := item_class(value.kind)) and not is_one_file(kind):
        parts = {field.name: part_of(value, field.name, name) for field in fields(kind)}
    else:
        return {name: value}
    named = {f"{name}.{key}" if len(parts) > 1 else name: part for key, part in parts.items()}
    return {file: edge for key, part in named.items() for file, edge in files_of(key, part).items()}


def is_one_file(kind: Any) -> bool:
    """A model's parts would be of no use, so one with no format is refused with the other outputs."""
    return has_format(kind) or issubclass(kind, Model)
