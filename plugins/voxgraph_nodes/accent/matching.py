"""From a DTW path to a match that says where it can be trusted."""

from dataclasses import replace

import numpy as np

from voxgraph import Array, Frames, flag
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.tracks import bridged, local_mean, rows_at
from voxgraph_nodes.dtw.warp import Warp
from voxgraph_nodes.signal.spans import runs

# In frames of 5 ms.
JUMP = 12  # a greater step in the match passes over a pause or a word
SYLLABLE, WORD, PHRASE = 16, 50, 100  # the deviations of the windows over which a match is weighed
SHORTEST_REPORTED = 30

# Each window, with the cost of haste over it and the cost that it is forgiven.
WINDOWS = ((SYLLABLE, 0.2, 0.16), (WORD, 0.4, 0.14), (PHRASE, 0, 0))
MOST_LISTED = 5


def trust_match(
    warp: Warp, source: Reading, accent: Reading, *, worst_cost: float = 0.7, least_share: float = 0.55
) -> Frames:
    """For each frame of the source, its moment in the other reading and whether the two say the same there.

    The columns are `accent_s`; `pace`, the other reader's speaking time for each second of the source's; and
    `trust`, which is 1 or 0. Stretches without trust are flagged, and readings of different texts refused.

    Args:
        worst_cost: How far a trusted phrase's `cues` may lie from their match. Chance gives 1.
        least_share: If less of the two readings' speech is matched, the texts are taken to differ.
    """
    if not (worst_cost > 0 and 0 <= least_share <= 1):
        raise ValueError(f"worst_cost ({worst_cost}) is above 0, and least_share ({least_share}) from 0 to 1")
    if warp.clocks != (source.envelope.clock, accent.envelope.clock):
        raise ValueError("the warp must come from dtw of the cues of these two readings, the source's first")
    times = source.envelope.times
    moments = smoothed(warp.map_times(times), source.envelope.clock.step)
    pace = np.gradient(np.interp(moments, accent.envelope.times, np.cumsum(accent.speech)))
    tempo = np.median(local_mean(pace, source.speech, PHRASE)[source.speech])
    pace[pace > JUMP] = tempo
    cost = np.interp(times, warp.times[:, 0], warp.costs)
    poor = bridged(misfit(cost, pace / (tempo or 1), source.speech) > worst_cost, SYLLABLE)
    trust = source.speech & ~poor
    share = (trust.sum() / source.speech.sum() + pace[trust].sum() / accent.speech.sum()) / 2
    if share < least_share or not trust.any():
        raise ValueError(
            f"only {share:.0%} of the speech matches, so the readings seem to be of different texts. "
            "Both readers must say the same words"
        )
    report(poor, times)
    return source.frames(accent_s=moments, pace=pace, trust=trust)


def misfit(cost: Array, pace: Array, speech: Array) -> Array:
    """The cost around each frame of speech, at whichever scale it is worst.

    A costly syllable may be the accent itself. One that the other reader takes no time over is not.
    """
    worst = np.zeros(len(cost))
    for window, haste_cost, forgiven in WINDOWS:
        haste = -np.log(local_mean(pace, speech, window, otherwise=1).clip(0.05, 1))
        worst = np.maximum(worst, local_mean(cost, speech, window) + haste_cost * haste - forgiven)
    return np.asarray(worst * speech)


def smoothed(moments: Array, step: float) -> Array:
    """With the path's stairs rounded off, and its jumps kept."""
    steps = np.diff(moments, prepend=moments[0], append=moments[-1])
    steps[steps > JUMP * step] = step
    return np.asarray(moments + np.diff(steps) / 3)


def report(poor: Array, times: Array) -> None:
    spans = [
        f"{times[start]:.1f} to {times[stop - 1]:.1f} s"
        for start, stop in zip(*runs(poor))
        if stop - start >= SHORTEST_REPORTED
    ]
    if spans:
        more = f" and {len(spans) - MOST_LISTED} more" * (len(spans) > MOST_LISTED)
        flag(f"left alone where the readings differ: {', '.join(spans[:MOST_LISTED])}{more}")


def follow(accent: Reading, match: Frames) -> Reading:
    """The other reading on the source's clock. Only what is matched and trusted counts as its speech."""
    positions = np.interp(match.column("accent_s"), accent.envelope.times, np.arange(len(accent.envelope)))
    rows = np.rint(positions).astype(int)
    envelope = replace(match, data=rows_at(accent.envelope.data, positions), columns=accent.envelope.columns)
    speech = accent.speech[rows] & (match.column("trust") > 0)
    f0_hz, voiced, nasal = accent.f0_hz[rows], accent.voiced[rows], accent.nasal[rows]
    return Reading(envelope, f0_hz, voiced, speech, nasal, accent.snr_db[rows])
