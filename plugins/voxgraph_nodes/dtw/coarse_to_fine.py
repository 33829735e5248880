"""Coarse to fine: match shortened copies, then search only near that match. Time and memory are linear."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from voxgraph import Array, flag
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.search import MOST_CELLS, Search, exact_path, exact_paths

EXACT_CELLS = 64_000_000  # 80 s against 80 s at 10 ms
SHRINK = 4  # how many frames become one in a shortened copy
RADIUS = 40  # in rows along an anti-diagonal, which is twice as many frames early or late
WIDEST_RADIUS = 64 * RADIUS
MOST_STRAYING = 0.1  # of the steps: readings of a text stay under 0.04, and a repeated word passes 0.2
PIECES = 4  # of a long corridor, which are searched side by side
SEAM = 1000  # steps to either side of a cut: rival paths in a corridor merge well within this
FEWEST_TO_CUT = 32 * SEAM  # rows of each sequence, for every such group of pieces


def pooled(rows: Array, size: int) -> Array:
    """The mean of each run of `size` rows. The last run may be shorter."""
    starts = np.arange(0, len(rows), size)
    sums = np.add.reduceat(rows, starts, dtype=np.result_type(rows, np.float32))
    return np.asarray(sums / np.minimum(len(rows) - starts, size).astype(sums.dtype)[:, None])


def coarse_to_fine(a: Array, b: Array, exact_cells: int = EXACT_CELLS) -> Array:
    """A path that is exact where the grid has no more than `exact_cells`, and nearly so where it has more.

    Shortened copies cannot count quick repetitions, such as a syllable said over and over. The path then
    keeps straying from their match, and is searched for again in wider corridors until it settles.
    """
    path, guide = guided_path(a, b, exact_cells)
    radius = RADIUS
    while strays(path, guide, radius):
        guide, radius = path, radius * SHRINK
        corridor = Corridor.around(guide, radius)
        if radius > WIDEST_RADIUS or corridor.cells > MOST_CELLS:
            flag("the match is uncertain, as when a sound comes again and again. Match shorter stretches")
            break
        path = exact_path(a, b, corridor)
    return path


def guided_path(a: Array, b: Array, exact_cells: int) -> tuple[Array, Array]:
    """The best path near that of shortened copies, and that guide. An exact path is its own guide."""
    n, m = len(a), len(b)
    if n * m <= exact_cells:
        path = exact_path(a, b, Corridor.whole(n, m))
        return path, path
    coarse, _ = guided_path(pooled(a, SHRINK), pooled(b, SHRINK), exact_cells)
    guide = np.vstack([coarse[: max(len(coarse) - 1, 1)] * SHRINK, (n - 1, m - 1)])
    corridor = Corridor.around(guide, RADIUS)
    count = PIECES * (min(n, m) // FEWEST_TO_CUT)
    path = in_pieces(a, b, corridor, guide, count) if count else exact_path(a, b, corridor)
    return path, guide


def strays(path: Array, guide: Array, radius: int) -> bool:
    """Whether much of a path is nearer to the walls of its corridor than to the guide in the middle."""
    if path is guide:
        return False
    middle = np.interp(path.sum(axis=1), guide.sum(axis=1), guide[:, 0])
    return bool(np.mean(np.abs(path[:, 0] - middle) > radius / 2) > MOST_STRAYING)


def in_pieces(a: Array, b: Array, corridor: Corridor, guide: Array, count: int) -> Array:
    """The path through a long, thin corridor, cut into `count` pieces that share the numpy calls.

    The cuts pin the path to the guide. So the stretch around each is searched again, without its pin.
    """

    def paths_between(ends: Iterable[tuple[Array, Array]]) -> list[Array]:
        spans = list(ends)
        searches = [
            Search(a[start[0] : end[0] + 1], b[start[1] : end[1] + 1], corridor.between(start, end))
            for start, end in spans
        ]
        paths = (path for n in range(0, len(spans), PIECES) for path in exact_paths(searches[n : n + PIECES]))
        return [path + start for path, (start, _) in zip(paths, spans)]

    cuts = np.searchsorted(guide.sum(axis=1), np.linspace(0, guide[-1].sum(), count + 1))
    pieces = paths_between(pairwise(guide[cuts]))
    seams = paths_between((before[-SEAM], after[SEAM - 1]) for before, after in pairwise(pieces))
    parts = [pieces[0][:SEAM]]
    for piece, seam in zip(pieces, [*seams, pieces[-1][-SEAM:]]):
        parts += [piece[SEAM:-SEAM], seam]
    return np.vstack(parts)
