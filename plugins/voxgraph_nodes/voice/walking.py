"""Walking from one glottal cycle to the next, outwards from the middle of a voiced stretch.

A step goes to where the period around a point best repeats, so it needs the step before. That makes this a
loop, which is quickest in plain numbers. Positions are in samples of the whole recording.
"""

from math import ceil, floor, sqrt

import numpy as np

from voxgraph import Array, Audio
from voxgraph_nodes.signal.spans import excerpt

NEAREST, FURTHEST = 0.8, 1.25  # The next pulse is sought so many periods away.


class Stretch:
    """The sound around a run of voiced frames, which are `hop` apart from the position `first` on."""

    def __init__(self, audio: Audio, f0_hz: Array, first: float, hop: float) -> None:
        self.rate, self.first, self.hop = audio.rate, first, hop
        self.f0_hz: list[float] = [*f0_hz.tolist(), f0_hz.item(-1)]
        self.start, self.end = first - hop / 2, first + hop * (len(f0_hz) - 0.5)
        margin = 2 * audio.rate / min(self.f0_hz) + 3
        self.offset = floor(self.start - margin)
        self.samples = samples = excerpt(audio.samples, self.offset, ceil(self.end + margin)).astype(float)
        # A running sum. The small additions keep it rising through digital silence.
        self.energy = np.zeros(len(samples) + 1)
        np.add.accumulate(np.square(samples) + (1e-15 * (samples @ samples) + 1e-300), out=self.energy[1:])

    def period(self, at: float) -> float:
        """The period at a position, from the pitch of the frames around it."""
        position = (at - self.first) / self.hop if at > self.first else 0.0
        frame = floor(position)
        before = self.f0_hz[frame]
        return self.rate / (before + (position - frame) * (self.f0_hz[frame + 1] - before))

    def anchor(self) -> float:
        """The first pulse: the extreme of the period in the middle."""
        middle = (self.start + self.end) / 2
        reach = self.period(middle) / 2
        low = floor(middle - reach)
        size = np.abs(self.samples[low - self.offset : ceil(middle + reach) + 1 - self.offset])
        top = int(size.argmax())
        fraction = vertex_offset(*size[top - 1 : top + 2].tolist()) if 0 < top < len(size) - 1 else 0
        return low + top + fraction

    def walk(self) -> tuple[float, Array]:
        """The anchor, and the steps both ways from it, up to one beyond either end.

        A step is a row of its position, its period, its correlation and whether it is inside the stretch.
        """
        anchor, steps = self.anchor(), list[float]()
        for direction in -1, 1:
            at, inside = anchor, True
            while inside:
                period = self.period(at)
                shift, correlation = self.best_repeat(at, period, direction)
                at += shift if shift * direction >= 1 else direction
                inside = self.start <= at <= self.end
                steps += at, period, correlation, inside
        return anchor, np.array(steps, float).reshape(-1, 4)

    def best_repeat(self, at: float, period: float, direction: int) -> tuple[float, float]:
        """The shift at which the period around a position best repeats, and its correlation there."""
        edge, samples, energy = at - self.offset - period / 2, self.samples, self.energy
        near, far = (NEAREST, FURTHEST) if direction > 0 else (-FURTHEST, -NEAREST)
        left, right = floor(edge + 0.5), floor(edge + period + 1.5)
        low, stop, width = floor(edge + near * period), ceil(edge + far * period) + 1, right - left
        scores = np.correlate(samples[low : stop + width - 1], samples[left:right])
        scores /= np.sqrt(energy[low + width : stop + width] - energy[low:stop])
        best, score = int(scores.argmax()), scores.item
        if best == stop - low - 1:  # Still rising at the end of the range, so that is no peak.
            best = int((scores[:-1] * (scores[:-1] >= scores[1:])).argmax())
        before, top, after = score(best - 1) if best else 0.0, score(best), score(best + 1)
        if top < after:
            return direction * period, 0
        shift = low + best - left + vertex_offset(before, top, after)
        return shift, top / sqrt(energy.item(right) - energy.item(left))


def vertex_offset(before: float, top: float, after: float) -> float:
    """How far from the middle of three values their parabola peaks: `vertex`, for plain numbers."""
    bend = top + top - before - after
    return (after - before) / (bend + bend) if before <= top >= after and bend else 0.0
