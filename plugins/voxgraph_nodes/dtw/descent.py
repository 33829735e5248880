"""Tracing paths back through a slab of totals, always to the cheapest neighbour.

A cell is its place in the flattened slab. A lane's origin is the corner of its border.
"""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import ACROSS, BOTH, DOWN

FEWEST_TOGETHER = 16  # lanes: fewer do not pay for the numpy calls


def descents(slab: Array, cells: Sequence[int], origins: Sequence[int]) -> list[bytearray]:
    """For each lane, the moves that led from its origin to its cell, last first."""
    if len(cells) >= FEWEST_TOGETHER:
        return together(slab, cells, origins)
    return [alone(slab, cell, origin) for cell, origin in zip(cells, origins)]


def alone(slab: Array, cell: int, origin: int) -> bytearray:
    totals, moves, across = slab.reshape(-1).data, bytearray(), slab.shape[1]
    both, down = 2 * across + 1, across + 1
    while cell > origin:
        corner, left, up = totals[cell - both], totals[cell - across], totals[cell - down]
        if corner <= left and corner <= up:
            moves.append(BOTH)
            cell -= both
        elif left <= up:
            moves.append(ACROSS)
            cell -= across
        else:
            moves.append(DOWN)
            cell -= down
    return moves


def together(slab: Array, cells: Sequence[int], origins: Sequence[int]) -> list[bytearray]:
    """Every lane takes as many steps as the longest could need. Those past its origin are cut off after."""
    totals, across = slab.reshape(-1), slab.shape[1]
    moves, strides = np.array([BOTH, ACROSS, DOWN], np.uint8), np.array([2 * across + 1, across, across + 1])
    neighbours, shifts = np.subtract.outer(cells, strides), np.tile(strides[:, None], 3)
    choices = np.empty((len(slab) - 2, len(cells)), np.intp)
    for choice in choices:
        totals.take(neighbours, mode="clip").argmin(1, choice)
        neighbours -= shifts.take(choice, 0)
    counts = 1 + (strides[choices].cumsum(axis=0) < np.subtract(cells, origins)).sum(axis=0)
    return [bytearray(lane[:count]) for lane, count in zip(moves.take(choices.T), counts)]
