"""The expected time of each change of state, which is finer and steadier than the single best one."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array

EDGE_SCALE = 0.4  # neighbouring frames share most of their evidence about an edge
REACH_FRAMES = 10  # to either side of the best path
STEPS = np.arange(-REACH_FRAMES, REACH_FRAMES + 1)
# ORDERED[d][a, b]: of two edges d frames apart, the later moved by a stays after the earlier moved by b.
ORDERED = (np.arange(len(STEPS) + 1)[:, None, None] + STEPS[:, None] > STEPS).astype(np.float64)


def expected_edges(paths: Sequence[tuple[Array, Array, Array]]) -> list[Array]:
    """Forward-backward over the edges of some best paths, with the order of their states held fixed.

    Moving an edge hands frames from one state to its neighbour, so a path's weight is a product of one
    factor for each edge, and the edges depend on each other only in that they must stay in order.

    Args:
        paths: Scores, states and edges. State `states[i]` lasts from frame `edges[i]` until `edges[i + 1]`.
    """
    factors, lengths = [edge_factors(*path) for path in paths], [np.diff(edges) for _, _, edges in paths]
    # Backward is forward along the mirror image.
    passes = forward([*factors, *map(np.flip, factors)], [*lengths, *map(np.flip, lengths)])
    expected = []
    for (_, _, edges), own, ahead, behind in zip(paths, factors, passes, passes[len(paths) :]):
        chances = ahead * own * np.flip(behind)
        expected.append(edges + np.r_[0, chances @ STEPS / chances.sum(axis=1), 0])
    return expected


def edge_factors(scores: Array, states: Array, edges: Array) -> Array:
    """Inner edges by the places that each may move to: what moving it alone does to the path's weight."""
    places = edges[1:-1, None] + STEPS
    rows = np.clip(places - 1, 0, len(scores) - 1)
    leads = scores[rows, states[:-1, None]] - scores[rows, states[1:, None]]
    gains = EDGE_SCALE * leads.cumsum(axis=1, dtype=np.float64)
    possible = (places > 0) & (places < len(scores))
    return np.where(possible, np.exp(np.clip(gains - gains[:, REACH_FRAMES, None], -200, 200)), 0)


def forward(factors: Sequence[Array], lengths: Sequence[Array]) -> list[Array]:
    """For each place of each edge, the weight of the edges before it. The paths go side by side."""
    # Edges by paths by places.
    padded = np.ones((max(map(len, factors)), len(factors), len(STEPS), 1))
    gaps = np.full(padded.shape[:2], len(STEPS))
    for path, (own, frames) in enumerate(zip(factors, lengths)):
        padded[: len(own), path, :, 0], gaps[: len(own), path] = own, np.minimum(frames[1:], len(STEPS))
    weights = np.ones_like(padded)
    for gap, factor, earlier, later in zip(gaps, padded, weights, weights[1:]):
        sums = ORDERED.take(gap, axis=0) @ (earlier * factor)
        np.divide(sums, sums[:, REACH_FRAMES, None], out=later)
    return [weights[: len(own), path, :, 0] for path, own in enumerate(factors)]
