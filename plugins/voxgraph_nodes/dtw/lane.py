"""One search's share of each slab: a run of anti-diagonals, by the rows that its corridor reaches there."""

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.distances import factors

TALLEST = 128  # the most anti-diagonals in a slab
TILE = 32  # rows whose distances come from one matrix product
TILES_IN_CACHE = 8
MARGIN = TALLEST + TILE + 2  # how far tiles can overhang a sequence


class Lane:
    """A search in progress from cell (0, 0).

    Just outside each side of the corridor is a wall of cells that cost infinity. No move can cross it, so
    nothing beyond is ever reached, whatever the distances there.
    """

    def __init__(self, a: Array, b: Array, corridor: Corridor, slabs: int, height: int) -> None:
        self.length, self.height, rows = len(corridor.first), height, len(a)
        a, b = a[: corridor.stop[-1]], b[: self.length - corridor.first[-1]]
        both = factors(a, b)
        self.factors = np.zeros((len(both) + 2 * MARGIN, both.shape[1]), both.dtype)
        self.factors[MARGIN:-MARGIN] = both
        self.b_start = MARGIN + len(a)

        walls = np.empty((2, slabs * height), np.int64)
        walls[0, : self.length], walls[1, : self.length] = corridor.first - 1, corridor.stop
        walls[:, self.length :] = walls[:, self.length - 1, None]
        tops = walls[0, ::height] - 1
        self.walls, self.lines = walls.reshape(2, slabs, height) - tops[:, None], np.arange(2, height + 2)
        self.tops: list[int] = tops.tolist()
        self.widths: list[int] = ((self.walls[1, :, -1] // TILE + 1) * TILE).tolist()

        self.latest = np.full((2, rows + 2 * MARGIN), np.inf, both.dtype)
        self.latest[0, MARGIN - 1] = 0

    @property
    def totals(self) -> Array:
        """Those of the latest two anti-diagonals, by row, less some constant."""
        return self.latest[:, MARGIN:-MARGIN]

    def load(self, number: int, slab: Array) -> None:
        """Fill a slab with the latest two rows of totals, and squared distances below them."""
        top, width = self.tops[number], self.widths[number]
        slab[:2] = self.latest[:, MARGIN + top : MARGIN + top + width]
        if number * self.height >= self.length:  # done, and waiting for longer lanes
            slab[:] = np.inf
            return
        for column in range(0, width, TILE * TILES_IN_CACHE):
            tiles = slab[2:, column : column + TILE * TILES_IN_CACHE].reshape(self.height, -1, TILE)
            tiles[:] = self.squares(number * self.height, top + column, tiles.shape[1])
        slab[2:, 0] = slab[self.lines, self.walls[:, number]] = np.inf

    def squares(self, diagonal: int, row: int, tiles: int) -> Array:
        """Squared distances from that cell on: anti-diagonals by tiles by rows.

        A tile's product is a rectangle of cells. What is wanted is the parallelogram in it, sheared upright.
        """
        kind, (line, size), depth = self.factors.dtype, self.factors.strides, self.factors.shape[1]
        a = self.factors[MARGIN + row : MARGIN + row + tiles * TILE].reshape(tiles, TILE, depth)
        first = (self.b_start + diagonal - row - TILE + 1) * line
        b = np.ndarray(
            (tiles, self.height + TILE - 1, depth), kind, self.factors, first, (-TILE * line, line, size)
        )
        rectangles = b @ a.mT
        tile, down, _ = rectangles.strides
        return np.ndarray(
            (self.height, tiles, TILE), kind, rectangles, (TILE - 1) * down, (down, tile, size - down)
        )

    def keep(self, number: int, slab: Array) -> None:
        """Carry a finished slab's last totals over. Only their differences matter, so keep them small."""
        done, top = min(self.length - number * self.height, self.height), MARGIN + self.tops[number]
        if done > 0:
            last = slab[done : done + 2]
            np.subtract(last, last.min(), out=self.latest[:, top : top + self.widths[number]])
