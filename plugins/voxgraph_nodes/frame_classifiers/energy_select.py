"""Keeping the strongest frames of each phone, so that every class has the same size."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from voxgraph import Array, Audio, Examples, Frames, Range, internal, ms
from voxgraph_nodes.signal.energy import energy
from voxgraph_nodes.signal.framing import framing


@internal
def energy_select(
    examples: Examples, *, count: Annotated[int, Range(1)] = 15, per: Literal["phone", "take"] = "phone"
) -> Examples:
    """Keep the 10 ms frames of greatest energy, in time order.

    Args:
        count: How many to keep. A phone or take with fewer is kept whole.
        per: Whether `count` is for each phone, whose strongest take may then give them all, or for each take.
    """
    frames = examples.measure(levels)
    groups = frames.labels if per == "phone" else frames.takes
    strongest = frames.take(best_of_each(groups, frames.data[:, 0], count))
    # The levels are dropped, so that a learner measures these frames with its own front end.
    return replace(strongest, data=strongest.data[:, :0], features=None)


def levels(audio: Audio) -> Frames:
    """The level of each 10 ms, in decibels."""
    return energy(framing(audio, width=ms(10), hop=ms(10)), unit="db")


def best_of_each(groups: Array, merits: Array, count: int) -> Array:
    """The rows of the `count` highest merits in each group, in order. Of two equals, the earlier is kept."""
    order = np.lexsort((-merits, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return np.sort(order[ranks < count])
