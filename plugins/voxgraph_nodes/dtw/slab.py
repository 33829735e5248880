"""The recurrence, on a slab: anti-diagonals down, and the rows of one or more searches side by side across.

The cells of an anti-diagonal depend only on the two before it, so each takes three numpy calls, however many
searches share it. Every pair is searched from both ends, which halves the calls; the two meet in the middle.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import ACROSS, BOTH, DOWN

Line: TypeAlias = tuple[Array, Array]
Cell: TypeAlias = tuple[int, int]

# The moves across the middle, and which of the last two anti-diagonals of each half they join.
CROSSINGS = ((BOTH, -2, -1), (BOTH, -1, -2), (DOWN, -1, -1), (ACROSS, -1, -1))


def lines_of(slab: Array) -> Iterator[Line]:
    """From the third anti-diagonal on: its cells, and the cell above each."""
    return zip(slab[2:, 1:], slab[1:, :-1])


def accumulate(slab: Array, lines: Iterable[Line] = ()) -> None:
    """Turn each distance into the cost of the cheapest way to its cell. A reused slab can keep its lines."""
    least, add, left, corner = np.fmin, np.add, slab[1, 1:], slab[0, :-1]
    best = np.empty_like(left)
    for cells, up in lines or lines_of(slab):
        least(left, up, best)
        least(best, corner, best)
        add(cells, best, cells)
        left, corner = cells, up


def crossing(ahead: Array, back: Array) -> tuple[int, Cell, Cell]:
    """The cheapest move between the halves, and the anti-diagonal and row at which it leaves each."""
    n = ahead.shape[1]
    costs = np.full((len(CROSSINGS), n), np.inf, ahead.dtype)
    for kind, (move, early, late) in enumerate(CROSSINGS):
        rows = n - (move != ACROSS)
        np.add(ahead[early, :rows], back[late, :rows][::-1], costs[kind, :rows])
    kind, row = divmod(int(costs.argmin()), n)
    move, early, late = CROSSINGS[kind]
    return move, (early, row), (late, n - 1 - row - (move != ACROSS))
