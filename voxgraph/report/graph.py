"""The pipeline as it ran: a box for each step of its file, with the time that it took."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from statistics import fmean
from typing import Any

import numpy as np

from voxgraph.cells import cell
from voxgraph.report.markup import Html, shortened, tag
from voxgraph.report.tables import draw_table
from voxgraph.values.arrays import Array
from voxgraph.values.plumbing import PLUMBING
from voxgraph.values.table import Table

WIDTH, HEIGHT = 160, 42  # Of a box, in pixels.
COLUMN, ROW = 176, 70  # From one box to the next.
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


def places(feeds: Mapping[str, list[str]]) -> dict[str, tuple[float, int]]:
    """Each box goes in the row below all that feed it, as near to under them as there is room."""
    sorter, placed, row = TopologicalSorter(feeds), dict[str, tuple[float, int]](), 0
    sorter.prepare()
    while ready := sorter.get_ready():
        wanted = {box: fmean([placed[feeder][0] for feeder in feeds[box]] or [0]) for box in ready}
        columns: dict[str, float] = {}
        for box in sorted(ready, key=wanted.__getitem__):
            columns[box] = max([wanted[box], *(column + 1 for column in columns.values())])
        drift = fmean(columns.values()) - fmean(wanted.values())
        placed |= {box: (column - drift, row) for box, column in columns.items()}
        sorter.done(*ready)
        row += 1
    least = min(column for column, _ in placed.values())
    return {box: ((column - least) * COLUMN + 1, row * ROW + 1) for box, (column, row) in placed.items()}


def elapsed(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.1f} ms" if seconds < 0.01 else f"{1000 * seconds:.0f} ms"


def draw_graph(record: Mapping[str, Any]) -> Html:
    steps, timings = record["pipeline"]["steps"], record["steps"]
    feeds = feeders(steps, list(record["inputs"]))
    if not feeds:
        return tag("p.note", "No steps.")
    placed, results = places(feeds), set(edges(list(record["pipeline"]["outputs"].values())))
    own = {box: [timing for name, timing in timings.items() if outermost(name) == box] for box in feeds}
    seconds = {box: sum(timing["seconds"] for timing in own[box]) for box in feeds}
    corners = np.array(list(placed.values()))
    links = (
        tag("path.link", d=curve(placed[feeder], placed[box], corners), data_from=feeder, data_to=box)
        for box in feeds
        for feeder in feeds[box]
    )
    boxes = []
    for box, (x, y) in placed.items():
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
        boxes.append(tag(f"g.{kind}", parts, transform=f"translate({x:.0f} {y})", data_box=box))
    width, height = corners.max(axis=0) + np.array([WIDTH + 1, HEIGHT + 1])
    picture = tag("svg.graph", links, boxes, viewBox=f"0 0 {width:.0f} {height:.0f}", width=round(width))
    listing = tag("details", tag("summary", "Every step and option"), draw_table(step_table(steps, timings)))
    return tag("div", picture, listing)


def curve(start: tuple[float, int], end: tuple[float, int], corners: Array) -> str:
    """From one box to another, swinging aside as little as keeps it out from behind the boxes between."""
    a, b = np.add(start, (WIDTH / 2, HEIGHT)), np.add(end, (WIDTH / 2, 0))
    drop, t = (0, min((b[1] - a[1]) / 2, ROW / 2)), np.linspace(0.05, 0.95, 30)[:, None]
    bezier = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])

    def hidden(points: Array) -> int:
        within = (bezier @ points)[:, None] - corners
        return int(((within > 0) & (within < (WIDTH, HEIGHT))).all(axis=2).sum())

    swings = (np.array([share * COLUMN, 0]) for share in (0, -0.4, 0.4, -0.8, 0.8, -1.2, 1.2))
    best = min((np.array([a, a + drop + swing, b - drop + swing, b]) for swing in swings), key=hidden)
    return "M{} {}C{} {} {} {} {} {}".format(*best.round().astype(int).ravel().tolist())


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
