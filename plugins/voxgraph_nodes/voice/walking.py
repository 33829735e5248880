"""Walking from one glottal cycle to the next, outwards from the middle of each voiced stretch.

A step goes to where the period around a point best repeats, so it needs the step before. A few walks are
taken one by one, in plain numbers. The many of a long recording are taken abreast, in arrays and on every
core. Positions are in samples. A step is a row of its position, period, correlation and stretch's number.
"""

from math import ceil, floor, sqrt

import numpy as np

from voxgraph import Array, Audio, Frames, thread_map
from voxgraph_nodes.signal.fourier import inverse, quick_size, transform
from voxgraph_nodes.signal.spans import GROUP, excerpt, overlapping, running_sums, runs
from voxgraph_nodes.voice.peaks import vertex

NEAREST, FURTHEST = 0.8, 1.25  # The next pulse is sought so many periods away.
MAX_RUN_FRAMES = 6000  # A longer run of voiced frames is split, to bound the memory used.
CROWD = 512  # So many stretches of like length are walked abreast.
FEWEST_ABREAST = 20  # With fewer under way on average, it is quicker to walk them one by one.


class Stretches:
    """The runs of voiced frames in a recording."""

    def __init__(self, audio: Audio, pitch: Frames) -> None:
        self.samples, self.rate, self.f0_hz = audio.samples, audio.rate, pitch.column("f0_hz").astype(float)
        self.centres, self.hop = pitch.times * audio.rate - 0.5, pitch.clock.step * audio.rate
        self.frames = [
            slice(first, min(first + MAX_RUN_FRAMES, stop))
            for start, stop in np.transpose(runs(self.f0_hz > 0)).tolist()
            for first in range(start, stop, MAX_RUN_FRAMES)
        ]
        self.firsts = self.centres[[frames.start for frames in self.frames]]
        self.lasts = self.centres[[frames.stop - 1 for frames in self.frames]]
        self.starts, self.ends = self.firsts - self.hop / 2, self.lasts + self.hop / 2

    def periods(self, at: Array) -> Array:
        return np.asarray(self.rate / np.interp(at, self.centres, self.f0_hz) if len(at) else at)

    def anchors(self) -> Array:
        """Each stretch's first pulse: the extreme of the period in its middle."""
        middles, found = (self.firsts + self.lasts) / 2, []
        for middle, period in zip(middles.tolist(), self.periods(middles).tolist()):
            low = floor(middle - period / 2)
            size = np.abs(excerpt(self.samples, low, ceil(middle + period / 2) + 1))
            top = int(size.argmax())
            fraction = vertex_offset(*size[top - 1 : top + 2].tolist()) if 0 < top < len(size) - 1 else 0
            found.append(low + top + fraction)
        return np.array(found, float)

    def steps_from(self, anchors: Array) -> Array:
        """Every step both ways, up to one beyond either end of each stretch, in time order."""
        lengths = self.ends - self.starts
        longest_first = np.argsort(-lengths, kind="stable")
        groups = [longest_first[start : start + CROWD] for start in range(0, len(lengths), CROWD)]
        crowds = [group for group in groups if lengths[group].sum() >= FEWEST_ABREAST * lengths[group[0]]]
        alone = set(range(len(lengths))).difference(*crowds)
        few = [value for number in alone for value in self.walk(number, anchors.item(number))]
        many = thread_map(lambda crowd: self.walk_abreast(crowd, anchors), crowds)
        steps = np.concatenate([np.array(few).reshape(-1, 4), *many])
        return steps.take(steps[:, 0].argsort(), axis=0)

    def walk(self, number: int, anchor: float) -> list[float]:
        """One stretch's steps, laid end to end."""
        rate, hop, f0_hz = self.rate, self.hop, self.f0_hz[self.frames[number]].tolist()
        f0_hz.append(f0_hz[-1])
        first, start, end = self.firsts.item(number), self.starts.item(number), self.ends.item(number)
        margin = 2 * rate / min(f0_hz) + 3
        offset = floor(start - margin)
        samples = excerpt(self.samples, offset, ceil(end + margin)).astype(float)
        # A running sum. The small additions keep it rising through digital silence.
        energy = np.zeros(len(samples) + 1)
        np.add.accumulate(np.square(samples) + (1e-15 * (samples @ samples) + 1e-300), out=energy[1:])
        found: list[float] = []
        for direction in -1, 1:
            at, inside = anchor, True
            while inside:
                position = (at - first) / hop if at > first else 0.0
                frame = floor(position)
                period = rate / (f0_hz[frame] + (position - frame) * (f0_hz[frame + 1] - f0_hz[frame]))
                shift, correlation = best_repeat(samples, energy, at - offset - period / 2, period, direction)
                at += shift if shift * direction >= 1 else direction
                found += at, period, correlation, number
                inside = start <= at <= end
        return found

    def walk_abreast(self, numbers: Array, anchors: Array) -> Array:
        """The steps that `walk` takes, for many stretches at once."""
        owners, direction, found = numbers.repeat(2), np.tile([-1, 1], len(numbers)), []
        at = anchors[owners]
        while len(at):
            period = self.periods(at.clip(self.firsts[owners], self.lasts[owners]))
            shift, correlation = best_repeats(self.samples, at - period / 2, period, direction)
            at = at + direction * np.maximum(shift * direction, 1)
            found.append(np.array([at, period, correlation, owners]).T)
            inside = (self.starts[owners] <= at) & (at <= self.ends[owners])
            at, owners, direction = at[inside], owners[inside], direction[inside]
        return np.concatenate(found)


