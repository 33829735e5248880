"""From a graph of steps to deferred calls, and a part of a graph that can be called by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from voxgraph.pipeline.graph import Input, Step, in_order
from voxgraph.pipeline.lifting import as_corpus, traced
from voxgraph.values.arrays import INCIDENTAL
from voxgraph.values.deferred import Deferred, evaluate
from voxgraph.values.plumbing import capture


def bind(results: Sequence[Any], inputs: Mapping[Input, Any]) -> list[Any]:
    """The call that gives each result, once the inputs have these values."""
    tasks: dict[Input | Step, Any] = {source: traced(value, source.name) for source, value in inputs.items()}
    corpora: dict[Input | Step, Deferred] = {}  # Shared, so that pieces are gathered once for all readers.
    for step in in_order(results):
        arguments = {name: tasks[edge] for name, edge in step.edges.items()}
        for name, edge in step.edges.items():
            if name in step.whole:
                arguments[name] = corpora.setdefault(edge, Deferred(as_corpus, (tasks[edge], name)))
        tasks[step] = Deferred(step.call, tuple(arguments.values()))
    return [tasks[result] if isinstance(result, Input | Step) else result for result in results]


@dataclass(frozen=True, eq=False)
class Stage:
    """A node or pipeline handed over uncalled, with its first input open. A model can hold one.

    Args:
        inputs: The open input, then one for each of `captured`.
        captured: Values that it takes from the pipeline around it.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import tone
    >>> narrow = stage("resample", rate=8000)
    >>> isinstance(narrow, Stage), narrow(tone()).rate
    (True, 8000)
    """

    inputs: tuple[Input, ...]
    result: Any
    captured: tuple[Any, ...] = ()
    use: str = field(default="", metadata=INCIDENTAL)

    def __call__(self, value: Any) -> Any:
        return evaluate(bind([self.result], dict(zip(self.inputs, (value, *self.captured)))))[0]


def enclose(opened: Input, result: Any, name: str, use: str) -> Stage | Step:
    """The stage from `opened` to `result`, or a step that makes it if it takes values from outside.

    A step is inside if its path lies below the stage's name.
    """
    inside = [step for step in in_order([result]) if f"{step.name}.".startswith(f"{name}.")]
    copies: dict[Input | Step, Input | Step] = {opened: opened}
    captured: dict[Input | Step, Input] = {}
    lifting = set()
    for step in inside:
        for key, edge in step.edges.items():
            if edge not in copies:
                copies[edge] = captured[edge] = Input(edge.name, edge.kind)
            if key not in step.whole:
                lifting.add(edge)
        edges = {key: copies[edge] for key, edge in step.edges.items()}
        copies[step] = replace(step, arguments={**step.arguments, **edges})
    if result not in copies:
        copies[result] = captured[result] = Input(result.name, result.kind)
    stage = Stage((opened, *captured.values()), copies[result], use=use)
    if not captured:
        return stage
    values = {str(number): edge for number, edge in enumerate(captured)}
    whole = tuple(key for key, edge in values.items() if edge not in lifting)
    return Step(capture, {"stage": stage, **values}, whole, name)
