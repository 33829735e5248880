"""The recurrence of dynamic time warping.

Cell (i, j) pairs row i of one sequence with row j of the other. The cheapest way to it from (0, 0) costs

    total[i, j] = distance[i, j] + min(total[i, j - 1], total[i - 1, j], total[i - 1, j - 1])

Those three neighbours are called left, up and corner. They lie on the two anti-diagonals before i + j, so
numpy can do a whole anti-diagonal at once. For that, the cells are laid out in a *slab*: an array with a line
for each anti-diagonal and a column for each i. Its first two lines and its first column are a border.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from voxgraph import Array

Line: TypeAlias = tuple[Array, Array]


def least_totals(distances: Array) -> Array:
    """The cost of the cheapest way to every cell of a grid that is small enough to hold whole.

    >>> least_totals(np.array([[1.0, 5.0, 9.0], [4.0, 1.0, 2.0]])).tolist()
    [[1.0, 6.0, 15.0], [5.0, 2.0, 4.0]]
    """
    n, m = distances.shape
    i, j = np.indices((n, m))
    slab = np.full((n + m + 1, n + 1), np.inf, distances.dtype)
    slab[0, 0] = 0  # the corner of the first cell
    slab[2 + i + j, 1 + i] = distances
    accumulate(slab, lines_of(slab))
    return np.asarray(slab[2 + i + j, 1 + i])


def lines_of(slab: Array) -> Iterator[Line]:
    """The cells of each anti-diagonal, with the cells up from them."""
    return zip(slab[2:, 1:], slab[1:, :-1])


def accumulate(slab: Array, lines: Iterable[Line]) -> None:
    """Turn a slab's distances into totals, in place. `lines` is `lines_of(slab)`, which a caller may keep."""
    least, add = np.fmin, np.add
    left, corner = slab[1, 1:], slab[0, :-1]
    best = np.empty_like(left)
    for cells, up in lines:
        least(left, up, best)  # the third argument receives the result
        least(best, corner, best)
        add(cells, best, cells)
        left, corner = cells, up
