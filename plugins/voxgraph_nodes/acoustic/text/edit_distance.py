"""The fewest insertions, deletions and substitutions between two sequences of phones."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array

MOST_PHONES = 20_000


def counterparts(first: Sequence[str], second: Sequence[str]) -> Array:
    """For each of the first, its place in the second (the same phone or a substitute), or -1."""
    if max(len(first), len(second)) > MOST_PHONES:
        raise ValueError(f"over {MOST_PHONES:,} phones cannot be compared at once. Cut the recording shorter")
    steps, others = np.arange(len(second) + 1, dtype=np.int16), np.array(second, str)
    # Levenshtein's table, a row at a time. The running minimum adds the insertions along a row.
    costs = [steps]
    for phone in first:
        row = costs[-1] + 1
        row[1:] = np.minimum(row[1:], costs[-1][:-1] + (others != phone))
        costs.append(np.minimum.accumulate(row - steps) + steps)
    places, i, j = np.full(len(first), -1), len(first), len(second)
    while i and j:
        if costs[i][j] == costs[i - 1][j - 1] + (first[i - 1] != second[j - 1]):
            i, j = i - 1, j - 1
            places[i] = j
        elif costs[i][j] == costs[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
    return places
