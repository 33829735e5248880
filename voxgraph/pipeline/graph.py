"""A checked pipeline. Steps hold the steps that feed them; sub-pipelines and names are resolved away."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from voxgraph.pipeline.calls import Call
from voxgraph.pipeline.definition import Definition
from voxgraph.pipeline.kinds import is_corpus
from voxgraph.values.arrays import INCIDENTAL


@dataclass(frozen=True, eq=False)
class Input:
    """A value that comes from outside the graph."""

    name: str = field(default="input", metadata=INCIDENTAL)
    kind: Any = field(default=Any, metadata=INCIDENTAL)


@dataclass(frozen=True, eq=False)
class Step:
    """A node with every argument filled in, by a constant, an `Input` or another `Step`.

    Args:
        whole: The parameters that take a corpus whole. A corpus at any other lifts the step.
        name: Its path among the pipelines that hold it, such as `bank.cepstra`.
    """

    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    whole: tuple[str, ...] = ()
    name: str = field(default="", metadata=INCIDENTAL)
    kind: Any = field(default=Any, metadata=INCIDENTAL)

    @cached_property
    def edges(self) -> "dict[str, Input | Step]":
        return {name: value for name, value in self.arguments.items() if isinstance(value, Input | Step)}

    @cached_property
    def call(self) -> Call:
        """A saved step may lack an option that its node has gained since, and then takes its former value."""
        arguments = {**getattr(self.function, "formerly", {}), **self.arguments}
        options = {name: value for name, value in arguments.items() if name not in self.edges}
        return Call(self.function, options, tuple(self.edges), self.whole, self.name, is_corpus(self.kind))


class Given(NamedTuple):
    """What the caller or a default gave for an input.

    Args:
        value: A path or a value, or None where the pipeline is only being looked at.
        settings: Columns set for every item, as by `audio.channel=2`.
    """

    value: Any
    settings: Mapping[str, str] = {}


class Pipeline(NamedTuple):
    """`show` is printed after a run, and `report` is drawn beside the outputs."""

    definition: Definition
    inputs: Mapping[Input, Given]
    steps: list[Step]
    outputs: Mapping[str, Any]
    show: Mapping[str, Any]
    report: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.definition.path.stem

    def steps_for(self, results: Collection[Any]) -> list[Step]:
        """The steps that these results need, in the order that they run."""
        needed = set(in_order(results))
        return in_order([*(step for step in self.steps if step in needed), *results])


def in_order(results: Iterable[Any]) -> list[Step]:
    """The steps that these results need, each after those that feed it."""
    ordered: dict[Step, None] = {}

    def visit(value: Any) -> None:
        if isinstance(value, Step) and value not in ordered:
            for edge in value.edges.values():
                visit(edge)
            ordered[value] = None

    for result in results:
        visit(result)
    return list(ordered)
