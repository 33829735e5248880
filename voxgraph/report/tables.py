"""Tables, confusion matrices and lists of facts."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from voxgraph.cells import cell, flattened
from voxgraph.report.cues import CueSheet
from voxgraph.report.markup import Html, remainder, shortened, tag
from voxgraph.report.pictures import extent
from voxgraph.values.arrays import Array
from voxgraph.values.table import Confusion, Table

MOST_ROWS, FEWEST_ROWS = 500, 20
MOST_CELLS = 60_000  # of a longer table, in all its orders together
MOST_COLUMNS = 50
MOST_FACTS = 120
MOST_CLASSES = 130
LONGEST_CELL = 300
LINE = 50  # letters
BINS = 16
# For the columns whose names do not give it.
UNITS = {"start|end|time|duration": "seconds", r"(jitter|shimmer)_(local|rap|[ap]pq\d+)": "0.01 is 1%"}


def is_numeric(column: Array) -> bool:
    return column.dtype.kind in "fiu"


def histogram(column: Array) -> Html | None:
    """The whole column at a glance, however few of its rows are shown."""
    known = column[np.isfinite(column)] if is_numeric(column) else column[:0]
    if len(known) < BINS:
        return None
    counts = np.histogram(known.astype(float), BINS, extent(known))[0]
    heights = np.ceil(20 * counts / counts.max())
    bars = "".join(f"M{4 * n} 20v-{height:.0f}h3V20z" for n, height in enumerate(heights))
    least, median, greatest = map(cell, np.percentile(known, [0, 50, 100]).tolist())
    about = tag("title", f"{len(known):,} values from {least} to {greatest}, median {median}")
    return tag("svg.spread", tag("path", d=bars), about, viewBox=f"0 0 {4 * BINS} 20")


def kind_of(column: Array) -> str:
    """The element for its cells. Sentences are wrapped."""
    if is_numeric(column):
        return "td.number"
    return "td.long" if np.char.str_len(column.astype(str)).max() > LINE else "td"


def orders(column: Array) -> tuple[Array, Array]:
    """The numbers of its rows, rising and falling, with the empty cells last in both."""
    keys = column if is_numeric(column) else np.char.lower(column.astype(str))
    empty = np.isnan(keys) if is_numeric(column) else keys == ""
    rising, rest = np.flatnonzero(~empty)[keys[~empty].argsort(kind="stable")], np.flatnonzero(empty)
    return np.append(rising, rest), np.append(rising[::-1], rest)


def header(name: str, column: Array, sortings: Iterable[Array]) -> Html:
    """`sortings` are the rows to show when it is sorted either way."""
    unit = (tag("small", unit) for names, unit in UNITS.items() if re.fullmatch(names, name))
    button = tag("button", name, data_orders=str([rows.tolist() for rows in sortings]).replace(" ", ""))
    spread = None if name in ("start", "end") else histogram(column)
    return tag("th", button, unit, spread, classes_if={"number": is_numeric(column)})


def draw_table(table: Table, sheet: CueSheet) -> Html:
    """A row plays its `id`, from its `start` to its `end`. The more extreme it is, the likelier it has sound.

    Of a long table, the page holds the first rows of every order, so that sorting gives the true answer.
    """
    if not len(table):
        return tag("p.note", "No rows.")
    columns = dict(islice(table.columns.items(), MOST_COLUMNS))
    room = min(max(MOST_CELLS // (2 * len(columns) ** 2), FEWEST_ROWS), MOST_ROWS)
    shown = len(table) if len(table) <= MOST_ROWS else room
    tops = {name: [rows[:shown] for rows in orders(column)] for name, column in columns.items()}
    ranks = np.arange(len(table))  # the nearest that each row comes to the top
    for rows in chain(*tops.values()):
        ranks[rows] = np.minimum(ranks[rows], np.arange(shown))
    held = np.flatnonzero(ranks < shown)
    head = (header(name, column, map(held.searchsorted, tops[name])) for name, column in columns.items())
    timed = all(name in columns and is_numeric(columns[name]) for name in ("start", "end"))
    cues = {"": np.column_stack([table["start"], table["end"]])} if timed else {}
    ids = table["id"].astype(str).tolist() if "id" in columns else ()
    kinds = [kind_of(column[held]) for column in columns.values()]
    texts = zip(*(cell_texts(column[held]) for column in columns.values()))
    body = (
        tag(
            "tr",
            map(tag, kinds, cells),
            hidden=None if row < shown else "",
            **sheet.cue(cues, ids, row, ranks[row]),
        )
        for row, cells in zip(held.tolist(), texts)
    )
    return tag(
        "div",
        remainder(shown, len(table), "rows. Sorting looks at them all"),
        tag("div.scroll", tag("table.sortable", tag("thead", tag("tr", head)), tag("tbody", body))),
        remainder(MOST_COLUMNS, len(table.columns), "columns"),
    )


def cell_texts(column: Array) -> list[str]:
    """Fractions share the number of decimals that gives a typical one four digits, so that they line up."""
    cells = column.tolist()
    if column.dtype.kind != "f":
        return [shortened(cell(value), LONGEST_CELL) for value in cells]
    sizes = np.abs(column[np.isfinite(column) & (column != 0)]).astype(float)
    if not len(sizes) or not 1e-4 < sizes.min() <= sizes.max() < 1e9:
        return list(map(cell, cells))
    most = max(3 - int(np.floor(np.log10(np.median(sizes)))), 2)
    places = next((n for n in range(most) if np.allclose(sizes, sizes.round(n), 1e-6, 0)), most)
    return ["" if value != value else f"{value:.{places}f}" for value in cells]


def draw_confusion(confusion: Confusion, sheet: CueSheet) -> Html:
    """Each cell is shaded by its share of its row."""
    predicted = list(confusion.columns)[1:]
    if len(predicted) > MOST_CLASSES:
        return draw_table(confusion, sheet)
    rows = []
    for label, *counts in confusion.rows():
        shares = dict(zip(predicted, np.array(counts) / max(sum(counts), 1)))
        cells = (
            tag(
                "td",
                cell(count),
                classes_if={"right": name == label, "dark": share > 0.6},
                style=f"--share:{share:.2f}",
                title=f"{label} taken for {name}: {share:.0%}",
            )
            if count
            else tag("td")
            for (name, share), count in zip(shares.items(), counts)
        )
        recall = f"{shares[label]:.1%}" if label in shares and sum(counts) else ""
        rows.append(tag("tr", tag("th", str(label)), cells, tag("th.recall", recall)))
    head = tag(
        "tr", tag("th"), (tag("th", tag("span", name)) for name in predicted), tag("th.recall", "recall")
    )
    grid = tag(
        "table.confusion", tag("thead", head), tag("tbody", rows), classes_if={"dense": len(predicted) > 10}
    )
    return tag("div", tag("div.wide", grid), tag("p.note", "Rows are true classes, and columns predicted."))


def draw_facts(figures: Mapping[str, Any]) -> Html:
    pairs = list(flattened(figures, ""))
    facts = (
        tag("div", tag("dt", name), tag("dd", shortened(text or "–", LONGEST_CELL)))
        for name, text in pairs[:MOST_FACTS]
    )
    return tag("div", tag("dl.facts", facts), remainder(MOST_FACTS, len(pairs), "values"))
