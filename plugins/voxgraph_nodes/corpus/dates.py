"""Dates and times of day, however a spreadsheet writes them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

CLOCK = re.compile(r"T?(\d\d?):(\d\d)(?::[\d.]+)?\s*([AP]M)?\s*(?:Z|UTC|[-+]\d\d:?\d\d)?$", re.IGNORECASE)
ORDERS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y %m", "%m %Y"]
ORDERS += [order.replace("%m", month) for order in [*ORDERS, "%m %y"] for month in ("%b", "%B")]


def dates_in(cells: Sequence[str]) -> list[datetime | None]:
    """Each cell's date, in the order of day, month and year that reads most of the column.

    >>> [str(date) for date in dates_in(["3/4/2019", "3/25/2019 2:30 PM", "soon"])]
    ['2019-03-04 00:00:00', '2019-03-25 14:30:00', 'None']
    """
    sample = [cell for cell in dict.fromkeys(cells) if cell][:100]
    best = max(ORDERS, key=lambda order: sum(_date(cell, order) is not None for cell in sample))
    return [_date(cell, best) for cell in cells]


def _date(cell: str, order: str) -> datetime | None:
    clock, day = CLOCK.search(cell), CLOCK.sub("", cell).strip()
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", day)
    hours, minutes, half = clock.groups("") if clock else ("0", "0", "")
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    words = " ".join(re.findall(r"\d+|(?i:[a-z]{3,})", day))
    try:
        date = datetime(2000, 1, 1) if clock and not day else datetime.strptime(words, order)
        return date + timedelta(hours=hour, minutes=int(minutes))
    except (ValueError, OverflowError):
        return None
