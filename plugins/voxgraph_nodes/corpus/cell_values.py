"""What the text in a column stands for: nothing, or a number."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array

# As R, SAS, Stata, Excel, pandas and people write it. `none` is not here, since it is a grade of severity.
MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing", ".", "?", "-", "--"])
LARGEST_NUMBER = 1e15  # a larger one is a code, not a measurement
MISSING_CODES = (9, 99, 777, 888, 997, 998, 999, 8888, 9999, 99999)  # as in SPSS and REDCap, with either sign
FAR_SPANS = 2


def without_missing(cells: Sequence[str]) -> list[str]:
    """Each cell, or empty text where it says that the value is missing.

    >>> without_missing(["mild", "NA", "none", "-"]), without_missing(["+", "-"])
    (['mild', '', 'none', ''], ['+', '-'])
    """
    missing = MISSING - {"-", "--"} if "+" in cells else MISSING
    return ["" if cell.strip().casefold() in missing else cell for cell in cells]


def numbers_in(cells: Sequence[str]) -> Array:
    """Each cell's number, or NaN. A code for a missing one shows by being far from the rest, or below 0.

    >>> numbers_in(["40", "99", "75", "999", "-99", "old"]).tolist()
    [40.0, 99.0, 75.0, nan, nan, nan]
    """
    numbers = np.array([_number(cell) for cell in cells])
    may_be_code = np.isin(np.abs(numbers), MISSING_CODES)
    others = numbers[~may_be_code & np.isfinite(numbers)]
    is_odd = far_from(others, numbers) | ((numbers < 0) & (others >= 0).all())
    return np.where(may_be_code & is_odd, np.nan, numbers)


def far_from(others: Array, numbers: Array) -> Array:
    """Which numbers lie beyond the others by twice their range or more. None do if those have no range."""
    if not len(others) or not (reach := FAR_SPANS * np.ptp(others)):
        return np.zeros(len(numbers), bool)
    return np.asarray((numbers <= others.min() - reach) | (numbers >= others.max() + reach))


def mostly_read(values: Array, cells: Sequence[str]) -> bool:
    """Whether most filled cells gave a value. The others, such as 'unknown', then count as missing."""
    return bool(2 * np.isfinite(values).sum() > sum(map(bool, cells)))


def _number(cell: str) -> float:
    try:
        number = float(cell)
    except ValueError:
        return np.nan
    return number if abs(number) < LARGEST_NUMBER else np.nan
