"""Noticing that two readings are not of one text."""

from dataclasses import replace
from typing import Annotated

from voxgraph import Frames, Range, flag, internal
from voxgraph_nodes.dtw.matching import dtw
from voxgraph_nodes.dtw.warp import Warp


@internal
def same_text(warp: Warp, a: Frames, b: Frames, *, most: Annotated[float, Range(above=0)] = 0.945) -> Warp:
    """Pass a match on, flagged if it is hardly better than a match with `b` played backwards.

    The cost alone says little, since it also holds the difference between two voices. Backwards, `b` keeps
    its voice and loses its words.

    Args:
        warp: From `dtw` of `a` and `b`.
        most: The highest ratio of the two costs that passes. Different texts give about 1.
    """
    if warp.cost >= most * dtw(a, replace(b, data=b.data[::-1])).cost:
        flag("the two readings match hardly better than chance. Are they of the same text?")
    return warp
