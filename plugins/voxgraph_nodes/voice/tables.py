"""The figures of several steps as one result."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Measures, Segments, Table


def interval_table(spans: Segments, parts: Sequence[Table]) -> Table:
    """Set the figures of several steps side by side, after each interval's label and times."""
    columns = {"label": np.array(spans.labels, str), "start": spans.starts, "end": spans.ends}
    return Table(columns | {name: column for part in parts for name, column in part.columns.items()})


def as_measures(parts: Sequence[Table | Measures]) -> Measures:
    """Set the figures of several steps side by side, as the measures of one recording."""
    figures: dict[str, float] = {}
    for part in parts:
        if isinstance(part, Measures):
            figures.update(zip(part.names, part.values))
        elif len(part) == 1:
            figures.update(zip(part.columns, *part.rows()))
        else:
            raise ValueError("each part must have one row. For figures per interval, use interval_table")
    return Measures(tuple(figures), np.array(list(figures.values()), np.float64))
