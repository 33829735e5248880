"""Which coefficients serve the nearest-neighbour classifier best."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np

from voxgraph import Audio, Examples, Frames, Range, Table, internal
from voxgraph_nodes.frame_classifiers.knn import MOST_NEIGHBOURS, votes
from voxgraph_nodes.frame_classifiers.neighbours import ranking_columns, smallest, with_ones

MOST_FRAMES = 5000  # the distances between all of them are held at once
MOST_DISTANCES = 2e11  # over all the subsets that are tried


@internal
def search_coefficients(
    examples: Examples,
    *,
    features: Callable[[Audio], Frames] | None = None,
    k: Annotated[int, Range(1, MOST_NEIGHBOURS)] = 3,
    leaving_out: Literal["take", "frame"] = "take",
    beam: Annotated[int, Range(1)] = 20,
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
    frames = examples.measure(features)
    count, width = frames.data.shape
    if count > MOST_FRAMES or min(beam * width**2, 2**width) * count**2 > MOST_DISTANCES:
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
        products = with_ones(data[:, subset]) @ ranking_columns(data[:, subset])
        products += hidden
        guesses = votes(classes[smallest(products, k)], len(frames.names)).argmax(axis=1)
        return float(np.mean(guesses != classes))

    rows = []
    best: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for size in range(1, width + 1):
        grown = {tuple(sorted((*old, new))) for _, old in best for new in range(width) if new not in old}
        best = sorted((error(subset), subset) for subset in grown)[:beam]
        least_error, columns = best[0]
        rows.append((size, " ".join(str(column + 1) for column in columns), least_error))
    return Table.of(("size", "coefficients", "error"), rows)
