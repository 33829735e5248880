"""A checked graph written out again, as plain data in the words of a pipeline file."""

import math
from collections.abc import Iterable, Mapping
from enum import Enum
from os import PathLike
from typing import Any

from voxgraph.catalogue import catalogue
from voxgraph.formats.codec import PLAIN
from voxgraph.pipeline.graph import Input, Step, in_order
from voxgraph.pipeline.signature import signature
from voxgraph.pipeline.stage import Stage
from voxgraph.values.parsed import Parsed


def node_name(step: Step) -> str:
    entry = catalogue().entry_of("node", step.function)
    return entry.name if entry else signature(step.function).name


def spelt(value: Any) -> Any:
    """An argument as a pipeline would give it."""
    if isinstance(value, Input | Step):
        return f"${value.name}"
    if isinstance(value, Stage):
        return {"steps": steps_of([value.result])}
    if isinstance(value, list | tuple):
        return [spelt(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): spelt(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, Parsed | PathLike) or (isinstance(value, float) and not math.isfinite(value)):
        return str(value)
    return value if isinstance(value, PLAIN) else getattr(value, "__name__", type(value).__name__)


def steps_of(results: Iterable[Any]) -> dict[str, dict[str, Any]]:
    return {step.name: {"use": node_name(step), **spelt(step.arguments)} for step in in_order(results)}
