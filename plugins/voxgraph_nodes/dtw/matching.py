"""Dynamic time warping: Euclidean cost, and steps in either sequence or both."""

import numpy as np

from voxgraph import Array, Duration, Frames
from voxgraph_nodes.dtw.coarse_to_fine import EXACT_CELLS, coarse_to_fine
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.search import MOST_CELLS, exact_path
from voxgraph_nodes.dtw.warp import Warp

LARGEST_VALUE = 1e8  # float32 must hold products of squares
QUICK_CELLS = 500_000


def dtw(
    a: Frames, b: Frames, *, band: Duration | None = None, exact: bool = False, quick: bool = False
) -> Warp:
    """Match two sequences of frames in time, so that the distances between matched frames sum to the least.

    By default the match is exact up to 64 million pairs of frames (80 s against 80 s at 10 ms). Past that it
    is found coarse to fine, in linear time and memory.

    Args:
        band: Find the best match that strays no further than this from an even stretch of the shorter side.
        exact: Search every pair of frames, however long the sequences are.
        quick: Go coarse to fine from half a million pairs on.

    >>> from voxgraph import Clock
    >>> def frames(*values):
    ...     return Frames(np.array(values)[:, None], Clock(100, 1, 1, len(values) / 100), ("x",))
    >>> warp = dtw(frames(0.0, 5.0, 9.0), frames(0.0, 5.0, 5.0, 5.0, 8.0))
    >>> warp.matches.tolist(), warp.cost
    ([0, 2, 4], 1.0)
    """
    if a.columns != b.columns:
        raise ValueError(
            f"the two sequences must hold the same features, not {', '.join(a.columns[:3])}... "
            f"({len(a.columns)} columns) and {', '.join(b.columns[:3])}... ({len(b.columns)})"
        )
    radius = None if band is None else round(band.seconds / max(a, b, key=len).clock.step)
    return Warp.along(best_path(a.data, b.data, radius=radius, exact=exact, quick=quick), a, b)


def best_path(
    a: Array, b: Array, *, radius: int | None = None, exact: bool = False, quick: bool = False
) -> Array:
    """`dtw` for two matrices, frames by features, with its band in frames. Steps by (row of a, row of b).

    >>> best_path(np.array([[1.0], [5.0]]), np.array([[1.0], [1.0], [5.0]])).tolist()
    [[0, 0], [0, 1], [1, 2]]
    """
    check_pair(a, b)
    if radius is None and not exact:
        return coarse_to_fine(a, b, QUICK_CELLS if quick else EXACT_CELLS)
    corridor = Corridor.whole(len(a), len(b)) if radius is None else Corridor.band(len(a), len(b), radius)
    if corridor.cells > MOST_CELLS:
        raise ValueError(
            f"that search has {corridor.cells:,} pairs of frames, and the limit is {MOST_CELLS:,}. "
            "Narrow the band, or give neither band nor exact to match coarse to fine"
        )
    return exact_path(a, b, corridor)


def check_pair(a: Array, b: Array) -> None:
    for name, side in (("first", a), ("second", b)):
        if not side.size:
            raise ValueError(f"the {name} sequence is empty, so there is nothing to match")
        if not -LARGEST_VALUE <= side.min() <= side.max() <= LARGEST_VALUE:
            row, column = np.argwhere(~(np.abs(side) <= LARGEST_VALUE))[0]
            raise ValueError(
                f"frame {row} of the {name} sequence holds {side[row, column]:g}. Matching needs all values, "
                f"none beyond {LARGEST_VALUE:g}: leave out columns with gaps, and normalise large ones"
            )
