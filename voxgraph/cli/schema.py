"""The JSON Schema that lets an editor complete and check pipelines, made from the nodes' signatures."""

from collections import abc
from pathlib import Path
from types import NoneType
from typing import Any

from voxgraph.catalogue import catalogue
from voxgraph.cli.reference import working_nodes
from voxgraph.pipeline import kinds
from voxgraph.pipeline.definition import OPTIONS
from voxgraph.pipeline.kinds import LISTS, base, describe, inner, members
from voxgraph.pipeline.signature import signature
from voxgraph.pipeline.spelling import spelt
from voxgraph.values.duration import Duration

Schema = dict[str, Any]
EDGE, STEP = ({"$ref": f"#/definitions/{name}"} for name in ("edge", "step"))
SIMPLE: dict[Any, Schema] = {
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"enum": [True, False, "yes", "no", "on", "off"]},
    str: {"type": ["string", "number", "boolean"]},
    Path: {"type": "string"},
    NoneType: {"type": "null"},
    Duration: {"type": "string", "pattern": r"^[0-9.e+-]+ *(ms|s|min)$"},
    dict: {"type": "object"},
    abc.Mapping: {"type": "object"},
    abc.Callable: {"anyOf": [STEP, {"type": "string"}]},
    Any: {},
}


def value_schema(kind: Any) -> Schema:
    choices: list[Schema] = []
    for member in members(kind):
        if named := kinds.choices(member):
            choices.append({"enum": spelt(list(named.values()))})
        elif base(member) in LISTS:
            choices.append({"type": ["array", "string"], "items": value_schema(inner(member))})
        elif base(member) in SIMPLE:
            choices.append(SIMPLE[base(member)])
        elif kinds.is_parsed(member):
            choices.append({"type": "string"})
    return {"anyOf": [*choices, EDGE]} if choices else EDGE


def node_schema(name: str, function: Any) -> Schema:
    parameters = signature(function).parameters.values()
    properties = {
        parameter.name: {
            "description": parameter.help or describe(parameter.kind),
            **value_schema(parameter.kind),
        }
        for parameter in parameters
    }
    return {
        "if": {"properties": {"use": {"const": name}}},
        "then": {"properties": {"use": {}, **properties}, "additionalProperties": False},
    }


def schema() -> Schema:
    known = catalogue()
    nodes = {entry.name: entry.load() for entry in working_nodes()}
    uses: list[Schema] = [
        {"const": name, "description": signature(function).summary} for name, function in nodes.items()
    ]
    uses += [{"enum": list(known.entries["pipeline"])}, {"type": "string", "pattern": r"\.ya?ml$|:|^\$"}]
    kind = {
        "anyOf": [
            {"enum": [*OPTIONS, "Corpus", *known.entries["type"]]},
            {"pattern": r"^(Corpus\[\w+\]|\w+( or \w+)+)$", "type": "string"},
        ]
    }
    declared = {"type": kind, "default": {}, "help": {"type": "string"}}
    results = {"type": ["array", "object", "string"]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "voxgraph pipeline",
        "type": "object",
        "required": ["outputs"],
        "additionalProperties": False,
        "properties": {
            "description": {"type": "string"},
            "inputs": {
                "type": "object",
                "additionalProperties": {
                    "anyOf": [
                        kind,
                        {
                            "type": "object",
                            "required": ["type"],
                            "properties": declared,
                            "additionalProperties": False,
                        },
                    ]
                },
            },
            "steps": {"type": "object", "additionalProperties": STEP},
            **dict.fromkeys(("outputs", "show", "report"), results),
        },
        "definitions": {
            "edge": {"type": "string", "pattern": r"^\$"},
            "step": {
                "type": "object",
                "required": ["use"],
                "properties": {"use": {"anyOf": uses}},
                "allOf": [node_schema(name, function) for name, function in nodes.items()],
            },
        },
    }
