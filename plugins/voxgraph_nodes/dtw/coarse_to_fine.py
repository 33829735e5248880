"""Coarse to fine: match shortened copies, then search only near that match. Time and memory are linear."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from voxgraph import Array
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.search import Search, exact_path, exact_paths

EXACT_CELLS = 64_000_000  # 80 s against 80 s at 10 ms
SHRINK = 4  # how many frames become one in a shortened copy
RADIUS = 40  # in rows along an anti-diagonal, which is twice as many frames early or late
PIECES = 4  # of a long corridor, which are searched side by side
SEAM = 1000  # steps to either side of a cut: rival paths in a corridor merge well within this
FEWEST_TO_CUT = 40 * SEAM  # rows of each sequence


def pooled(rows: Array, size: int) -> Array:
    """The mean of each run of `size` rows. The last run may be shorter."""
    starts = np.arange(0, len(rows), size)
    sums = np.add.reduceat(rows, starts, dtype=np.result_type(rows, np.float32))
    return np.asarray(sums / np.minimum(len(rows) - starts, size).astype(sums.dtype)[:, None])


def coarse_to_fine(a: Array, b: Array, exact_cells: int = EXACT_CELLS) -> Array:
    """A path that is exact where the grid has no more than `exact_cells`, and nearly so where it has more."""
    n, m = len(a), len(b)
    if n * m <= exact_cells:
        return exact_path(a, b, Corridor.whole(n, m))
    guide = coarse_to_fine(pooled(a, SHRINK), pooled(b, SHRINK), exact_cells) * SHRINK
    guide = np.vstack([guide[: max(len(guide) - 1, 1)], (n - 1, m - 1)])
    corridor = Corridor.around(guide, RADIUS)
    return exact_path(a, b, corridor) if min(n, m) < FEWEST_TO_CUT else in_pieces(a, b, corridor, guide)


def in_pieces(a: Array, b: Array, corridor: Corridor, guide: Array) -> Array:
    """The path through a long, thin corridor, cut into pieces that share the numpy calls.

    The cuts pin the path to the guide. So the stretch around each is searched again, without its pin.
    """

    def paths_between(ends: Iterable[tuple[Array, Array]]) -> list[Array]:
        spans = list(ends)
        searches = [
            Search(a[start[0] : end[0] + 1], b[start[1] : end[1] + 1], corridor.between(start, end))
            for start, end in spans
        ]
        return [path + start for path, (start, _) in zip(exact_paths(searches), spans)]

    cuts = np.searchsorted(guide.sum(axis=1), np.linspace(0, guide[-1].sum(), PIECES + 1))
    pieces = paths_between(pairwise(guide[cuts]))
    seams = paths_between((before[-SEAM], after[SEAM - 1]) for before, after in pairwise(pieces))
    parts = [pieces[0][:SEAM]]
    for piece, seam in zip(pieces, [*seams, pieces[-1][-SEAM:]]):
        parts += [piece[SEAM:-SEAM], seam]
    return np.vstack(parts)
