"""Glottal pulses by waveform matching, as in Praat's PointProcess (cc)."""

from collections.abc import Iterator
from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np

from voxgraph import Array, Audio, Frames, Segments
from voxgraph_nodes.signal.checks import check_source
from voxgraph_nodes.signal.spans import runs
from voxgraph_nodes.voice.levels import peak_amplitude

MAX_RUN_FRAMES = 6000
# The next pulse is sought between these multiples of the period.
SHORTEST, LONGEST = 0.8, 1.25


class Threshold(NamedTuple):
    """What a cycle needs to count as a pulse."""

    correlation: float  # with the cycle before it
    peak_share: float  # of the recording's peak


# Praat's thresholds within a voiced stretch, and for one pulse beyond either end of it.
INSIDE, OUTSIDE = Threshold(0.3, 0.01), Threshold(0.7, 0.0233)


def pulses(audio: Audio, pitch: Frames) -> Segments:
    """A point in every period of the voiced stretches, each at the same phase as its neighbours.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import vowel
    >>> sound = vowel(100)
    >>> np.diff(pulses(sound, stage("pitch")(sound)).starts)[:3].round(4)
    array([0.01, 0.01, 0.01])
    """
    check_source(audio, pitch.clock.duration, "the pitch track")
    f0_hz, rate = pitch.column("f0_hz"), audio.rate
    centres, hop = pitch.times * rate - 0.5, pitch.clock.step * rate
    peak = peak_amplitude(audio)
    found: list[float] = []
    for start, stop in voiced_runs(f0_hz):
        stretch = Stretch(audio, f0_hz[start:stop], float(centres[start]), hop, peak)
        anchor = stretch.anchor()
        taken = found[-1] if found else -np.inf
        earlier = [at for at, period in stretch.walk(anchor, -1) if at - taken > SHORTEST * period]
        found += [*reversed(earlier), anchor, *(at for at, _ in stretch.walk(anchor, 1))]
    times = (np.unique(found) + 0.5) / rate
    return Segments(times, times, ("",) * len(times), audio.duration, "pulses", points=True)


def voiced_runs(f0_hz: Array) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of voiced frames. Very long runs are split, to bound the memory used."""
    for first, stop in zip(*runs(f0_hz > 0)):
        yield from (
            (start, min(start + MAX_RUN_FRAMES, stop)) for start in range(first, stop, MAX_RUN_FRAMES)
        )


class Stretch:
    """The sound around one run of voiced frames. Positions are in samples of the whole recording."""

    def __init__(self, audio: Audio, f0_hz: Array, first: float, hop: float, peak: float) -> None:
        self.rate, self.first, self.hop, self.peak = audio.rate, first, hop, peak
        self.f0_hz: list[float] = [*f0_hz.tolist(), float(f0_hz[-1])]
        self.start, self.end = first - hop / 2, first + hop * (len(f0_hz) - 0.5)
        margin = 2 * audio.rate / min(self.f0_hz) + 2
        self.offset = max(0, int(self.start - margin))
        self.samples = audio.samples[self.offset : int(self.end + margin)].astype(np.float64)
        squares = self.samples**2
        # A running sum. The small additions keep it rising through digital silence.
        self.energy = np.concatenate(
            [[0], np.cumsum(squares + 1e-12 * squares.max(initial=peak**2) + 1e-300)]
        )

    def period(self, at: float) -> float:
        """The period in samples at a position, from the pitch of the frames around it."""
        position = (at - self.first) / self.hop if at > self.first else 0.0
        frame = int(position)
        before = self.f0_hz[frame]
        return self.rate / (before + (position - frame) * (self.f0_hz[frame + 1] - before))

    def cycle(self, at: float, period: float) -> tuple[int, Array]:
        """Where the period around a point starts, and its absolute samples."""
        low = max(self.offset, floor(at - period / 2))
        return low, np.abs(self.samples[low - self.offset : ceil(at + period / 2) - self.offset + 1])

    def anchor(self) -> float:
        """The first pulse: the extreme of the period in the middle."""
        middle = (self.start + self.end) / 2
        low, size = self.cycle(middle, self.period(middle))
        top = int(size.argmax())
        return (
            low + top + (vertex_offset(*size[top - 1 : top + 2].tolist()) if 0 < top < len(size) - 1 else 0)
        )

    def walk(self, at: float, direction: int) -> Iterator[tuple[float, float]]:
        """Each further pulse in one direction, with the period there, up to one beyond the stretch."""
        inside = True
        while inside:
            period = self.period(at)
            shift, correlation, level = self.match(at - self.offset, period, direction)
            at += shift if shift * direction >= 1 else direction
            inside = self.start <= at <= self.end
            needed = INSIDE if inside else OUTSIDE
            least = needed.peak_share * self.peak
            # A cycle's peak is at least its root mean square, which is known already.
            if correlation > needed.correlation and (
                level > least or self.cycle(at, period)[1].max() > least
            ):
                yield at, period

    def match(self, at: float, period: float, direction: int) -> tuple[float, float, float]:
        """The shift at which the period around a point best repeats, how well, and at what level."""
        edge, samples, energy = at - period / 2, self.samples, self.energy
        left, right = floor(edge + 0.5), floor(edge + period + 1.5)
        if direction > 0:
            low, high = floor(edge + SHORTEST * period), ceil(edge + LONGEST * period)
        else:
            low, high = floor(edge - LONGEST * period), ceil(edge - SHORTEST * period)
        width = right - left
        if left < 0 or low < 0 or right > len(samples) or high + width > len(samples):
            return direction * period, 0, 0
        norms = np.sqrt(energy[low + width : high + width + 1] - energy[low : high + 1])
        scores = np.correlate(samples[low : high + width], samples[left:right]) / norms
        best = int(scores.argmax())
        if best == high - low:
            # Still rising at the end of the range, so that is no peak.
            best = int(np.where(scores[:-1] >= scores[1:], scores[:-1], 0).argmax())
        before, top, after = scores.item(best - 1) if best else 0, scores.item(best), scores.item(best + 1)
        if top < after:
            return direction * period, 0, 0
        correlation = top / sqrt(energy.item(right) - energy.item(left))
        return (
            low + best + vertex_offset(before, top, after) - left,
            correlation,
            norms.item(best) / sqrt(width),
        )


def vertex_offset(before: float, top: float, after: float) -> float:
    """How far from the middle of three values their parabola peaks: `vertex`, for plain numbers."""
    bend = 2 * top - before - after
    return (after - before) / (2 * bend) if before <= top >= after and bend else 0.0
