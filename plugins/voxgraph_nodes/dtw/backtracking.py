"""Finding the path again once the totals are gone, from two bits that say how each cell was reached."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from voxgraph import Array

BOTH, DOWN, ACROSS = range(3)
STEPS = np.array([(1, 1), (1, 0), (0, 1)])  # what each of those moves adds to (i, j)


@dataclass(frozen=True, eq=False)
class Directions:
    """What is kept of a slab: a bit for each cell in order, from the first that is not on the border.

    Args:
        width: How many columns the slab has.
        origins: Row i of the s-th half search is in column `origins[s] + i`.
        by_both: Whether the corner was the cheapest neighbour.
        by_down: If it was not, whether the cell up from this one was.
    """

    width: int
    origins: list[int]
    by_both: bytes
    by_down: bytes

    @classmethod
    def of(cls, totals: Array, origins: list[int]) -> Self:
        flat, width = totals.reshape(-1), totals.shape[1]
        left, up, corner = flat[width + 1 : -width], flat[width : -width - 1], flat[: -2 * width - 1]
        by_both = np.packbits(corner <= left) & np.packbits(corner <= up)
        return cls(width, origins, by_both.tobytes(), np.packbits(up < left).tobytes())


def backtrack(slabs: Sequence[Directions], height: int, half: int, diagonal: int, row: int) -> bytearray:
    """The moves by which a half search reached a cell, last first. The earliest enters the grid's corner."""
    moves = bytearray()
    while diagonal >= 0:
        number, line = divmod(diagonal, height)
        slab = slabs[number]
        width, origin, by_both, by_down = slab.width, slab.origins[half], slab.by_both, slab.by_down
        cell = line * width + origin + row - 1
        while cell >= 0:  # until the path leaves this slab for the one before
            byte, bit = cell >> 3, 128 >> (cell & 7)
            if by_both[byte] & bit:
                moves.append(BOTH)
                cell -= 2 * width + 1
            elif by_down[byte] & bit:
                moves.append(DOWN)
                cell -= width + 1
            else:
                moves.append(ACROSS)
                cell -= width
        line, column = divmod(cell + 1, width)
        diagonal, row = number * height + line, column - origin
    return moves


def joined_path(to_start: bytearray, crossing: int, to_end: bytearray) -> Array:
    """A path, steps by (i, j), from the moves that lead from its middle out past each of its ends."""
    moves = np.frombuffer(to_start[::-1] + bytes([crossing]) + to_end[:-1], np.uint8)
    return np.asarray(STEPS.take(moves, axis=0).cumsum(axis=0) - 1)
