"""One row of figures for a reading, to follow a learner over the weeks."""

import numpy as np

from voxgraph import Frames, Measures, Table, internal
from voxgraph_nodes.acoustic.pronunciation.grader import PASS
from voxgraph_nodes.phones import is_vowel

SHORTEST_PAUSE_SECONDS = 0.3
PITCH_PERCENTILES = (5, 50, 95)


@internal
def summarise_reading(scores: Table, faults: Table, pitch: Frames) -> Measures:
    """Give a reading's share of wrong sounds, its other faults, and its rate, pauses and pitch range.

    Silence before the first word and after the last is neither a pause nor speaking time.

    Args:
        scores: From `pronounce`.
        faults: From `advise`.
    """
    said, kinds = scores.take(scores["end"] > scores["start"]), faults["fault"].tolist()
    gaps = said["start"][1:] - said["end"][:-1]
    pauses = gaps[gaps >= SHORTEST_PAUSE_SECONDS]
    seconds = said["end"][-1] - said["start"][0] if len(said) else np.nan
    # The pitch of the words alone, so that a cough or another voice in a pause does not widen its range.
    in_words = np.searchsorted(said["start"], pitch.times) > np.searchsorted(said["end"], pitch.times)
    f0_hz = pitch.column("f0_hz")[in_words & (pitch.column("f0_hz") > 0)]
    low, middle, high = np.percentile(f0_hz, PITCH_PERCENTILES) if len(f0_hz) else np.full(3, np.nan)
    figures = {
        "wrong_share": np.mean(scores["score"] < PASS),
        "mean_score": scores["score"].mean(),
        "sound_count": len(scores),
        "added_sounds": kinds.count("added"),
        "unsaid_words": kinds.count("unsaid"),
        "misplaced_stresses": kinds.count("stress"),
        "speech_rate_per_s": sum(map(is_vowel, said["phone"])) / seconds,
        "pause_count": len(pauses),
        "pause_fraction": pauses.sum() / seconds,
        "f0_median_hz": middle,
        "pitch_range_semitones": 12 * np.log2(high / low),
    }
    return Measures(tuple(figures), np.array(list(figures.values()), float).round(3))
