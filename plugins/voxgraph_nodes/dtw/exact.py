"""The cheapest path through a corridor.

The searches from the start and from the end go through it a slab at a time. All that is kept of a cell is two
bits that say where it was reached from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import ACROSS, BOTH, DOWN, Corridor, walk_halves
from voxgraph_nodes.dtw.distances import roots
from voxgraph_nodes.dtw.lane import TALLEST, Lane
from voxgraph_nodes.dtw.slab import Line, accumulate, crossing, lines_of

Search: TypeAlias = tuple[Array, Array, Corridor]


@dataclass(frozen=True, eq=False)
class Directions:
    """A slab's bits, anti-diagonals by `width` columns. Row i of lane s is column `origins[s] + i`."""

    width: int
    origins: list[int]
    by_both: bytes
    by_down: bytes


def exact_path(a: Array, b: Array, corridor: Corridor) -> Array:
    """Steps by (row of a, row of b)."""
    return exact_paths([(a, b, corridor)])[0] if len(a) + len(b) > 2 else np.zeros((1, 2), int)


def exact_paths(searches: Sequence[Search]) -> list[Array]:
    """`exact_path` for several searches side by side, which should be of like length."""
    longest = max(len(a) + len(b) for a, b, _ in searches) // 2
    count = -(-longest // TALLEST)
    height = -(-longest // count)
    lanes = []
    for a, b, corridor in searches:
        early, late = corridor.halves()
        lanes += [Lane(a, b, early, count, height), Lane(a[::-1], b[::-1], late, count, height)]
    slabs, paths = sweep(lanes), []
    for lane in range(0, len(lanes), 2):
        ahead, back = lanes[lane : lane + 2]
        move, (diagonal, row), (back_diagonal, back_row) = crossing(ahead.totals, back.totals)
        first_half = trace(slabs, height, lane, ahead.length + diagonal, row)
        second_half = trace(slabs, height, lane + 1, back.length + back_diagonal, back_row)
        paths.append(walk_halves(first_half, move, second_half))
    return paths


def sweep(lanes: Sequence[Lane]) -> list[Directions]:
    depth = lanes[0].height + 2
    edges = np.cumsum([np.zeros_like(lanes[0].widths), *(lane.widths for lane in lanes)], axis=0)
    room = np.empty(depth * edges.max(), lanes[0].latest.dtype)

    @lru_cache(maxsize=16)  # along a corridor the same few widths come again and again
    def laid_out(width: int) -> tuple[Array, list[Line]]:
        slab = room[: depth * width].reshape(depth, width)
        return slab, list(lines_of(slab))

    slabs = []
    for number, (*starts, width) in enumerate(edges.T.tolist()):
        slab, lines = laid_out(width)
        shares = [slab[:, start : start + lane.widths[number]] for lane, start in zip(lanes, starts)]
        for lane, share in zip(lanes, shares):
            lane.load(number, share)
        roots(slab[2:])
        accumulate(slab, lines)
        for lane, share in zip(lanes, shares):
            lane.keep(number, share)
        origins = [start - lane.tops[number] for lane, start in zip(lanes, starts)]
        slabs.append(Directions(width, origins, *direction_bits(slab)))
    return slabs


def direction_bits(slab: Array) -> tuple[bytes, bytes]:
    """Whether each cell was reached by a move in both sequences; and if not, whether in the first."""
    flat, width = slab.reshape(-1), slab.shape[1]
    left, up, corner = flat[width + 1 : -width], flat[width : -width - 1], flat[: -2 * width - 1]
    by_both = np.packbits(corner <= left) & np.packbits(corner <= up)
    return by_both.tobytes(), np.packbits(up < left).tobytes()


def trace(slabs: Sequence[Directions], height: int, lane: int, diagonal: int, row: int) -> bytearray:
    """The moves that led to a cell, last first."""
    moves = bytearray()
    while diagonal >= 0:
        number, inside = divmod(diagonal, height)
        slab = slabs[number]
        width, origin, by_both, by_down = slab.width, slab.origins[lane] - 1, slab.by_both, slab.by_down
        cell = inside * width + origin + row
        while cell >= 0:
            if by_both[cell >> 3] << (cell & 7) & 128:
                moves.append(BOTH)
                cell -= 2 * width + 1
            elif by_down[cell >> 3] << (cell & 7) & 128:
                moves.append(DOWN)
                cell -= width + 1
            else:
                moves.append(ACROSS)
                cell -= width
        inside, column = divmod(cell + 1, width)
        diagonal, row = number * height + inside, column - origin - 1
    return moves
