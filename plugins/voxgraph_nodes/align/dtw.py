"""The two functions that the manual of 0.1.0 imports from here."""

from collections.abc import Sequence

from voxgraph import Array
from voxgraph_nodes.dtw.matching import best_path as best_path


def best_paths(pairs: Sequence[tuple[Array, Array]]) -> list[Array]:
    """`best_path` for each pair."""
    return [best_path(a, b) for a, b in pairs]
