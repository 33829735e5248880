"""Rows of text from tables whose cells have types. Each cell is spelt as it would be in a CSV file."""

import sys
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np

NumberedRow = tuple[int, list[str]]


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
