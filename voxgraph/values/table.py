"""Results for people and spreadsheets. NaN and empty text mark a missing value."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from voxgraph.values.arrays import Array, ReadOnlyDict, read_only, settle

# Text that stands for a number. `007` does not, and nothing in these columns does.
NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+|inf)(?:[eE][-+]?\d+)?")
TEXT_COLUMNS = ("id", "speaker", "label")


class Tabular:
    """A value that has rows and columns."""

    def to_pandas(self) -> Any:
        """The same rows and columns as a DataFrame."""
        from voxgraph.values.dataframes import dataframe

        return dataframe(self)


@dataclass(frozen=True, eq=False)
class Table(Tabular):
    """Named columns of equal length, each of numbers or of text.

    >>> vowels = Table.of(("vowel", "f1_hz"), [("iy", 270), ("aa", 730)])
    >>> list(vowels.take(vowels["f1_hz"] > 500).rows())
    [('aa', 730)]
    """

    columns: Mapping[str, Array]

    def __post_init__(self) -> None:
        settle(self, columns=ReadOnlyDict((name, read_only(cells)) for name, cells in self.columns.items()))
        if single := [name for name, column in self.columns.items() if not column.ndim]:
            raise ValueError(f"the column '{single[0]}' is a single value. Put it in a list")
        if len({column.shape for column in self.columns.values()}) > 1:
            raise ValueError("a table's columns must be of one length")

    @classmethod
    def of(cls, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Self:
        """From a header and rows."""
        cells = list(rows)
        return cls({name: np.array([row[n] for row in cells]) for n, name in enumerate(names)})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Array:
        if name not in self.columns:
            raise ValueError(f"there is no column '{name}', only: {', '.join(self.columns)}")
        return self.columns[name]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self.columns.values()))

    def take(self, rows: Array | slice) -> Self:
        return type(self)({name: column[rows] for name, column in self.columns.items()})


@dataclass(frozen=True, eq=False)
class Confusion(Table):
    """Counts with a row for each true class (the first column) and a column for each predicted one.

    >>> Confusion.of(("true", "cold", "well"), [("cold", 8, 2), ("well", 1, 9)])["cold"]
    array([8, 1])
    """


@dataclass(frozen=True, eq=False)
class Measures(Tabular):
    """Named numbers that describe one recording: a feature vector, written as one row of a table.

    >>> Measures(("f0_hz", "hnr_db"), np.array([110.0, 18.5]))["hnr_db"]
    18.5
    """

    names: tuple[str, ...]
    values: Array

    def __post_init__(self) -> None:
        settle(self, names=tuple(self.names), values=read_only(self.values))
        if self.values.shape != (len(self.names),):
            raise ValueError(f"{len(self.names)} names do not fit values of shape {self.values.shape}")

    def __getitem__(self, name: str) -> float:
        return float(self.values[self.names.index(name)])


@dataclass(frozen=True, eq=False)
class Metrics:
    """The figures of an experiment, as numbers, text, lists and mappings. Written as JSON.

    >>> Metrics({"uar": 0.86, "interval": [0.8, 0.9]})["uar"]
    0.86
    """

    figures: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.figures[name]
