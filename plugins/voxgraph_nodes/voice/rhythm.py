"""Pauses, syllables and speech rate from the intensity contour, after De Jong and Wempe (2009)."""

from typing import Annotated

import numpy as np

from voxgraph import Array, Duration, Frames, Range, Segments, Table, ms
from voxgraph_nodes.signal.spans import merged, runs
from voxgraph_nodes.voice.grid import voiced_at
from voxgraph_nodes.voice.intervals import or_whole, ratio

RangeDb = Annotated[float, Range(above=0, most=120)]


def sounding(
    intensity: Frames,
    *,
    range_db: RangeDb = 25,
    shortest_pause: Duration = ms(300),
    shortest_sound: Duration = ms(100),
) -> Segments:
    """The stretches of sound between pauses, as in Praat's TextGrid (silences).

    Args:
        range_db: Anything this far below the loud frames (the 99th percentile) is silent.
        shortest_pause: A shorter silence is part of the sound around it.
        shortest_sound: A shorter sound is part of the silence around it.

    >>> from voxgraph import Audio, stage
    >>> from voxgraph.testing import silence, vowel
    >>> sound = Audio(np.concatenate([vowel().samples, silence().samples, vowel().samples]), 16000)
    >>> sounding(stage("intensity")(sound)).starts.round(1)
    array([0., 2.])
    """
    level, duration = intensity.column("intensity_db"), intensity.clock.duration
    edges = np.append(0, intensity.times + intensity.clock.step / 2)
    edges[-1] = duration
    starts, ends = (edges[frames] for frames in runs(level > threshold_db(level, range_db)))
    long_enough = ends - starts >= shortest_sound.seconds
    starts, ends = merged(starts[long_enough], ends[long_enough], shortest_pause.seconds)
    return Segments(starts, ends, ("sounding",) * len(starts), duration, "sounding")


def threshold_db(level: Array, range_db: float) -> float:
    """The level of silence. It is set by a percentile, so that one door slam does not silence the rest."""
    present = np.sort(level[~np.isnan(level)])
    return float(present[int(0.99 * len(present))] - range_db) if len(present) else np.inf


def syllable_nuclei(
    intensity: Frames, pitch: Frames, *, range_db: RangeDb = 25, dip_db: Annotated[float, Range(above=0)] = 2
) -> Segments:
    """A point at each voiced peak of intensity that a dip parts from its neighbours.

    Args:
        range_db: Peaks this far below the loud frames (the 99th percentile) are ignored.
        dip_db: How far the intensity must fall between two syllables.
    """
    level = intensity.column("intensity_db")
    peaks = np.array(prominent_peaks(np.fmax(level, -np.inf).tolist(), dip_db), int)
    times = intensity.times[peaks[level[peaks] > threshold_db(level, range_db)]]
    times = times[voiced_at(pitch, times)]
    return Segments(times, times, ("",) * len(times), intensity.clock.duration, "syllables", points=True)


def prominent_peaks(levels: list[float], dip: float) -> list[int]:
    """The highest frame between each rise by `dip` and the next such fall. Both ends count as silence."""
    found: list[int] = []
    rising, extreme, place = True, -np.inf, 0
    for frame, level in enumerate([*levels, -np.inf]):
        further = level > extreme if rising else level < extreme
        if further:
            extreme, place = level, frame
        elif abs(level - extreme) > dip:
            if rising:
                found.append(place)
            rising, extreme, place = not rising, level, frame
    return found


def speech_rate(sounding: Segments, syllables: Segments, spans: Segments | None = None) -> Table:
    """Pauses and syllables per second, in a row for each span or one for the whole recording.

    Silence before the first sound of a span and after its last is neither a pause nor speaking time.
    """
    tier = or_whole(spans, sounding.duration)
    # The sounds that overlap each span are those from `first` up to `stop`.
    first = np.searchsorted(sounding.ends, tier.starts, side="right")
    stop = np.maximum(np.searchsorted(sounding.starts, tier.ends), first)
    heard = stop > first
    # The total length of the pauses before each sound.
    paused = np.concatenate([[0], np.cumsum(sounding.starts[1:] - sounding.ends[:-1]), [np.nan]])
    starts, ends = np.append(sounding.starts, np.nan), np.append(sounding.ends, np.nan)
    speaking = np.where(
        heard, np.minimum(ends[stop - 1], tier.ends) - np.maximum(starts[first], tier.starts), np.nan
    )
    pause_time = np.where(heard, paused[stop - 1] - paused[first], np.nan)
    pauses = np.where(heard, stop - first - 1, np.nan)
    owners = tier.at(syllables.starts)
    count = np.where(heard, np.bincount(owners[owners >= 0], minlength=len(tier)), np.nan)
    return Table(
        {
            "speaking_time_s": speaking,
            "pause_count": pauses,
            "pause_mean_s": ratio(pause_time, pauses),
            "pause_fraction": ratio(pause_time, speaking),
            "syllable_count": count,
            "speech_rate_per_s": ratio(count, speaking),
            "articulation_rate_per_s": ratio(count, speaking - pause_time),
        }
    )
