"""Columns that choose a stretch under other names than `start` and `end`, such as `offset` and `duration`.

The same names also serve for a file's own length, a time of day, or the onset and duration of an illness.
So the columns are compared with the recordings' lengths, and where they leave doubt the item is flagged.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from voxgraph.formats.corpora.rows import Row
from voxgraph.formats.sound.reading import stated_seconds
from voxgraph.formats.sound.span import LENGTH_TOLERANCE_SECONDS, MAX_OVERRUN_SECONDS, seconds
from voxgraph.formats.tables.typed_cells import cell_text

# By role, in order of preference. After an `onset`, an `offset` is the end.
WORDS = {
    "start": ("start", "begin", "tmin", "xmin", "onset", "offset"),
    "end": ("end", "stop", "tmax", "xmax"),
    "duration": ("duration", "dur"),
}
# A name such as `start_time`, `endTime`, `Begin Time (s)` or `onset_ms`, once its signs are spaces.
NAME = re.compile(
    rf"(?:(?:t|time|seg|segment|clip) ?)?(?P<word>{'|'.join(sum(WORDS.values(), ()))})(?: ?time)?(?: in)?"
    r"(?: ?(?:ms|msec|millis|milliseconds)| (?:s|secs?|seconds|ss msec|hh mm ss ms))?"
)
IN_MILLISECONDS = re.compile(r"(?<!ss.)(?:ms|millis)")  # but not ELAN's `ss.msec`
CLINICAL_NAMES = {"onset", "duration"}
TIME_OF_DAY = re.compile(r"(?:0?[6-9]|1\d|2[0-3]):[0-5]\d(?::[0-5]\d)?")
MISSING = {"", "na", "nan", "n/a"}
SAMPLED_ROWS = 50
ADVICE = "To cut, give `start` and `end` in seconds. Otherwise use another name"


class _Stretch(NamedTuple):
    """What a row's columns would choose, in seconds.

    Args:
        length: The recording's, or NaN if its header does not tell.
        tolerance: How far `end` may have been rounded.
    """

    start: float
    end: float
    length: float
    tolerance: float

    @property
    def is_whole(self) -> bool:
        return self.start == 0 and (self.end == math.inf or abs(self.end - self.length) < self.tolerance)

    @property
    def fits(self) -> bool:
        overruns = self.length + max(self.tolerance, LENGTH_TOLERANCE_SECONDS) <= self.end < math.inf
        return not (overruns or self.start >= self.length or self.end <= self.start)

    @property
    def is_shorter(self) -> bool:
        return self.fits and (self.start > 0 or self.end + LENGTH_TOLERANCE_SECONDS < self.length)


def apply_time_columns(rows: Sequence[Row]) -> None:
    """Give each row the `start` and `end` that its other columns mean, or a doubt if they are unclear."""
    rows = [row for row in rows if not row.error]
    columns = _find_columns(rows)
    others = [name for name in columns.values() if name not in ("start", "end")]
    rows = [row for row in rows if any(_cell(row, name) for name in others)]
    if not rows:
        return
    length_of = cache(lambda path: stated_seconds(Path(path)) or math.nan)

    def stretches(some: Iterable[Row]) -> Iterator[tuple[Row, _Stretch]]:
        for row in some:
            with suppress(ValueError):  # A cell that is not a time is no evidence.
                yield row, _stretch(row, columns, length_of(row.path))

    sample = list(stretches(rows[:: math.ceil(len(rows) / SAMPLED_ROWS)]))
    if _may_mean_something_else(rows, columns):
        # Only times that would have cut a recording are worth a flag, so most manifests need no more looks.
        would_cut = any(own.is_shorter and not own.is_whole for _, own in sample)
        doubtful = [row for row, own in stretches(rows if would_cut else ()) if own.is_shorter]
        reason = "which may mean something else"
    elif sample and all(own.is_whole for _, own in sample):
        doubtful, reason = [row for row, own in sample if own.is_shorter], "which may be its rounded length"
    elif not _mostly(own.fits for _, own in sample):
        doubtful, reason = rows, "as most rows' times lie outside their sound"
    else:
        for row in rows:
            _cut(row, columns, length_of(row.path))
        return
    for row in doubtful:
        row.doubt = f"it was not cut by `{'` and `'.join(others)}`, {reason}. {ADVICE}"


def _mostly(answers: Iterable[bool]) -> bool:
    """Whether at least half of the answers are yes."""
    return sum(1 if answer else -1 for answer in answers) >= 0


def _cell(row: Row, name: str) -> str:
    cell = row.columns.get(name, "")
    return "" if cell.casefold() in MISSING else cell


def _find_columns(rows: Sequence[Row]) -> dict[str, str]:
    """Their names by role. A column whose cells are mostly not times, such as `3 weeks`, has none."""
    by_word: dict[str, str] = {}
    for name in sorted({name for row in rows for name in row.columns}, key=lambda name: (len(name), name)):
        if match := NAME.fullmatch(re.sub(r"[\W_]+", " ", name).strip()):
            cells = list(islice(filter(None, (_cell(row, name) for row in rows)), SAMPLED_ROWS))
            if cells and _mostly(map(_is_time, cells)):
                by_word.setdefault(match["word"], name)
    if "onset" in by_word and "offset" in by_word:
        by_word.setdefault("end", by_word["offset"])
    found = {role: [by_word[word] for word in words if word in by_word] for role, words in WORDS.items()}
    if found["end"]:
        del found["duration"]
    return {role: names[0] for role, names in found.items() if names}


def _is_time(cell: str) -> bool:
    with suppress(ValueError):
        return seconds(cell) >= 0
    return False


def _may_mean_something_else(rows: Sequence[Row], columns: dict[str, str]) -> bool:
    """A duration with no start, a time of day, or a clinic's onset in whole years."""
    if set(columns) == {"duration"}:
        return True
    if len({row.path for row in rows}) < len(rows):  # Rows that share a file are stretches of it.
        return False
    cells = [cell for row in rows if (cell := _cell(row, next(iter(columns.values()))))]
    is_clinical = CLINICAL_NAMES.issuperset(columns.values())
    return all(map(TIME_OF_DAY.fullmatch, cells)) or (is_clinical and all(map(str.isdecimal, cells)))


def _time(row: Row, name: str, default: float) -> tuple[float, float]:
    """A cell in seconds, and what its last digit stands for."""
    cell = _cell(row, name)
    unit = 0.001 if IN_MILLISECONDS.search(name) and cell.replace(".", "").isdecimal() else 1
    return seconds(cell) * unit if cell else default, unit * 10.0 ** -len(cell.partition(".")[2])


def _stretch(row: Row, columns: dict[str, str], length: float) -> _Stretch:
    start, _ = _time(row, columns.get("start", ""), 0.0)
    end, precision = _time(row, columns.get("end") or columns.get("duration", ""), math.inf)
    if "duration" in columns:
        is_files_own = start + end > length and abs(end - length) < max(precision, LENGTH_TOLERANCE_SECONDS)
        end = math.inf if is_files_own else start + end
    return _Stretch(start, end, length, max(precision, MAX_OVERRUN_SECONDS))


def _cut(row: Row, columns: dict[str, str], length: float) -> None:
    """Set `start` and `end`. A row with a bad time fails, as it would under those names."""
    try:
        stretch = _stretch(row, columns, length)
    except ValueError as error:
        row.error = f"{row.where or row.path}: {error}"
        return
    reaches_end = stretch.end == math.inf or (stretch.fits and stretch.end > stretch.length)
    row.columns["start"] = cell_text(stretch.start)
    row.columns["end"] = "" if reaches_end else cell_text(stretch.end)
