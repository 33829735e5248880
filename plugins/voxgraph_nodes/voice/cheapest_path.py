"""The cheapest path through a few candidates a frame, without a loop over all the frames."""

import numpy as np

from voxgraph import Array, thread_map

BLOCK_PAIRS = 1536
FEW_MOVES, MANY_MOVES = 12, 64


def cheapest_path(costs: Array) -> Array:
    """The state before the first move and after each one.

    Neighbouring moves are merged in pairs, each by way of its best middle state. The path through those
    half as many moves fixes every other state, and each state between two known ones follows.

    Args:
        costs: From-state by to-state by move.
    """
    moves = costs.shape[2]
    if moves <= FEW_MOVES:
        return move_by_move(costs)
    pairs = moves // 2
    first, second = costs[:, :, : 2 * pairs : 2], costs[:, :, 1::2]
    merged = np.empty_like(costs[:, :, ::2])
    merged[:, :, pairs:] = costs[:, :, 2 * pairs :]

    def merge(start: int) -> None:
        block = slice(start, min(start + BLOCK_PAIRS, pairs))
        merged[:, :, block] = (first[:, :, None, block].copy() + second[:, :, block].copy()).min(axis=1)

    list(thread_map(merge, range(0, pairs, BLOCK_PAIRS)))
    if moves > MANY_MOVES:
        merged -= merged.min(axis=(0, 1))  # Sums stay small, so an hour loses no precision.
    known = cheapest_path(merged)
    path, each = np.empty(moves + 1, int), np.arange(pairs)
    path[::2], path[-1] = known[: pairs + 1], known[-1]
    ways = first[known[:pairs], :, each] + second[:, known[1 : pairs + 1], each].T
    path[1 : 2 * pairs : 2] = ways.argmin(axis=1)
    return path


def move_by_move(costs: Array) -> Array:
    """Viterbi's own recursion, which is quicker for a few moves."""
    states, totals, previous = np.arange(len(costs)), np.zeros(len(costs), costs.dtype), []
    for move in costs.T:
        ways = move + totals
        previous.append(ways.argmin(axis=1))
        totals = ways[states, previous[-1]]
    path = [totals.argmin()]
    for origins in reversed(previous):
        path.append(origins[path[-1]])
    return np.array(path[::-1])
