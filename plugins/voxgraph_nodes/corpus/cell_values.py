"""What the text in a column stands for: nothing, or a number."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array

# As R, SAS, Stata, Excel, pandas and people write it. `none` is not here, since it is a grade of severity.
MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing", ".", "?", "-", "--"])
LARGEST_NUMBER = 1e15  # a larger one is a code, not a measurement


def without_missing(cells: Sequence[str]) -> list[str]:
    """Each cell, or empty text where it says that the value is missing.

    >>> without_missing(["mild", "NA", "none", "-"]), without_missing(["+", "-"])
    (['mild', '', 'none', ''], ['+', '-'])
    """
    missing = MISSING - {"-", "--"} if "+" in cells else MISSING
    return ["" if cell.strip().casefold() in missing else cell for cell in cells]


def numbers_in(cells: Sequence[str]) -> Array:
    """Each cell's number, or NaN. A manifest's decimal commas have become points already."""
    return np.array([_number(cell) for cell in cells])


def mostly_read(values: Array, cells: Sequence[str]) -> bool:
    """Whether most filled cells gave a value. The others, such as 'unknown', then count as missing."""
    return bool(2 * np.isfinite(values).sum() > sum(map(bool, cells)))


def _number(cell: str) -> float:
    try:
        number = float(cell)
    except ValueError:
        return np.nan
    return number if abs(number) < LARGEST_NUMBER else np.nan
