"""A pipeline and a caller's arguments, checked together before any audio is read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from voxgraph.catalogue import catalogue
from voxgraph.pipeline.arguments import use_of
from voxgraph.pipeline.choosing import bundled_files, chosen_input, in_scope
from voxgraph.pipeline.compiler import Compiler, TooLarge
from voxgraph.pipeline.definition import Definition, around_node
from voxgraph.pipeline.graph import Given, Input, Pipeline, Step, in_order
from voxgraph.pipeline.problems import PipelineError
from voxgraph.pipeline.saving import saved_outputs
from voxgraph.pipeline.scalars import scalar
from voxgraph.pipeline.scope import UNKNOWN, Absent, Scope, Written, below
from voxgraph.pipeline.signature import signature
from voxgraph.pipeline.source import Raw
from voxgraph.pipeline.stage import Stage
from voxgraph.suggest import suggest

LONGEST_CHAIN = 100
SETTINGS = ("channel", "start", "end", "speaker", "tier", "text_tier", "sheet")


def check(
    name: str | Path, arguments: Mapping[str, Any], *, save: Iterable[str] = (), complete: bool = True
) -> Pipeline:
    """Unless `complete`, inputs may be left out: the pipeline is only being looked at."""
    with compiling() as compiler:
        here, known = Scope(Path()), catalogue()
        if known.has("node", str(name)) and not known.has("pipeline", str(name)):
            pipeline = around_node(known.find("node", str(name)), arguments)
            save = [*pipeline.steps, *save]
        else:
            pipeline = compiler.define(str(name), here)
        arguments = {meant(key, pipeline, arguments): value for key, value in arguments.items()}
        data = [key for key, declared in pipeline.inputs.items() if declared.is_data]
        raws = {key: typed(key, value) for key, value in arguments.items() if key not in data}
        compiler.typed = tuple(raw.where for raw in raws.values())
        names = {key: input_value(compiler, pipeline, key, arguments, raws) for key in pipeline.inputs}
        for key, declared in pipeline.inputs.items():
            lacking = arguments.get(key) is None if declared.is_data else names[key] is UNKNOWN
            if complete and lacking and not declared.default:
                about = f" ({declared.help.rstrip('.')})" if declared.help else ""
                compiler.problems.add(
                    pipeline.path.stem, f"the input '{key}'{about} is missing. Give {key}=..."
                )
        scope = compiler.body(pipeline, names, raws, here, "")
        outputs = present(compiler.results(pipeline.outputs, scope))
        scope = scope._replace(names=outputs | scope.names)
        show, report = (present(compiler.results(edges, scope)) for edges in (pipeline.show, pipeline.report))
        for path in () if compiler.problems else save:
            with compiler.problems.at(f"--save {path}"):
                for key, edge in present(saved_outputs(path, compiler.steps, list(compiler.given))).items():
                    outputs[key if outputs.get(key, edge).name == edge.name else f"{key}.step"] = edge
        refuse_long_chains([*outputs.values(), *show.values(), *report.values()], pipeline)
    steps = [step for step in compiler.steps.values() if isinstance(step, Step)]
    return Pipeline(pipeline, compiler.given, steps, outputs, show, report)


def stage(use: str | Path | Callable[..., Any], /, **options: Any) -> Stage:
    """A node or a pipeline as a function of its first input, which a model can hold and save.

    >>> from voxgraph.testing import tone
    >>> stage("resample", rate=8000)(tone(seconds=1)).samples.shape
    (8000,)
    """
    with compiling() as compiler:
        raws = {key: typed(key, value) for key, value in options.items()}
        written = Written(Raw({"use": Raw.of(use, "stage")}, "stage"), Scope(Path()), raws)
        name = signature(use).name if callable(use) else Path(use).stem
        made: Stage = compiler.stage(written, Callable, name)
    return made


@contextmanager
def compiling() -> Iterator[Compiler]:
    """Raises every problem that was found in the block, together."""
    compiler = Compiler()
    try:
        yield compiler
    except PipelineError as error:
        compiler.problems += error.problems
    except (ValueError, OSError, TooLarge) as error:
        compiler.problems.append(str(error))
    except RecursionError:
        compiler.problems.append(
            f"the pipeline is nested too deeply, or has over {LONGEST_CHAIN} steps in a row"
        )
    compiler.problems.raise_any()


def meant(key: str, pipeline: Definition, arguments: Mapping[str, Any]) -> str:
    """`step.text` means the input `text`, if the pipeline has one and that step's node has no such option."""
    step, _, option = key.partition(".")
    if step not in pipeline.steps or option not in pipeline.inputs or f"{step}.use" in arguments:
        return key
    node, known = use_of(pipeline.steps[step]), catalogue()
    if not known.has("node", node) or option in arguments:
        return key
    return (
        key if option in signature(known.find("node", node, pipeline.provider).load()).parameters else option
    )


def typed(name: str, value: Any) -> Raw:
    """An argument. Its text is taken literally, but for `null` and, in an override, an edge."""
    if type(value) is not str:
        return Raw.of(value, f"{name}=")
    special = (value == "null" and name != "text") or ("." in name and value.startswith("$"))
    return Raw(value, f"{name}={value[:60]}", quoted=not special)


def input_value(
    compiler: Compiler, pipeline: Definition, key: str, arguments: Mapping[str, Any], raws: dict[str, Raw]
) -> Any:
    """What `$key` means: an `Input` for data, text for an option, or `Absent` for one that was left out."""
    declared, here = pipeline.inputs[key], Scope(Path())
    if declared.is_data:
        settings = below(raws, key)
        for setting, raw in settings.items():
            if setting not in SETTINGS:
                compiler.problems.add(
                    raw.where, f"an input has no setting '{setting}'.{suggest(setting, SETTINGS)}"
                )
        given = arguments.get(key)
        if given is None and declared.default:
            if declared.default.null:
                return Absent(key, declared.kind)
            name = str(declared.default.value)
            given = bundled_files(declared.kind).get(name) or pipeline.path.parent / name
        source, given = chosen_input(key, declared.kind, given)
        compiler.given[source] = Given(given, {name: str(raw.value) for name, raw in settings.items()})
        return in_scope(source, declared.kind)
    if key in raws and not raws[key].null:
        option: Any = Written(raws[key], here, below(raws, key))
    else:
        option = compiler.default(pipeline, key, raws, here) if declared.default else UNKNOWN
    if isinstance(option, Written) and declared.kind is not Any:
        with compiler.problems.at(option.raw.where):
            scalar(option.raw, declared.kind)
    return option


def present(results: dict[str, Any]) -> dict[str, Input | Step]:
    return {name: value for name, value in results.items() if not isinstance(value, Absent)}


def refuse_long_chains(results: list[Any], pipeline: Definition) -> None:
    depths: dict[Any, int] = {}
    for step in in_order(results):
        depths[step] = 1 + max((depths.get(source, 0) for source in step.edges.values()), default=0)
    if max(depths.values(), default=0) > LONGEST_CHAIN:
        raise ValueError(f"{pipeline.path}: a pipeline has at most {LONGEST_CHAIN} steps in a row")
