"""A manifest's own columns, set beside the results so that these can be joined to patients or weeks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from voxgraph.values.corpus import Item
from voxgraph.values.table import Measures, Table

T = TypeVar("T")
# These say how to read a recording, or may run to pages, so they are not repeated on each row of a table.
NOT_REPEATED = ("text", "phones", "transcript", "tier", "text_tier")


def beside(taken: Collection[str], columns: Mapping[str, T]) -> dict[str, T]:
    """A recording's columns, with `recording_` before each name that is taken.

    >>> beside(["label", "f1_hz"], {"label": "healthy", "age": "41"})
    {'recording_label': 'healthy', 'age': '41'}
    """
    renamed = {}
    for name, cells in columns.items():
        header = name
        while header in taken or (header != name and header in columns):
            header = f"recording_{header}"
        renamed[header] = cells
    return renamed


def sheet_columns(value: Table | Measures, columns: Mapping[str, object]) -> dict[str, str]:
    """The cells that follow one recording's results."""
    cells = {name: str(cell) for name, cell in columns.items()}
    if isinstance(value, Measures):
        return beside(value.names, cells)
    return beside(value.columns, {name: cell for name, cell in cells.items() if name not in NOT_REPEATED})


def with_sheet_columns(value: Any, inputs: Sequence[Sequence[Item]]) -> Any:
    """A table whose `id` column names the items of an input gains the columns that it lacks.

    If several inputs have those ids, it gains only the columns on which they agree.
    """
    if not isinstance(value, Table) or "id" not in value.columns:
        return value
    ids = value["id"].tolist()
    first, *others = [sheet for items in inputs if (sheet := rows_of(items, ids))] or [{}]
    lacking = {
        name: np.array(cells)
        for name, cells in first.items()
        if all(other.get(name) == cells for other in others)
        and not (name in value.columns and value[name].tolist() == cells)
    }
    return Table({**value.columns, **beside(value.columns, lacking)}) if lacking else value


def rows_of(items: Sequence[Item], ids: list[Any]) -> dict[str, list[str]]:
    """By column, the cell of each of these ids. Nothing, unless the items have them all."""
    by_id = {item.id: item.columns for item in items}
    if not set(ids) <= by_id.keys():
        return {}
    names = dict.fromkeys(name for id in dict.fromkeys(ids) for name in by_id[id] if name not in NOT_REPEATED)
    return {name: [by_id[id].get(name, "") for id in ids] for name in names}
