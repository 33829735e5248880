"""Telling the user where a recording and its text part ways."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array, flag
from voxgraph_nodes.signal.spans import moving_sums

RUN_FRAMES = 1000  # of speech, over which untranscribed or misread speech shows
RUN_WORDS = 10  # text that was not read is squeezed into few frames, and shows only in its words
MOST_LISTED = 10


@dataclass(frozen=True, eq=False)
class Agreement:
    """How well some frames or words fit the phones that were placed on them.

    Args:
        starts: In seconds from the start of the recording, as are `ends`.
        values: The probability of the phone that was placed over that of the likeliest, from 0 to 1.

    >>> words = Agreement(np.array([0.0, 0.5]), np.array([0.5, 0.9]), np.array([0.8, 0.1]))
    >>> low_spans([words], width=1, least=0.2)
    array([[0.5, 0.9]])
    """

    starts: Array
    ends: Array
    values: Array


def low_spans(parts: Sequence[Agreement], width: int, least: float) -> Array:
    """The start and end of every run of `width` values whose mean is too low."""
    starts, ends, values = np.hstack([(part.starts, part.ends, part.values) for part in parts])
    width = max(min(width, len(values)), 1)
    low = np.flatnonzero(moving_sums(values, width) < least * width)
    return np.column_stack([starts[low], ends[low + width - 1]])


def flag_mismatch(frames: Sequence[Agreement], words: Sequence[Agreement], least: float) -> None:
    """Flag the stretches where the frames agree less than `least`, or the words less than half of it."""
    spans = np.concatenate([low_spans(frames, RUN_FRAMES, least), low_spans(words, RUN_WORDS, least / 2)])
    if not len(spans):
        return
    starts, ends = np.sort(spans, axis=0).T
    apart = starts[1:] > ends[:-1]
    merged = zip(starts[np.append(True, apart)], ends[np.append(apart, True)])
    places = [f"from {start:.1f} to {end:.1f} s" for start, end in merged]
    more = f" and in {len(places) - MOST_LISTED} more places" if len(places) > MOST_LISTED else ""
    flag(f"the sound does not match the text {', '.join(places[:MOST_LISTED])}{more}")
