"""Which coefficients serve the nearest-neighbour classifier best."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from voxgraph import Audio, Examples, Frames, Table
from voxgraph_nodes.frame_classifiers.knn import check_neighbours, votes
from voxgraph_nodes.frame_classifiers.neighbours import lift, rankers, smallest

MOST_FRAMES, MOST_WORK = 5000, 2e11


def search_coefficients(
    examples: Examples,
    *,
    features: Callable[[Audio], Frames] | None = None,
    k: int = 3,
    leaving_out: Literal["take", "frame"] = "take",
    beam: int = 20,
) -> Table:
    """Find the subset of coefficients of each size with which `knn` errs least.

    The errors are of the examples that chose the subsets, so new speech will do worse.

    Args:
        features: The front end, such as `{use: parts/cepstra.yaml}`.
        k: How many examples vote.
        leaving_out: What is hidden from the classifier while it judges a frame.
        beam: How many subsets of each size are grown by one more coefficient. With 1716, every subset of
            13 coefficients is tried.
    """
    check_neighbours(k)
    if beam < 1:
        raise ValueError(f"beam is 1 or more, not {beam}")
    frames = examples.measure(features)
    count, width = frames.data.shape
    if count > MOST_FRAMES or min(beam * width**2, 2**width) * count**2 > MOST_WORK:
        raise ValueError(
            f"{count:,} frames of {width} coefficients are too many to search with a beam of {beam}. "
            f"Keep fewer frames ({MOST_FRAMES:,} at most) with energy_select, or narrow the beam"
        )
    groups = frames.takes if leaving_out == "take" else np.arange(count)
    hidden = np.where(groups[:, None] == groups, np.float32("inf"), np.float32(0))
    if (hidden == 0).sum(axis=1).min() < k:
        raise ValueError(f"leaving out a {leaving_out} leaves fewer than k = {k} examples")
    data, classes = np.asarray(frames.data - frames.data.mean(axis=0), np.float32), frames.classes

    def error(subset: tuple[int, ...]) -> float:
        products = lift(data[:, subset]) @ rankers(data[:, subset])
        products += hidden
        guesses = votes(classes[smallest(products, k)], len(frames.names)).argmax(axis=1)
        return float(np.mean(guesses != classes))

    rows = []
    best: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for size in range(1, width + 1):
        grown = {tuple(sorted((*old, new))) for _, old in best for new in range(width) if new not in old}
        best = sorted((error(subset), subset) for subset in grown)[:beam]
        rows.append((size, " ".join(str(column + 1) for column in best[0][1]), best[0][0]))
    return Table.of(("size", "coefficients", "error"), rows)
