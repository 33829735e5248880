"""The cells that a search may visit.

Cell (i, j) pairs row i of one sequence with row j of the other, and lies on anti-diagonal i + j. A corridor
holds, for each anti-diagonal, the rows from `first` up to `stop`. Both rise by 0 or 1 from one to the next.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from voxgraph import Array


@dataclass(frozen=True, eq=False)
class Corridor:
    """Each array has a number for every anti-diagonal."""

    first: Array
    stop: Array

    @classmethod
    def whole(cls, n: int, m: int) -> Self:
        """Every cell of an `n` by `m` grid."""
        count = np.arange(1, n + m)
        return cls(np.maximum(count - m, 0), np.minimum(count, n))

    @classmethod
    def band(cls, n: int, m: int, radius: int) -> Self:
        """Within `radius` frames of the longer side from the straight line between the corners."""
        steps = max(n + m - 2, 1)
        reach = max(min(radius, steps) * (min(n, m) - 1), (steps + 1) // 2)  # never too thin to pass along
        line = np.arange(n + m - 1) * (n - 1)
        return cls.whole(n, m).within(-((reach - line) // steps), (line + reach) // steps + 1)

    @classmethod
    def around(cls, guide: Array, radius: int) -> Self:
        """Within `radius` rows of the straight lines from cell to cell of a guide that ends at the corner."""
        whole = cls.whole(*(guide[-1] + 1))
        middle = np.interp(np.arange(len(whole.first)), guide.sum(axis=1), guide[:, 0]).astype(np.int64)
        return whole.within(middle - radius, middle + radius + 1)

    def within(self, first: Array, stop: Array) -> Self:
        return type(self)(np.maximum(self.first, first), np.minimum(self.stop, stop))

    def between(self, start: Array, end: Array) -> Self:
        """The part that joins two of its cells, counted from the first of them."""
        diagonals = slice(start.sum(), end.sum() + 1)
        whole = self.whole(*(end - start + 1))
        return whole.within(self.first[diagonals] - start[0], self.stop[diagonals] - start[0])

    @property
    def cells(self) -> int:
        return int((self.stop - self.first).sum())

    def halves(self) -> tuple[Self, Self]:
        """Up to the middle from the start, and up to it from the end with both sequences reversed."""
        middle, n = len(self.first) // 2, self.stop[-1]
        ahead = type(self)(self.first[:middle], self.stop[:middle])
        return ahead, type(self)(n - self.stop[middle:][::-1], n - self.first[middle:][::-1])
