"""One search's share of each slab: a run of anti-diagonals, by the rows that its corridor reaches there."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.distances import factors

MOST_LINES = 128  # anti-diagonals in a slab
TILE = 32  # rows whose distances come from one matrix product
TILES_IN_CACHE = 8
MARGIN = MOST_LINES + TILE + 2  # how far a tile can overhang a sequence


class HalfSearch:
    """A search in progress from cell (0, 0), which will go through `count` slabs of `height` anti-diagonals.

    Just outside each side of the corridor is a wall of cells that cost infinity. No move can cross it, so
    nothing beyond is ever reached, whatever the distances there.
    """

    def __init__(self, a: Array, b: Array, corridor: Corridor, count: int, height: int) -> None:
        self.diagonals, self.height, rows = len(corridor.first), height, len(a)

        # Both sequences are in one array, as far as the corridor reaches, with zeros for tiles to overhang.
        a, b = a[: corridor.stop[-1]], b[: self.diagonals - corridor.first[-1]]
        both = factors(a, b)
        self.factors = np.zeros((len(both) + 2 * MARGIN, both.shape[1]), both.dtype)
        self.factors[MARGIN:-MARGIN] = both
        self.b_start = MARGIN + len(a)
        self.runs = sliding_window_view(self.factors, height + TILE - 1, axis=0)

        walls = np.empty((2, count * height), np.int64)
        walls[:, : self.diagonals] = corridor.first - 1, corridor.stop
        walls[:, self.diagonals :] = walls[:, self.diagonals - 1, None]
        # In each slab: the row of `a` in this search's first column, the walls' columns, and how many it has.
        first_rows = walls[0, ::height] - 1
        self.first_rows: list[int] = first_rows.tolist()
        self.walls, self.lines = (
            walls.reshape(2, count, height) - first_rows[:, None],
            np.arange(2, height + 2),
        )
        self.widths: list[int] = ((self.walls[1, :, -1] // TILE + 1) * TILE).tolist()

        # The totals of the latest two anti-diagonals, by row, less some constant.
        self.padded_totals = np.full((2, rows + 2 * MARGIN), np.inf, both.dtype)
        self.padded_totals[0, MARGIN - 1] = 0
        self.totals = self.padded_totals[:, MARGIN:-MARGIN]

    def fill(self, number: int, slab: Array) -> None:
        """Put the latest totals in a slab's border, and squared distances below them."""
        diagonal, row, width = number * self.height, self.first_rows[number], self.widths[number]
        if diagonal >= self.diagonals:  # finished, and waiting for longer searches
            slab[:] = np.inf
            return
        slab[:2] = self.padded_totals[:, MARGIN + row : MARGIN + row + width]
        for column in range(0, width, TILE * TILES_IN_CACHE):
            tiles = slab[2:, column : column + TILE * TILES_IN_CACHE].reshape(self.height, -1, TILE)
            tiles[:] = self.squared_distances(diagonal, row + column, tiles.shape[1])
        slab[2:, 0] = slab[self.lines, self.walls[:, number]] = np.inf

    def squared_distances(self, diagonal: int, row: int, tiles: int) -> Array:
        """From that cell on: anti-diagonals by tiles by rows."""
        a = self.factors[MARGIN + row : MARGIN + row + tiles * TILE].reshape(tiles, TILE, -1)
        # On the same anti-diagonals, each tile meets a run of `b` that starts a tile earlier.
        b = self.runs[self.b_start + diagonal - row - (TILE - 1) :: -TILE][:tiles]
        # Each row of a product meets them one column earlier than the row above it. Reading the product in
        # rows that are one shorter therefore brings every anti-diagonal into one column.
        sheared = (a @ b).reshape(tiles, -1)[:, TILE - 1 : -1].reshape(tiles, TILE, -1)
        return np.asarray(sheared[:, :, : self.height].transpose(2, 0, 1))

    def carry_over(self, number: int, slab: Array) -> None:
        """Keep a finished slab's last totals. Only their differences matter, so they are kept small."""
        done, start = (
            min(self.diagonals - number * self.height, self.height),
            MARGIN + self.first_rows[number],
        )
        if done > 0:
            last = slab[done : done + 2]
            np.subtract(last, last.min(), out=self.padded_totals[:, start : start + self.widths[number]])
