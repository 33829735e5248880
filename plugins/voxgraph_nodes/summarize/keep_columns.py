"""Some of the columns, by name."""

from collections.abc import Sequence
from dataclasses import replace

from voxgraph import Frames
from voxgraph_nodes.recording_classifiers.feature_names import matching


def keep_columns(frames: Frames, *, keep: Sequence[str] = ("*",), drop: Sequence[str] = ()) -> Frames:
    """Keep the columns with certain names, in their own order. In a name, `*` stands for anything.

    Args:
        keep: Names such as `mfcc.*`. Each must fit some column.
        drop: Names to leave out of those.
    """
    chosen = matching(frames.columns, tuple(keep), tuple(drop))
    return replace(frames, data=frames.data[:, chosen], columns=tuple(frames.columns[n] for n in chosen))
