"""What `show` prints, all of it from signatures, docstrings and pipeline files."""

import json
import textwrap
from typing import Any

from voxgraph.catalogue import catalogue
from voxgraph.cli.reference import node_help, reference
from voxgraph.cli.schema import schema
from voxgraph.cli.summaries import summary
from voxgraph.cli.terminal import aligned
from voxgraph.cli.type_help import type_help
from voxgraph.formats.files import load
from voxgraph.pipeline.check import check
from voxgraph.pipeline.definition import SUFFIXES, Declared
from voxgraph.pipeline.graph import Pipeline, Step
from voxgraph.pipeline.spelling import node_name, spelt
from voxgraph.pipeline.stage import Stage
from voxgraph.suggest import suggest
from voxgraph.values.corpus import Corpus
from voxgraph.values.frames import Frames
from voxgraph.values.model import Model


def description(thing: str, mermaid: bool) -> str:
    known = catalogue()
    if thing in ("schema", "nodes"):
        return json.dumps(schema(), indent=1) if thing == "schema" else reference()
    if thing.lower().endswith(".npz"):
        return card(load(thing))
    if mermaid:
        return flowchart(check(thing, {}, complete=False))
    parts = []
    if thing.lower().endswith(SUFFIXES) or known.has("pipeline", thing):
        parts.append(pipeline_help(thing, check(thing, {}, complete=False)))
    if known.has("node", thing):
        parts.append(node_help(known.find("node", thing)))
    if known.has("type", thing) or thing == "Corpus":
        parts.append(type_help(Corpus if thing == "Corpus" else known.find("type", thing).load()))
    if not parts:
        names = [*known.entries["pipeline"], *known.entries["node"], *known.entries["type"]]
        advice = suggest(thing, names) + known.load_errors()
        raise ValueError(f"there is no node, pipeline, type or model '{thing}'.{advice}")
    return "\n\n".join(parts)


def card(value: Any) -> str:
    if isinstance(value, Model):
        return aligned(value.card().items(), "")
    if isinstance(value, Frames):
        return f"{len(value)} frames, every {value.clock.step * 1000:g} ms, of: {' '.join(value.columns)}"
    return summary(type(value).__name__, value)


def pipeline_help(name: str, pipeline: Pipeline) -> str:
    definition = pipeline.definition
    inputs = [(key, given.written, default_of(given), given.help) for key, given in definition.inputs.items()]
    steps = [(step.name, call_of(step)) for step in pipeline.steps_for(pipeline.outputs.values())]
    outputs = [(key, spelt(edge)) for key, edge in pipeline.outputs.items()]
    heading = f"Pipeline {name} ({definition.path})\n{textwrap.fill(definition.description, 100)}"
    return f"{heading}\n\nInputs\n{aligned(inputs)}\n\nSteps\n{aligned(steps)}\n\nOutputs\n{aligned(outputs)}"


def default_of(declared: Declared) -> str:
    if declared.default_text:
        return f"= {declared.default_text}"
    return "optional" if declared.default else ""


def call_of(step: Step) -> str:
    given = (f"{name}={shortly(value)}" for name, value in step.arguments.items() if value is not None)
    return f"{node_name(step)}({', '.join(given)})"


def shortly(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shortly, value))}]"
    return f"{{use: {value.use}}}" if isinstance(value, Stage) else str(spelt(value))


def flowchart(pipeline: Pipeline) -> str:
    steps = pipeline.steps_for(pipeline.outputs.values())
    ids = {source: f"n{number}" for number, source in enumerate([*pipeline.inputs, *steps])}
    lines = [f'{ids[source]}(["{source.name}"])' for source in pipeline.inputs]
    for step in steps:
        lines.append(f'{ids[step]}["{step.name}<br/>{node_name(step)}"]')
        lines += [f"{ids[edge]} --> {ids[step]}" for edge in dict.fromkeys(step.edges.values())]
    lines += [f'{ids[edge]} --> o{n}[/"{name}"/]' for n, (name, edge) in enumerate(pipeline.outputs.items())]
    return "\n    ".join(["flowchart TD", *lines])
