"""A manifest's own columns, set beside the results so that these can be joined to patients or weeks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from voxgraph.values.corpus import Item
from voxgraph.values.table import Measures, Table

# These say how to read a recording, or may run to pages, so they are not repeated on each row of a table.
NOT_REPEATED = ("text", "phones", "transcript", "tier", "text_tier")


def sheet_columns(value: Table | Measures, columns: Mapping[str, Any]) -> dict[str, Any]:
    """The cells that follow a recording's own results. A name that those use gains `recording_`."""
    if isinstance(value, Measures):
        taken = set(columns).intersection(value.names)
        return {f"recording_{name}" if name in taken else name: cell for name, cell in columns.items()}
    repeated = {name: cell for name, cell in columns.items() if name not in NOT_REPEATED}
    return {f"recording_{name}" if name in value.columns else name: cell for name, cell in repeated.items()}


def with_sheet_columns(value: Any, items: Sequence[Item]) -> Any:
    """A table whose `id` column names these items gains the columns that it lacks."""
    if not isinstance(value, Table) or "id" not in value.columns:
        return value
    by_id = {item.id: item.columns for item in reversed(items)}
    ids = value["id"].tolist()
    if not set(ids) <= by_id.keys():
        return value
    names = dict.fromkeys(name for id in dict.fromkeys(ids) for name in by_id[id] if name not in NOT_REPEATED)
    sheet = {name: [by_id[id].get(name, "") for id in ids] for name in names}
    lacking = {
        name: cells
        for name, cells in sheet.items()
        if name not in value.columns or value[name].tolist() != cells
    }
    return Table(
        {**value.columns, **{name: np.array(cells) for name, cells in sheet_columns(value, lacking).items()}}
    )
