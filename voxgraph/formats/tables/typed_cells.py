"""Rows of text from workbooks and DataFrames. Each cell is spelt as it would be in a CSV file."""

import io
import sys
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from voxgraph.formats.text import read_bytes

NumberedRow = tuple[int, list[str]]
Cell = tuple[int, int]  # its row and its column
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 100_000_000


def cell_text(value: object) -> str:
    """A whole number has no `.0`, and a date at midnight has no time.

    >>> [cell_text(value) for value in (3.0, 0.1 + 0.2, datetime(2024, 5, 1), timedelta(seconds=90.5))]
    ['3', '0.3', '2024-05-01', '90.5']
    """
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float | np.floating):
        # A spreadsheet shows 15 digits, which hides the rounding errors of its formulas.
        return np.format_float_positional(value, precision=15, fractional=False, trim="-")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)


def workbook_rows(path: Path) -> dict[str, list[NumberedRow]]:
    """The rows of each sheet that is not hidden, by its name, numbered as the spreadsheet shows them."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    found: dict[str, list[NumberedRow]] = {}
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path))) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                    if sheet.height * sheet.width > MAX_CELLS:
                        raise ValueError(f"the sheet '{about.name}' has more than {MAX_CELLS:,} cells")
                    values = sheet.to_python(preserve_errors=True)
                    rows = [list(map(_workbook_cell_text, cells)) for cells in values]
                    _fill_merged(rows, sheet.merged_cell_ranges or [], start := sheet.start or (0, 0))
                    found[about.name] = list(enumerate(rows, 1 + start[0]))
    except CalamineError as error:
        raise ValueError(
            f"it cannot be opened as a workbook ({error}). Save it again, with no password"
        ) from None
    return found


def _fill_merged(rows: list[list[str]], merged: list[tuple[Cell, Cell]], start: Cell) -> None:
    """A cell that is merged down several rows, as a patient's is over their visits, holds for them all."""
    for (top, left), (bottom, _) in merged:
        column, spanned = left - start[1], rows[top - start[0] : bottom + 1 - start[0]]
        for row in spanned if top >= start[0] and 0 <= column < len(rows[0]) else ():
            row[column] = spanned[0][column]


def _workbook_cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    # A formula that failed has its `#DIV/0!` as a value. It must not pass for an empty cell.
    return cell_text(getattr(value, "value", value))


def is_dataframe(value: object) -> bool:
    """Whether this is a pandas DataFrame. Whoever has one has imported pandas, so we never do."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def dataframe_rows(frame: Any) -> list[NumberedRow]:
    """The header and then the rows, numbered from 0. An index that has a name is a column too."""
    index_names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if index_names:
        frame = frame.reset_index(index_names)
    columns = [
        ["" if missing else cell_text(value) for value, missing in zip(column.array, column.isna())]
        for _, column in frame.items()
    ]
    header = [cell_text(name) for name in frame.columns]
    return list(enumerate([header, *map(list, zip(*columns))], start=-1))
