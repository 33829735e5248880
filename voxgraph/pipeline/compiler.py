"""Checking steps against their nodes, and joining files into one graph."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

from voxgraph.catalogue import catalogue
from voxgraph.pipeline import kinds
from voxgraph.pipeline.arguments import argument, edge, use_of
from voxgraph.pipeline.choosing import bundled_files, chosen_input, in_scope
from voxgraph.pipeline.definition import SUFFIXES, Definition, locate, read_definition
from voxgraph.pipeline.graph import Given, Input, Step
from voxgraph.pipeline.problems import PipelineError, Problems
from voxgraph.pipeline.scope import UNKNOWN, Absent, LeftOut, Scope, Written, below
from voxgraph.pipeline.signature import REQUIRED, Parameter, Signature, signature
from voxgraph.pipeline.source import Raw
from voxgraph.pipeline.stage import enclose
from voxgraph.suggest import suggest

MOST_STEPS = 2000
MOST_NESTED = 16
OPEN = "<open>"


class TooLarge(Exception):
    """Ends the checking at once: going on would take as long as the size that is being refused."""


class Compiler:
    """Gathers all that is wrong in `problems`, and carries on with `UNKNOWN` in the place of each mistake."""

    def __init__(self) -> None:
        self.problems = Problems()
        self.count = 0
        self.definitions: dict[Path, Definition] = {}
        self.steps: dict[str, Any] = {}  # By path, such as `mine.pitch`, and in the order that they run.
        self.given: dict[Input, Given] = {}
        self.typed: tuple[str, ...] = ()  # The `where` of each of the caller's own arguments.

    def define(self, name: str, scope: Scope) -> Definition:
        path, provider = locate(name, scope.folder, scope.provider)
        key = path.resolve()
        if key in scope.callers:
            chain = " -> ".join(file.name for file in (*scope.callers[scope.callers.index(key) :], key))
            raise ValueError(f"'{name}' includes itself: {chain}")
        if key not in self.definitions:
            self.definitions[key] = read_definition(path, provider, self.problems)
        return self.definitions[key]

    def body(
        self,
        pipeline: Definition,
        inputs: dict[str, Any],
        overrides: dict[str, Raw],
        outer: Scope,
        prefix: str,
    ) -> Scope:
        """The scope of a file, with all of its steps made."""
        names = inputs | dict.fromkeys(pipeline.steps, UNKNOWN)
        scope = Scope(
            pipeline.path.parent, pipeline.provider, (*outer.callers, pipeline.path.resolve()), names
        )
        for key, raw in overrides.items():
            head, dot, _ = key.partition(".")
            if head in pipeline.steps and not dot:
                self.problems.add(
                    raw.where, f"'{head}' is a step. Set one of its options as {head}.OPTION=VALUE"
                )
            elif head not in names:
                what, known = ("step", names) if dot else ("input", pipeline.inputs)
                self.problems.add(
                    raw.where, f"{pipeline.path.stem} has no {what} '{head}'.{suggest(head, known)}"
                )
        for name in self.order(pipeline, overrides):
            raw = pipeline.steps[name]
            with self.problems.at(raw.where, f"step '{name}'"):
                names[name] = self.use(Written(raw, scope, below(overrides, name)), prefix + name)
                self.steps[prefix + name] = names[name]
        return scope

    def order(self, pipeline: Definition, overrides: dict[str, Raw]) -> list[str]:
        """The steps as they are written, except that each comes after those that feed it."""
        steps, ordered = pipeline.steps, dict[str, None]()

        def visit(name: str, readers: list[str]) -> None:
            if name in readers:
                cycle = " -> ".join([*readers[readers.index(name) :], name][::-1])
                message = f"these steps feed each other in a cycle: {cycle}. Remove one edge"
                self.problems.add(steps[name].where, message)
            elif name in steps and name not in ordered:
                raws = steps[name], *below(overrides, name).values()
                for source in dict.fromkeys(source for raw in raws for source in raw.edges()):
                    visit(source, [*readers, name])
                ordered[name] = None

        for name in steps:
            visit(name, [])
        return list(ordered)

    def results(self, edges: dict[str, Raw], scope: Scope) -> dict[str, Any]:
        found: dict[str, Any] = dict.fromkeys(edges, UNKNOWN)
        for name, raw in edges.items():
            with self.problems.at(raw.where, f"output '{name}'"):
                value = edge(scope.look_up(raw.value[1:]), Any, raw.value)
                if isinstance(value, Written):
                    raise ValueError(f"'{raw.value}' is an option, not a result")
                found[name] = value
        return found

    def use(self, written: Written, name: str, opened: Input | None = None) -> Any:
        """One `{use: ...}`. `opened` fills its first free input, where it is handed over as a stage."""
        self.count += 1
        if self.count > MOST_STEPS or len(written.scope.callers) > MOST_NESTED:
            limits = f"at most {MOST_STEPS:,} steps, in files nested at most {MOST_NESTED} deep"
            raise TooLarge(f"{written.raw.where}: a pipeline has {limits}")
        given = written.entries()
        label, target = self.target(given.pop("use"))
        takes = target.inputs if isinstance(target, Definition) else signature(target).parameters
        for key in [key for key in given if key not in takes]:
            where = given.pop(key).raw.where
            # A node swapped in by an override need not take all that the one before it did.
            if key in written.overrides or "use" not in written.overrides:
                message = f"{label} has no option '{key}'.{suggest(key, takes)}"
                self.problems.add(where, f"step '{name.rpartition('.')[2]}': {message}")
        if opened:
            free = next((key for key in takes if key not in given), None)
            if free is None:
                raise ValueError(f"{label} has no input left open")
            given[free] = Written(Raw(f"${OPEN}", written.raw.where), Scope(Path(), names={OPEN: opened}))
        dotted = {key: raw for key, raw in written.overrides.items() if "." in key}
        deeper = {key: raw for key, raw in dotted.items() if key.partition(".")[0] not in given}
        if isinstance(target, Definition):
            return self.include(target, given, written._replace(overrides=deeper), name)
        for key, raw in deeper.items():
            head = key.partition(".")[0]
            self.problems.add(raw.where, f"step '{name}' has no stage '{head}'.{suggest(head, given)}")
        return self.step(target, label, given, written.raw.where, name)

    def target(self, use: Written) -> tuple[str, Callable[..., Any] | Definition]:
        use = use.source
        name, known = use.raw.value, catalogue()
        if callable(name):
            return signature(name).name, name
        if not isinstance(name, str) or use.raw.edge is not None:
            raise ValueError("`use` is the name of a node or of a pipeline file")
        if name.lower().endswith(SUFFIXES) or (known.has("pipeline", name) and not known.has("node", name)):
            return name, self.define(name, use.scope)
        return name, known.find("node", name, use.scope.provider).load()

    def convert(self, written: Written, kind: Any, name: str) -> Any:
        *_, step, key = ["", *name.split(".")]
        with self.problems.at(written.raw.where, f"step '{step}': {key}" if step else key):
            return argument(written, kind, name, self)
        return UNKNOWN

    def file(self, raw: Raw, kind: Any, name: str) -> Input | None:
        """A new input, if this text names a bundled file or is the caller's own where a file is wanted."""
        if not isinstance(raw.value, str) or raw.null:
            return None
        if bundled := bundled_files(kind).get(raw.value):
            source, path = chosen_input(name, kind, bundled)
        elif raw.where.startswith(self.typed) and (stored := kinds.stored_kind(kind)):
            source, path = Input(name, stored), raw.value
        else:
            return None
        self.given[source] = Given(path)
        return source

    def step(
        self, function: Callable[..., Any], label: str, given: dict[str, Written], where: str, name: str
    ) -> Step | LeftOut:
        node, arguments = signature(function), {}
        for key, parameter in node.parameters.items():
            value = self.convert(given[key], parameter.kind, f"{name}.{key}") if key in given else REQUIRED
            is_optional = parameter.default is not REQUIRED or type(None) in kinds.members(parameter.kind)
            if isinstance(value, LeftOut) and not is_optional:
                return LeftOut(name, Any)
            arguments[key] = UNKNOWN
            place = given[key].source.raw.where if key in given else where
            with self.problems.at(place, f"step '{name.rpartition('.')[2]}'"):
                arguments[key] = filled(value, parameter, label)
                if not isinstance(arguments[key], Input | Step):
                    parameter.check_range(arguments[key])
        whole = tuple(key for key, parameter in node.parameters.items() if kinds.is_corpus(parameter.kind))
        return Step(function, arguments, whole, name, result_kind(node, arguments))

    def include(
        self, pipeline: Definition, given: dict[str, Written], written: Written, name: str
    ) -> dict[str, Any] | LeftOut:
        inputs: dict[str, Any] = dict.fromkeys(pipeline.inputs, UNKNOWN)
        outer, overrides = written.scope, written.overrides
        for key, declared in pipeline.inputs.items():
            value = given.get(key)
            if value and declared.is_data:
                value = None if value.raw.null else self.convert(value, declared.kind, f"{name}.{key}")
            if value is not None and not is_absent(value):
                inputs[key] = in_scope(value, declared.kind)
            elif declared.default and declared.default_text in bundled_files(declared.kind):
                bundled = self.convert(Written(declared.default, outer), declared.kind, f"{name}.{key}")
                inputs[key] = in_scope(bundled, declared.kind)
            elif declared.default and (declared.default.null or not declared.is_data):
                inputs[key] = self.default(pipeline, key, overrides, outer)
            elif isinstance(value, LeftOut):
                return LeftOut(name, Any)
            else:
                message = f"step '{name}': {pipeline.path.name} needs '{key}' ({declared.written})"
                self.problems.add(written.raw.where, message)
        return self.results(pipeline.outputs, self.body(pipeline, inputs, overrides, outer, f"{name}."))

    def default(
        self, pipeline: Definition, key: str, overrides: dict[str, Raw], outer: Scope
    ) -> Absent | Written:
        declared = pipeline.inputs[key]
        if declared.default is None or declared.default.null:
            return Absent(key, declared.kind if declared.is_data else Any)
        scope = Scope(pipeline.path.parent, pipeline.provider, (*outer.callers, pipeline.path.resolve()))
        return Written(declared.default, scope, below(overrides, key))

    def stage(self, written: Written, kind: Any, name: str) -> Any:
        """A nested `{use: ...}`, checked against the callable that its parameter wants."""
        takes, gives = get_args(kind) or (..., Any)
        opened = Input(f"{name}.input", takes[0] if isinstance(takes, list) and takes else Any)
        result = edge(self.use(written, name, opened), gives, name)
        if isinstance(result, Absent):
            raise PipelineError([f"{written.raw.where}: the stage gives nothing without '{result.name}'"])
        return enclose(opened, result, name, use_of(written.overrides.get("use", written.raw)))


def is_absent(value: Any) -> bool:
    """A caller that passes on an input it was not given leaves the default in force."""
    if isinstance(value, Written) and value.source.raw.edge is not None:
        value = value.source.scope.names.get(value.source.raw.edge)
    return isinstance(value, Absent)


def filled(value: Any, parameter: Parameter, label: str) -> Any:
    if value is not REQUIRED and not isinstance(value, Absent):
        return value
    if isinstance(value, Absent) and type(None) in kinds.members(parameter.kind):
        return None
    if parameter.default is not REQUIRED:
        return parameter.default
    lacking = f", but the input '{value.name}' was not given" if isinstance(value, Absent) else ""
    raise ValueError(f"{label} needs '{parameter.name}' ({kinds.describe(parameter.kind)}){lacking}")


def result_kind(node: Signature, arguments: dict[str, Any]) -> Any:
    """A node that returns the type variable it takes passes that edge's type on."""
    variable = kinds.element(node.returns)
    if isinstance(variable, TypeVar):
        for key, value in arguments.items():
            if kinds.element(node.parameters[key].kind) is variable and isinstance(value, Input | Step):
                passed = kinds.element(value.kind)
                return passed if variable is node.returns else node.returns[passed]
    return node.returns
