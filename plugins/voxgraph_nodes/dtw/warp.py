"""The result of matching two sequences of frames."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np

from voxgraph import Array, Axis, Chart, Clock, Figure, Frames, Marks, Table, read_only
from voxgraph_nodes.dtw.coarse_to_fine import pooled
from voxgraph_nodes.dtw.distances import distances
from voxgraph_nodes.dtw.recurrence import least_totals

PICTURE_SIDE = 200  # the most rows in a thumbnail
BLOCK_STEPS = 1 << 14  # whose costs are found at a time


@dataclass(frozen=True, eq=False)
class Warp:
    """Which frames of `a` go with which frames of `b`. `swapped` maps the other way.

    Args:
        path: A row of `a` and a row of `b` for each step, from their first frames to their last.
        costs: The distance between those two frames, for each step.
        clocks: Those of `a` and `b`.
        numbers: Like `path`, but frame numbers on the clocks. They differ where frames had been selected.
        thumbnails: `a` and `b`, averaged down to 200 rows at most.
    """

    path: Array
    costs: Array
    clocks: tuple[Clock, Clock]
    numbers: Array
    thumbnails: tuple[Array, Array]

    def __post_init__(self) -> None:
        for name in ("path", "costs", "numbers"):
            object.__setattr__(self, name, read_only(getattr(self, name)))

    @classmethod
    def along(cls, path: Array, a: Frames, b: Frames) -> Self:
        """From a path and the frames that it matches."""
        costs = np.empty(len(path), np.result_type(a.data, b.data, np.float32))
        for start in range(0, len(path), BLOCK_STEPS):
            rows, columns = path[start : start + BLOCK_STEPS].T
            gaps = np.subtract(a.data[rows], b.data[columns], dtype=costs.dtype)
            costs[start : start + BLOCK_STEPS] = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
        numbers = np.column_stack([a.numbers[path[:, 0]], b.numbers[path[:, 1]]])
        small_a, small_b = (read_only(pooled(side.data, ceil(len(side) / PICTURE_SIDE))) for side in (a, b))
        return cls(path, costs, (a.clock, b.clock), numbers, (small_a, small_b))

    @property
    def picture(self) -> Array:
        """The distance between each two rows of the thumbnails, `a` down and `b` across."""
        return distances(*self.thumbnails)

    @property
    def cumulative(self) -> Array:
        """Like `picture`, but the cost of the cheapest way to each cell from the first."""
        return least_totals(self.picture)

    @property
    def cost(self) -> float:
        """The sum along the path, which is what DTW makes least."""
        return float(self.costs.sum(dtype=np.float64))

    @property
    def times(self) -> Array:
        """The path in seconds."""
        return np.column_stack([clock.times(side) for clock, side in zip(self.clocks, self.numbers.T)])

    @property
    def table(self) -> Table:
        """The path as a spreadsheet."""
        return Table({"a_s": self.times[:, 0], "b_s": self.times[:, 1], "cost": self.costs})

    @property
    def figure(self) -> Figure:
        """What `--report` draws."""
        ends = [clock.duration for clock in self.clocks]
        cells = [_thumbnail_rows(*side) for side in zip(ends, self.times.T, self.path.T)]
        axes = Axis("first sequence (s)", (0, ends[0])), Axis("second sequence (s)", (0, ends[1]))
        path = (Marks("line", self.times[:, 0], self.times[:, 1]),)
        return Figure(
            tuple(Chart(*axes, path, costs[np.ix_(*cells)].T) for costs in (self.picture, self.cumulative)),
            "Time warp",
            "The distance between frames, then the least total cost of reaching each pair. Darker is more. "
            f"Along the path, the distance averages {self.costs.mean():.3g}.",
            across=True,
        )

    @property
    def swapped(self) -> Self:
        """The same match, from `b` to `a`."""
        path, numbers = self.path[:, ::-1], self.numbers[:, ::-1]
        return replace(
            self, path=path, numbers=numbers, clocks=self.clocks[::-1], thumbnails=self.thumbnails[::-1]
        )

    @property
    def matches(self) -> Array:
        """For each row of `a`, the middle one of the rows of `b` that go with it."""
        first, last = self._first_and_last_steps()
        return np.asarray(self.path[(first + last) // 2, 1])

    def _first_and_last_steps(self) -> tuple[Array, Array]:
        """The first and last step of the path that each row of `a` takes part in."""
        side, rows = self.path[:, 0], np.arange(self.path[-1, 0] + 1)
        return np.searchsorted(side, rows), np.searchsorted(side, rows, side="right") - 1

    def map_times(self, seconds: Array) -> Array:
        """The moments of `b` that go with these moments of `a`. The two starts match, and the two ends."""
        first, last = self._first_and_last_steps()
        own, other = self.times.T
        ends = [max(clock.duration, side[-1]) for clock, side in zip(self.clocks, (own, other))]
        middles = (other[first] + other[last]) / 2
        return np.asarray(np.interp(seconds, np.r_[0, own[first], ends[0]], np.r_[0, middles, ends[1]]))


def _thumbnail_rows(duration: float, times: Array, rows: Array) -> Array:
    """The row of a thumbnail at each pixel of a time axis, given one side's time and row at each step."""
    pixels = 2 * PICTURE_SIDE
    moments = (np.arange(pixels) + 0.5) * duration / pixels
    return np.asarray(np.interp(moments, times, rows).round().astype(int) // (rows[-1] // PICTURE_SIDE + 1))
