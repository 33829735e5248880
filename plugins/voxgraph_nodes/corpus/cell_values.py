"""What the text in a column stands for: nothing, or a number."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array

# As R, SAS, Stata, Excel, pandas and people write it. `none` is not here, since it is a grade of severity.
MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "missing", ".", "?", "-", "--"])
LARGEST_NUMBER = 1e15  # a larger one is a code, not a measurement
# As in SPSS and REDCap. `9` and `88` are used too, but are as likely to be true.
MISSING_CODES = (-9, -99, -999, -9999, 99, 777, 888, 997, 998, 999, 8888, 9999, 99999)
STRAY_RANGES, MOST_STRAYS = 1.5, 0.15  # More strays than this share are a group of their own.


def without_missing(cells: Sequence[str]) -> list[str]:
    """Each cell, or empty text where it says that the value is missing.

    >>> without_missing(["mild", "NA", "none", "-"]), without_missing(["+", "-"])
    (['mild', '', 'none', ''], ['+', '-'])
    """
    missing = MISSING - {"-", "--"} if "+" in cells else MISSING
    return ["" if cell.strip().casefold() in missing else cell for cell in cells]


def numbers_in(cells: Sequence[str]) -> Array:
    """Each cell's number, or NaN. A code for a missing one shows by being far from the rest, or below 0.

    >>> numbers_in(["40", "99", "75", "999", "old"]).tolist()
    [40.0, 99.0, 75.0, nan, nan]
    """
    numbers = np.array([_number(cell) for cell in cells])
    may_be_code = np.isin(numbers, MISSING_CODES)
    is_negative_alone = (numbers < 0) & ~np.any(numbers[~may_be_code] < 0)
    return np.where(may_be_code & (are_strays(numbers) | is_negative_alone), np.nan, numbers)


def are_strays(numbers: Array) -> Array:
    """The few numbers that lie far beyond the range of the rest.

    The rest begin as the middle half, and take in whatever is near them until nothing more is.
    """
    present = np.sort(numbers[np.isfinite(numbers)])
    rest = present[len(present) // 4 : len(present) - len(present) // 4]
    while 0 < len(rest) < len(present):
        gaps = np.maximum(rest[0] - present, present - rest[-1])
        reach = STRAY_RANGES * (rest[-1] - rest[0]) or gaps[gaps > 0].min(initial=np.inf)
        if len(near := present[gaps <= reach]) == len(rest):
            if len(present) - len(rest) <= max(1, MOST_STRAYS * len(present)):
                return np.asarray((numbers < rest[0]) | (numbers > rest[-1]))
            near = present[gaps <= gaps[gaps > 0].min()]
        rest = near
    return np.zeros(len(numbers), bool)


def mostly_read(values: Array, cells: Sequence[str]) -> bool:
    """Whether most filled cells gave a value. The others, such as 'unknown', then count as missing."""
    return bool(2 * np.isfinite(values).sum() > sum(map(bool, cells)))


def _number(cell: str) -> float:
    try:
        number = float(cell)
    except ValueError:
        return np.nan
    return number if abs(number) < LARGEST_NUMBER else np.nan
