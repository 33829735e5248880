"""The expected time of each change of state, which is finer and steadier than the single best one."""

import numpy as np

from voxgraph import Array

REACH_FRAMES = 10  # to either side of the best path
STEPS = np.arange(-REACH_FRAMES, REACH_FRAMES + 1)
# ORDERED[d][a, b]: of two edges d frames apart, the later moved by a stays after the earlier moved by b.
ORDERED = (np.arange(len(STEPS) + 1)[:, None, None] + STEPS[:, None] > STEPS).astype(np.float64)


def expected_edges(scores: Array, states: Array, edges: Array) -> Array:
    """Forward-backward over the edges of the best path, with its order of states held fixed.

    Moving an edge hands frames from one state to its neighbour, so a path's weight is a product of one
    factor for each edge, and the edges depend on each other only in that they must stay in order.

    Args:
        states: State `states[i]` lasts from frame `edges[i]` until `edges[i + 1]`.
    """
    # Inner edges by the places that each may move to.
    places = edges[1:-1, None] + STEPS
    rows = np.clip(places - 1, 0, len(scores) - 1)
    gains = np.cumsum(scores[rows, states[:-1, None]] - scores[rows, states[1:, None]], 1, np.float64)
    possible = (places > 0) & (places < len(scores))
    factors = np.where(possible, np.exp(np.clip(gains - gains[:, REACH_FRAMES, None], -200, 200)), 0)
    links = [ORDERED[gap] for gap in np.minimum(np.diff(edges[1:-1]), len(STEPS)).tolist()]
    ahead, behind = factors.copy(), np.ones_like(factors)
    for link, earlier, later in zip(links, ahead, ahead[1:]):
        later *= link.dot(earlier) / earlier[REACH_FRAMES]
    for link, factor, later, earlier in zip(links[::-1], factors[::-1], behind[::-1], behind[-2::-1]):
        earlier[:] = (later * factor).dot(link) / later[REACH_FRAMES]
    chances = ahead * behind
    return np.asarray(edges + np.pad(chances @ STEPS / chances.sum(axis=1), 1))
