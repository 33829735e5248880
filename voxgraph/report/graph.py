"""The pipeline as it ran: a box for each step of its file, with the time that it took. dagre places them."""

from collections.abc import Iterator, Mapping
from typing import Any

from voxgraph.cells import cell
from voxgraph.report.cues import CueSheet
from voxgraph.report.markup import Html, shortened, tag
from voxgraph.report.tables import draw_table
from voxgraph.values.plumbing import PLUMBING
from voxgraph.values.table import Table

WIDTH, HEIGHT = 160, 42  # Of a box, in pixels.
LETTERS = 20  # That fit on a line of a box.
Steps = Mapping[str, Mapping[str, Any]]


def outermost(name: str) -> str:
    return name.partition(".")[0]


def edges(argument: Any) -> Iterator[str]:
    if isinstance(argument, str) and argument.startswith("$"):
        yield outermost(argument[1:])
    elif isinstance(argument, list):
        for member in argument:
            yield from edges(member)


def feeders(steps: Steps, inputs: list[str]) -> dict[str, list[str]]:
    """What each box reads. An edge can only point backwards, which tells it from text that starts with $."""
    found: dict[str, list[str]] = {name: [] for name in inputs}
    for name, arguments in steps.items():
        box = outermost(name)
        read = [edge for edge in edges(list(arguments.values())) if edge in found and edge != box]
        found[box] = list(dict.fromkeys([*found.get(box, ()), *read]))
    return found


def elapsed(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.1f} ms" if seconds < 0.01 else f"{1000 * seconds:.0f} ms"


def draw_graph(record: Mapping[str, Any]) -> Html:
    steps, timings = record["pipeline"]["steps"], record["steps"]
    feeds = feeders(steps, list(record["inputs"]))
    if not feeds:
        return tag("p.note", "No steps.")
    results = set(edges(list(record["pipeline"]["outputs"].values())))
    own = {box: [timing for name, timing in timings.items() if outermost(name) == box] for box in feeds}
    seconds = {box: sum(timing["seconds"] for timing in own[box]) for box in feeds}
    links = (tag("path.link", data_from=feeder, data_to=box) for box in feeds for feeder in feeds[box])
    boxes = []
    for box in feeds:
        nodes = [s["use"] for name, s in steps.items() if outermost(name) == box and s["use"] not in PLUMBING]
        cached = own[box] and not any(timing["calls"] for timing in own[box])
        took = "cached" if cached else elapsed(seconds[box]) if own[box] else ""
        node = f"{len(nodes)} steps" if len(nodes) > 1 else "".join(nodes) or "input"
        parts = (
            tag("rect", width=WIDTH, height=HEIGHT, rx=6),
            tag(
                "rect.took",
                x=8,
                y=HEIGHT - 5,
                height=3,
                width=(WIDTH - 16) * seconds[box] / max(1e-9, *seconds.values()),
            ),
            tag("text.name", shortened(box, LETTERS), x=8, y=13),
            tag("text.tick", shortened(node, LETTERS - len(took) + 2), x=8, y=28),
            tag("text.tick", took, x=WIDTH - 8, y=28, text_anchor="end"),
            tag("title", f"{box}: {', '.join(nodes) or 'input'}"),
        )
        kind = "result" if box in results else "step" if nodes else "input"
        boxes.append(tag(f"g.{kind}", parts, data_box=box))
    picture = tag("div.wide", tag("svg.graph", links, boxes, data_size=f"{WIDTH} {HEIGHT}"))
    return tag("div.down", picture, draw_table(step_table(steps, timings), CueSheet()))


def step_table(steps: Steps, timings: Steps) -> Table:
    rows = []
    for name, arguments in steps.items():
        given = {
            k: "(a stage)" if isinstance(v, dict) else cell(v) for k, v in arguments.items() if k != "use"
        }
        timing = timings.get(name, {})
        counts = (timing.get(key, 0) for key in ("seconds", "calls", "cached"))
        if arguments["use"] not in PLUMBING:
            rows.append(
                (name, arguments["use"], *counts, ", ".join(f"{k}: {v}" for k, v in given.items() if v))
            )
    return Table.of(("step", "node", "seconds", "calls", "cached", "arguments"), rows)
