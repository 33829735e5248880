"""Small grids, searched whole in one slab that keeps every total.

Alone, a small grid has too few cells on an anti-diagonal to pay for the numpy calls. A stack shares them.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate as running_sums

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import walk_halves
from voxgraph_nodes.dtw.descent import descents
from voxgraph_nodes.dtw.distances import distances
from voxgraph_nodes.dtw.slab import accumulate, crossing

SMALL_CELLS = 1_500_000  # of the slab, which has twice those of a square grid
STACK_CELLS = 7_500_000
LINE_CELLS = 256  # an anti-diagonal costs as much as this many cells, however few it has


def is_small(n: int, m: int) -> bool:
    """Whether an `n` by `m` grid is faster searched here than through a corridor."""
    return n + m > 2 and max(n, LINE_CELLS) * (n + m) <= SMALL_CELLS


def stacks(shapes: dict[int, tuple[int, int]]) -> Iterator[list[int]]:
    """The numbers of the pairs, in groups of like length that fill a slab."""
    group: list[int] = []
    rows = 0
    for number in sorted(shapes, key=lambda number: sum(shapes[number])):
        n, m = shapes[number]
        if group and (rows + n) * (n + m) > STACK_CELLS:
            yield group
            group, rows = [], 0
        group.append(number)
        rows += n
    if group:
        yield group


def stacked_paths(pairs: Sequence[tuple[Array, Array]]) -> list[Array]:
    """The cheapest path for each pair. Each has two lanes of the slab, one from either end."""
    kind = np.result_type(np.float32, *{side.dtype for pair in pairs for side in pair})
    height = max(len(a) + len(b) for a, b in pairs) // 2
    *origins, width = running_sums((len(a) + 1 for a, _ in pairs for _ in range(2)), initial=0)
    slab = np.empty((height + 2, width), kind)
    lanes = []
    for (a, b), start, middle in zip(pairs, origins[::2], origins[1::2]):
        grid, diagonals = distances(a, b), len(a) + len(b) - 1
        lanes.append(fill(slab[:, start:middle], grid, diagonals // 2))
        lanes.append(fill(slab[:, middle:][:, : len(a) + 1], grid, (diagonals + 1) // 2, backwards=True))
    accumulate(slab)

    meetings = list(map(crossing, lanes[::2], lanes[1::2]))
    ends = [end for _, *both in meetings for end in both]
    cells = [
        origin + (len(lane) + diagonal) * width + 1 + row
        for origin, lane, (diagonal, row) in zip(origins, lanes, ends)
    ]
    halves = descents(slab, cells, origins)
    return list(map(walk_halves, halves[::2], (move for move, _, _ in meetings), halves[1::2]))


def fill(lane: Array, grid: Array, count: int, backwards: bool = False) -> Array:
    """Lay `count` anti-diagonals of a grid in a lane, inside a border. Gives them with the two rows above.

    An anti-diagonal is read on past the grid's sides. What it finds there is never reached, or leads nowhere.
    """
    (n, m), step = grid.shape, -grid.itemsize if backwards else grid.itemsize
    first = grid.nbytes + step if backwards else 0
    lane[:2] = lane[:, 0] = lane[count + 2 :] = np.inf
    lane[0, 0] = 0
    lane[2 : count + 2, 1:] = np.ndarray((count, n), grid.dtype, grid, first, (step, (m - 1) * step))
    return lane[: count + 2, 1:]


def whole_totals(grid: Array) -> Array:
    """The cost of the cheapest way to every cell of one small grid of distances."""
    n, m = grid.shape
    slab = np.empty((n + m + 1, n + 1), grid.dtype)
    totals = fill(slab, grid, n + m - 1)[2:]
    accumulate(slab)
    rows, columns = np.indices(grid.shape)
    return np.asarray(totals[rows + columns, rows])
