"""The cheapest path through a corridor.

The time goes into numpy calls, three for each line of a slab however wide it is. So every pair of sequences
is searched from both ends at once, side by side in one slab, and the two halves meet in the middle. A slab
holds only a short run of anti-diagonals, and is then reduced to its `Directions` and used again.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate as running_sums
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.backtracking import ACROSS, BOTH, DOWN, Directions, backtrack, joined_path
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.distances import take_roots
from voxgraph_nodes.dtw.half_search import MOST_LINES, HalfSearch
from voxgraph_nodes.dtw.recurrence import Line, accumulate, lines_of

MOST_CELLS = 4_000_000_000  # in a corridor: a gigabyte, at two bits each
# Each move across the middle, and which of its last two anti-diagonals it joins in each half.
CROSSINGS = ((BOTH, -2, -1), (BOTH, -1, -2), (DOWN, -1, -1), (ACROSS, -1, -1))


class Search(NamedTuple):
    """Two sequences, frames by features, and the cells that their path may visit."""

    a: Array
    b: Array
    corridor: Corridor


def exact_path(a: Array, b: Array, corridor: Corridor) -> Array:
    """Steps by (row of a, row of b)."""
    return exact_paths([Search(a, b, corridor)])[0] if len(a) + len(b) > 2 else np.zeros((1, 2), int)


def exact_paths(searches: Sequence[Search]) -> list[Array]:
    """`exact_path` for several searches side by side, which should be of like length."""
    diagonals = max(len(a) + len(b) for a, b, _ in searches) // 2
    count = ceil(diagonals / MOST_LINES)
    height = ceil(diagonals / count)
    halves = []
    for a, b, corridor in searches:
        early, late = corridor.halves()
        halves += [HalfSearch(a, b, early, count, height), HalfSearch(a[::-1], b[::-1], late, count, height)]
    slabs, paths = sweep(halves, count, height), []
    for half in range(0, len(halves), 2):
        move, early_cell, late_cell = cheapest_crossing(halves[half], halves[half + 1])
        to_start = backtrack(slabs, height, half, *early_cell)
        to_end = backtrack(slabs, height, half + 1, *late_cell)
        paths.append(joined_path(to_start, move, to_end))
    return paths


def sweep(halves: Sequence[HalfSearch], count: int, height: int) -> list[Directions]:
    """Take the half searches through `count` slabs of `height` anti-diagonals each."""
    widest = max(map(sum, zip(*(half.widths for half in halves))))
    room = np.empty((height + 2) * widest, halves[0].totals.dtype)

    @lru_cache(maxsize=16)  # along a corridor the same few widths come again and again
    def laid_out(width: int) -> tuple[Array, list[Line]]:
        slab = room[: (height + 2) * width].reshape(height + 2, width)
        return slab, list(lines_of(slab))

    directions = []
    for number in range(count):
        edges = [0, *running_sums(half.widths[number] for half in halves)]
        slab, lines = laid_out(edges[-1])
        shares = [slab[:, start:stop] for start, stop in pairwise(edges)]
        for half, share in zip(halves, shares):
            half.fill(number, share)
        take_roots(slab[2:])
        accumulate(slab, lines)
        for half, share in zip(halves, shares):
            half.carry_over(number, share)
        origins = [start - half.first_rows[number] for half, start in zip(halves, edges)]
        directions.append(Directions.of(slab, origins))
    return directions


def cheapest_crossing(early: HalfSearch, late: HalfSearch) -> tuple[int, tuple[int, int], tuple[int, int]]:
    """The best move between two finished halves, and the anti-diagonal and row at which it leaves each."""
    ahead, back = early.totals, late.totals
    rows = ahead.shape[1]
    # The late half counts rows from the end, so the rows that a move joins add up to the same number.
    sums = {ACROSS: rows - 1, DOWN: rows - 2, BOTH: rows - 2}
    costs = np.full((len(CROSSINGS), rows), np.inf, ahead.dtype)
    for own, (move, early_line, late_line) in zip(costs, CROSSINGS):
        stop = sums[move] + 1
        own[:stop] = ahead[early_line, :stop] + back[late_line, :stop][::-1]
    best, row = divmod(int(costs.argmin()), rows)
    move, early_line, late_line = CROSSINGS[best]
    return move, (early.diagonals + early_line, row), (late.diagonals + late_line, sums[move] - row)
