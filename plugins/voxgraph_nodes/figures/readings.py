"""A reading, the reading whose accent it was given, and the result, side by side."""

from collections.abc import Callable

import numpy as np

from voxgraph import Array, Audio, Figure, Passage, Segments, Table, Timeline
from voxgraph_nodes.dtw.warp import Warp

TimeMap = Callable[[Array], Array]
CONTEXT_S = 0.15


def carried(tier: Segments, map_times: TimeMap, audio: Audio) -> Segments:
    """A tier of one recording, on the clock of another."""
    starts, ends = (map_times(edges) for edges in (tier.starts, tier.ends))
    return Segments(starts, np.maximum(starts, ends), tier.labels, audio.duration, tier.name)


def spans(tier: Segments) -> Array:
    return np.column_stack([tier.starts, tier.ends])


def draw_splices(
    source: Audio, accent: Audio, converted: Audio, labels: Segments, edits: Table, warp: Warp
) -> Figure:
    """Show the three recordings of `accent-splice`. A click on an edit plays it from each, with some context.

    Args:
        labels: The source's phones.
        warp: From the source to the other reading.
    """
    new = Segments(edits["start"], edits["end"], tuple(edits["new"].tolist()), source.duration)
    heard = carried(new, warp.map_times, accent)
    timelines = (
        Timeline("source", source, {"phones": labels}),
        Timeline("accent", accent, {"heard": heard}),
        Timeline("converted", converted, {"pasted": new}),
    )
    around = [spans(tier) + np.array([-CONTEXT_S, CONTEXT_S]) for tier in (new, heard, new)]
    changes = Passage(
        tuple(f"{old}→{label}" for old, label in zip(edits["old"].tolist(), new.labels)),
        {timeline.name: times for timeline, times in zip(timelines, around)},
        np.full(len(new), 0.2),
        tuple(f"at {start:.2f} s" for start in new.starts),
    )
    caption = "Click a vowel to hear it in all three recordings." if len(new) else "No vowel was replaced."
    return Figure((changes, Figure(timelines, across=True)), "Splices", caption)
