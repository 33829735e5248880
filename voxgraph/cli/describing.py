"""What `list` and `show` print, all of it from signatures, docstrings and pipeline files."""

import json
import re
import textwrap
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from voxgraph.catalogue import Entry, catalogue
from voxgraph.cli.reference import node_help, reference
from voxgraph.cli.schema import schema
from voxgraph.cli.summaries import summary
from voxgraph.cli.terminal import aligned, say
from voxgraph.formats.files import load
from voxgraph.pipeline.check import check
from voxgraph.pipeline.definition import SUFFIXES, Definition, locate, read_definition, text_of
from voxgraph.pipeline.graph import Pipeline, Step, in_order
from voxgraph.pipeline.problems import Problems
from voxgraph.pipeline.signature import signature
from voxgraph.pipeline.walk import Stage
from voxgraph.runtime.record import node_name, spelt
from voxgraph.suggest import suggest
from voxgraph.values.frames import Frames
from voxgraph.values.model import Model


def listing(_: Namespace) -> None:
    known = catalogue()

    def section(kind: str, about: Callable[[Entry], str]) -> str:
        rows = []
        for entry in sorted(known.all(kind), key=lambda entry: ("/" in entry.name, entry.name)):
            try:
                text = about(entry)
            except (ValueError, OSError) as error:
                text = f"(broken: {error})"
            name = entry.full_name if len(known.entries[kind][entry.name]) > 1 else entry.name
            rows.append((name, re.split(r"(?<!\.\.)\.(?: |$)", " ".join(text.split()))[0]))
        return aligned(rows)

    pipelines = section(
        "pipeline", lambda e: read_definition(Path(e.target), e.provider, Problems()).description
    )
    nodes = section("node", lambda entry: signature(entry.load()).summary)
    plugins = [(provider.name, provider.version) for provider in known.providers]
    plugins += [(name, f"failed to load ({cause})") for name, cause in known.broken.items()]
    say(f"Pipelines\n{pipelines}\n\nNodes\n{nodes}\n\nPlugins\n{aligned(plugins)}")


def show(options: Namespace) -> None:
    say(description(options.thing, options.mermaid))


def description(thing: str, mermaid: bool) -> str:
    known = catalogue()
    if thing in ("schema", "nodes"):
        return json.dumps(schema(), indent=1) if thing == "schema" else reference()
    if thing.lower().endswith(".npz"):
        return card(load(thing))
    parts = []
    if thing.lower().endswith(SUFFIXES) or known.has("pipeline", thing):
        pipeline = check(thing, {}, complete=False)
        if mermaid:
            return flowchart(pipeline)
        parts.append(pipeline_help(thing, read_definition(*locate(thing, Path()), Problems()), pipeline))
    if known.has("node", thing):
        parts.append(node_help(known.find("node", thing)))
    if not parts:
        names = [*known.entries["pipeline"], *known.entries["node"]]
        raise ValueError(
            f"there is no node, pipeline or model '{thing}'.{suggest(thing, names)}{known.excuses()}"
        )
    return "\n\n".join(parts)


def card(value: Any) -> str:
    if isinstance(value, Model):
        return aligned(value.card().items(), "")
    if isinstance(value, Frames):
        return f"{len(value)} frames, every {value.clock.step * 1000:g} ms, of: {' '.join(value.columns)}"
    return summary(type(value).__name__, value)


def pipeline_help(name: str, definition: Definition, pipeline: Pipeline) -> str:
    inputs = []
    for key, declared in definition.inputs.items():
        default = declared.default
        about = (
            ""
            if not default
            else "optional"
            if default.null or not text_of(default)
            else f"= {text_of(default)}"
        )
        inputs.append((key, declared.written, about, declared.help))
    steps = [(step.name, call_of(step)) for step in in_order(pipeline.outputs.values())]
    outputs = [(key, spelt(edge)) for key, edge in pipeline.outputs.items()]
    heading = f"Pipeline {name} ({definition.path})\n{textwrap.fill(definition.description, 100)}"
    return f"{heading}\n\nInputs\n{aligned(inputs)}\n\nSteps\n{aligned(steps)}\n\nOutputs\n{aligned(outputs)}"


def call_of(step: Step) -> str:
    given = (f"{name}={shortly(value)}" for name, value in step.arguments.items() if value is not None)
    return f"{node_name(step)}({', '.join(given)})"


def shortly(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shortly, value))}]"
    return f"{{use: {value.use}}}" if isinstance(value, Stage) else str(spelt(value))


def flowchart(pipeline: Pipeline) -> str:
    steps = in_order(pipeline.outputs.values())
    ids = {source: f"n{number}" for number, source in enumerate([*pipeline.inputs.values(), *steps])}
    lines = [f'{ids[source]}(["{name}"])' for name, source in pipeline.inputs.items()]
    for step in steps:
        lines.append(f'{ids[step]}["{step.name}<br/>{node_name(step)}"]')
        lines += [f"{ids[edge]} --> {ids[step]}" for edge in dict.fromkeys(step.edges.values())]
    lines += [f'{ids[edge]} --> o{n}[/"{name}"/]' for n, (name, edge) in enumerate(pipeline.outputs.items())]
    return "\n    ".join(["flowchart TD", *lines])
