"""From a recording to scores for each frame, and from those to labelled segments."""

from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, Scorer, Scores, Segments


def classify(audio: Audio, model: Scorer) -> Scores:
    """Score every frame of a recording for each of a model's classes."""
    scores = model.score(audio)
    check_scores(scores.data)
    return scores


def check_scores(data: Array) -> None:
    """Refuse a frame whose best score is not finite. Others may be minus infinity, the logarithm of 0."""
    if np.isfinite(data).all():
        return
    best = data.max(axis=1)  # NaN if any score is
    if not np.isfinite(best).all():
        frame = np.argmin(np.isfinite(best))
        raise ValueError(
            f"the model scored frame {frame} as {best[frame]}, where it needs a finite number. "
            "It is damaged, or was not trained properly"
        )


def smooth(
    scores: Scores,
    *,
    window: Annotated[int, Range(1, 1000)] = 10,
    share: Annotated[float, Range(0.5, 1)] = 0.6,
    passes: Annotated[int, Range(0, 100)] = 5,
) -> Segments:
    """Label each frame with its best class, let clear local majorities overrule it, and join equal labels.

    Args:
        window: How many labels are counted around each frame. An even window has one more after than before.
        share: More than this share of the window must agree, from 0.5 to 1. It is of the whole window even
            at the ends of the recording.
        passes: How many times to go over the labels. With 0, they are only joined.

    >>> from voxgraph import Clock
    >>> best = [0, 0, 1, 0, 0, 1, 1, 1]
    >>> list(smooth(Scores(np.eye(2)[best], Clock(100, 1, 1, 0.08), ("m", "aa")), window=3, passes=1))
    [(0.0, 0.05, 'm'), (0.05, 0.08, 'aa')]
    """
    if not len(scores):
        return Segments.of([], scores.clock.duration)
    check_scores(scores.data)
    classes = scores.data.argmax(axis=1)
    for _ in range(passes):
        classes = overrule(classes, window, share)
    # A segment ends where the label changes, or where frames were selected away.
    first = np.flatnonzero(np.r_[True, (np.diff(classes) != 0) | (np.diff(scores.numbers) != 1)])
    last = np.r_[first[1:], len(classes)] - 1
    edges = (scores.numbers[first] - 0.5, scores.numbers[last] + 0.5)
    starts, ends = (scores.clock.times(edge).clip(0, scores.clock.duration) for edge in edges)
    return Segments(
        starts, ends, tuple(scores.columns[number] for number in classes[first]), scores.clock.duration
    )


def overrule(classes: Array, window: int, share: float) -> Array:
    """Give each frame the class that holds more than `share` of the window around it, if one does.

    Only the candidate of a Boyer-Moore vote can hold a majority, so only that class is counted.
    """
    padded = np.pad(classes.astype(np.int32), ((window - 1) // 2, window // 2), constant_values=-1)
    shifts = [padded[shift : shift + len(classes)] for shift in range(window)]
    candidate, lead = shifts[0], np.zeros(len(classes), np.int32)
    for shifted in shifts:
        candidate = np.where(lead == 0, shifted, candidate)
        lead += np.where(shifted == candidate, 1, -1)
    agreeing = sum(shifted == candidate for shifted in shifts)
    return np.where((agreeing / window > share) & (candidate >= 0), candidate, classes)