def best_repeat(
    samples: Array, energy: Array, edge: float, period: float, direction: int
) -> tuple[float, float]:
    """The shift at which the period that starts at an edge best repeats, and its correlation there."""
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


def best_repeats(samples: Array, edge: Array, period: Array, direction: Array) -> tuple[Array, Array]:
    """`best_repeat` for many periods at once."""
    near, far = edge + direction * NEAREST * period, edge + direction * FURTHEST * period
    left, right, low = np.floor([edge + 0.5, edge + period + 1.5, np.minimum(near, far)]).astype(int)
    width, last, rows = right - left, np.ceil(np.maximum(near, far)) - low, np.arange(len(edge))
    lags = int(last.max()) + 1
    size = GROUP * quick_size(ceil((width.max() + lags) / GROUP))
    # The arrays are walks by samples or by lags. Each span starts one sample early, for its running sums.
    cycles, spans = rows_from(samples, left, size), rows_from(samples, low - 1, size)
    cycles *= np.arange(size, dtype=np.float32) < np.float32(width[:, None])
    products = inverse(transform(spans) * transform(cycles).conj(), size)[:, 1 : lags + 1]
    sums = running_sums(np.square(spans))
    energy = overlapping(sums.ravel(), lags, 1)[rows * size + width] - sums[:, :lags]
    scores = products / np.sqrt(np.maximum(energy, 1e-6 * sums[:, -1:] + 1e-30))
    falls = (scores[:, :-1] >= scores[:, 1:]) & (np.arange(lags - 1) < last[:, None])
    best = (scores[:, :-1] * falls).argmax(axis=1)
    before, top, after = scores[rows, best - 1] * (best > 0), scores[rows, best], scores[rows, best + 1]
    shift = low + best - left + vertex(before, top, after)[0] * (before <= top)
    correlation = top * size**2 / np.sqrt(np.vecdot(cycles, cycles) + 1e-30)
    return np.where(top < after, direction * period, shift), correlation * (top >= after)


def rows_from(samples: Array, starts: Array, width: int) -> Array:
    """A row of samples from each start, with zeros beyond the ends."""
    inside = starts.clip(0, len(samples) - width)
    rows = overlapping(samples, width, 1)[inside]
    for row in np.flatnonzero(inside != starts):
        rows[row] = excerpt(samples, starts[row], starts[row] + width)
    return np.asarray(rows)


def vertex_offset(before: float, top: float, after: float) -> float:
    """How far from the middle of three values their parabola peaks: `vertex`, for plain numbers."""
    bend = top + top - before - after
    return (after - before) / (bend + bend) if before <= top >= after and bend else 0.0
