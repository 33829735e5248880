"""Glottal pulses by waveform matching, as in Praat's PointProcess (cc)."""

from collections.abc import Iterator

import numpy as np

from voxgraph import Array, Audio, Frames, Segments
from voxgraph_nodes.signal.checks import check_source
from voxgraph_nodes.signal.spans import runs
from voxgraph_nodes.voice.levels import peak_amplitude
from voxgraph_nodes.voice.walking import NEAREST, Stretch

MAX_RUN_FRAMES = 6000  # A longer run of voiced frames is split, to bound the memory used.
# What a cycle needs to count as a pulse: a correlation with the one before, and a share of the recording's
# peak. These are Praat's thresholds within a voiced stretch, and for one pulse beyond either end of it.
INSIDE, OUTSIDE = (0.3, 0.01), (0.7, 0.0233)


def pulses(audio: Audio, pitch: Frames) -> Segments:
    """A point in every period of the voiced stretches, each at the same phase as its neighbours.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import vowel
    >>> sound = vowel(100)
    >>> np.diff(pulses(sound, stage("pitch")(sound)).starts)[:3].round(4)
    array([0.01, 0.01, 0.01])
    """
    check_source(audio, pitch.clock.duration, "the pitch track")
    found = [stretch.walk() for stretch in stretches(audio, pitch)]
    anchors = np.array([anchor for anchor, _ in found])
    owners = np.arange(len(found)).repeat([len(steps) for _, steps in found])
    steps = np.concatenate([np.empty((0, 4)), *(steps for _, steps in found)])
    order = steps[:, 0].argsort()
    owners, (at, periods, correlations, inside) = owners[order], steps[order].T
    least_correlation, peak_share = np.where(inside[:, None], INSIDE, OUTSIDE).T
    kept = (correlations > least_correlation) & (at >= 0) & (at < len(audio.samples) - 1)
    kept &= cycle_peaks(audio.samples, at, periods) > peak_share * peak_amplitude(audio)
    # A walk backwards may not come too near the last pulse of the stretch before.
    last = np.append(anchors, -np.inf)
    np.maximum.at(last, owners[kept], at[kept])
    kept &= (at > anchors[owners]) | (at - last[owners - 1] > NEAREST * periods)
    times = (np.sort(np.append(anchors, at[kept])) + 0.5) / audio.rate
    return Segments(times, times, ("",) * len(times), audio.duration, "pulses", points=True)


def stretches(audio: Audio, pitch: Frames) -> Iterator[Stretch]:
    f0_hz, centres, hop = pitch.column("f0_hz"), pitch.times * audio.rate - 0.5, pitch.clock.step * audio.rate
    for start, stop in np.transpose(runs(f0_hz > 0)).tolist():
        for first in range(start, stop, MAX_RUN_FRAMES):
            yield Stretch(audio, f0_hz[first:stop][:MAX_RUN_FRAMES], centres.item(first), hop)


def cycle_peaks(samples: Array, at: Array, periods: Array) -> Array:
    """The largest absolute sample in the period around each position. They are in time order."""
    edges = np.array([np.floor(at - periods / 2), np.ceil(at + periods / 2) + 1], int)
    edges = edges.T.ravel().clip(0, len(samples) - 1)
    highs, lows = (extreme.reduceat(samples, edges)[::2] for extreme in (np.maximum, np.minimum))
    return np.asarray(np.maximum(highs, -lows))
