"""Rows of text from a CSV or TSV file, however the spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from voxgraph.formats.text import read_text

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30
CELL_LIMIT = 100_000_000
# What a spreadsheet would run as a formula. An apostrophe before it keeps it text.
FORMULA = re.compile(r"'*(?:\s*[=+\-@]\s*\S|[\t\r])")
# Numbers with a decimal point and with a decimal comma. `1,234` and `1.234` fit both.
POINTED = re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:[,\xa0\u202f]\d{3})+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
COMMAED = re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:[.\xa0\u202f]\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?")
UNGROUPED = {".": str.maketrans("", "", ",\xa0\u202f"), ",": str.maketrans(",", ".", ".\xa0\u202f")}


@dataclass(frozen=True)
class Sheet:
    """The header, and the rows that are not empty, each with its line number."""

    names: list[str]
    rows: list[tuple[int, list[str]]]
    delimiter: str

    def fault(self, line: int, cells: list[str]) -> str:
        """What is wrong with a row's shape, if anything."""
        if len(cells) <= len(self.names):
            return ""
        return (
            f"line {line} has {len(cells)} cells under {len(self.names)} column names. "
            f"Put quotes around a cell that holds {self.delimiter!r}"
        )

    def number(self, cell: str) -> str:
        """`22,5` or `1.234,5` as Python spells it, and any other cell as it is.

        The sheet's other numbers say what `1,234` means. If they do not, it stays text.
        """
        if cell.isdecimal() or not (marks := _marks(cell)):
            return cell
        return cell.translate(UNGROUPED.get(marks if len(marks) == 1 else self._mark(cell), {}))

    def _mark(self, cell: str) -> str:
        if "," not in cell:
            return "," if self.delimiter != "," and self._plain_marks == {","} else "."
        return "".join(self._plain_marks) or ("," if self.delimiter == ";" else "")

    @cached_property
    def _plain_marks(self) -> set[str]:
        return {_marks(cell.strip()) for _, cells in self.rows for cell in cells} & {".", ","}

    def regular_rows(self) -> Iterator[list[str]]:
        """Every row, with a cell for each name."""
        for line, cells in self.rows:
            if fault := self.fault(line, cells):
                raise ValueError(fault)
            yield cells


def _marks(cell: str) -> str:
    """The decimal marks with which the cell is a number."""
    return "." * bool(POINTED.fullmatch(cell)) + "," * bool(COMMAED.fullmatch(cell))


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run. `read_sheet` undoes it."""
    return "'" + text if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def read_sheet(path: Path, wanted: Collection[str] = ()) -> Sheet:
    """Titles above the header are skipped.

    Args:
        wanted: Lower-case names, one of which marks the header. Without one it is the first wide row.
    """
    text = read_text(path)
    delimiter, header_line = _layout(text, wanted)
    try:
        rows = [row for row in _rows(text, delimiter) if row[0] >= header_line]
    except ValueError:
        if delimiter != "\t":
            raise
        # Corpora such as Common Voice quote nothing, so a sentence may start with a quotation mark.
        rows = [row for row in _rows(text, delimiter, quoted=False) if row[0] >= header_line]
    if not rows:
        raise ValueError("the table is empty")
    names = [name.strip() or f"column{number}" for number, name in enumerate(rows[0][1], 1)]
    check_distinct(names)
    if len(names) * len(rows) > CELL_LIMIT:
        raise ValueError(f"the table has more than the limit of {CELL_LIMIT:,} cells")
    padded = [(line, cells + [""] * (len(names) - len(cells))) for line, cells in rows[1:]]
    return Sheet(names, padded, delimiter)


def check_distinct(names: Iterable[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"two columns are named '{twice[0]}'. Rename one")


def _rows(
    text: str, delimiter: str, quoted: bool = True, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Without empty rows, and without the empty cells that end a row."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, [unguarded(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} has a stray quotation mark or too long a cell ({error})") from None


def _layout(text: str, wanted: Collection[str]) -> tuple[str, int]:
    """The delimiter and the header's line under which most rows fit.

    A header has a wanted name. Failing that it is the first row of several cells, since a title has one.
    """
    best, layout = (False, 0, 0), (",", 1)
    for delimiter in DELIMITERS:
        rows: list[tuple[int, list[str]]] = []
        with suppress(ValueError):
            rows.extend(islice(_rows(text[: 1 << 22], delimiter, strict=False), HEADER_WITHIN))
        marked = [row for row in rows if any(cell.strip().casefold() in wanted for cell in row[1])]
        for line, names in marked or [row for row in rows if len(row[1]) > 1][:1]:
            fitting = sum(1 < len(cells) <= len(names) for below, cells in rows if below >= line)
            if (fit := (bool(marked), fitting, len(names))) > best:
                best, layout = fit, (delimiter, line)
    return layout
