"""The tables of a whole corpus, read back from the run's folder: its items are no longer in memory."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from voxgraph.formats.tables.sheet import read_sheet
from voxgraph.report.cues import CueSheet
from voxgraph.report.markup import Html, tag
from voxgraph.report.painter import fold
from voxgraph.report.tables import LONGEST_CELL, draw_table
from voxgraph.values.arrays import Array
from voxgraph.values.table import TEXT_COLUMNS, Table

MOST_BYTES = 16_000_000


def column(name: str, cells: tuple[str, ...]) -> Array:
    if name.casefold() not in TEXT_COLUMNS:
        with suppress(ValueError):
            return np.array([cell or "nan" for cell in cells], float)
    return np.array([cell[:LONGEST_CELL] for cell in cells])


def draw_joined(path: Path, sheet: CueSheet, opened: bool) -> Html:
    """All of it or none, since the first rows alone could be sorted to a wrong answer."""
    if path.stat().st_size <= MOST_BYTES:
        with suppress(ValueError):  # a cell of over 128 kB
            read = read_sheet(path, wanted=["id"])
            table = Table(
                {name: column(name, own) for name, own in zip(read.names, zip(*read.regular_rows()))}
            )
            return fold(path.name, draw_table(table, sheet), rows=table, opened=opened)
    return fold(path.name, tag("p.note", f"It is too large to show here. Open {path.name}."), opened=opened)
