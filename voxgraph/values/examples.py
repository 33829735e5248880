"""What a frame classifier learns from, and the model that most of them return."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from voxgraph.values.arrays import Array, read_only, settle
from voxgraph.values.audio import Audio
from voxgraph.values.frames import Frames, Scores
from voxgraph.values.model import Scorer
from voxgraph.values.segments import Segments


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled stretches of sound. A learner calls `measure` with its front end to get rows of numbers.

    Args:
        sources: Each stretch's place among `recordings`.
        starts: In seconds, as are `ends`.
        takes: A number that the stretches cut from one utterance of a phone share.
        data: A row of features for each stretch, once measured.
        features: The front end that gave `data`.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import noise
    >>> examples = Examples.of([(noise(seconds=1), Segments.of([(0.2, 0.3, "s")], duration=1))])
    >>> examples.measure(stage("parts/cepstra.yaml")).data.shape
    (10, 13)
    """

    recordings: tuple[Audio, ...]
    sources: Array
    starts: Array
    ends: Array
    labels: Array
    takes: Array
    data: Array
    features: Callable[[Audio], Frames] | None = None

    def __post_init__(self) -> None:
        settle(self, **{name: read_only(rows) for name, rows in self._arrays().items()})

    @classmethod
    def of(cls, labelled: Iterable[tuple[Audio, Segments]]) -> Self:
        """From recordings and their labels. Each segment is a take."""
        pairs = list(labelled)
        rows = [(source, *span) for source, (_, segments) in enumerate(pairs) for span in segments]
        if not rows:
            raise ValueError("there are no labelled segments to learn from")
        sources, starts, ends, labels = map(np.array, zip(*rows))
        sounds = tuple(Audio(audio.samples, audio.rate) for audio, _ in pairs)
        return cls(sounds, sources, starts, ends, labels, np.arange(len(rows)), np.empty((len(rows), 0)))

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The distinct labels, sorted."""
        return tuple(sorted(set(self.labels.tolist())))

    @property
    def classes(self) -> Array:
        """Each stretch's label as its place among `names`."""
        return np.searchsorted(self.names, self.labels)

    @property
    def about(self) -> dict[str, Any]:
        """The fields of every `FrameScorer`, once measured: `MyModel(**examples.about, weights=...)`."""
        digests = tuple(self.recordings[source].digest for source in sorted(set(self.sources.tolist())))
        return {"labels": self.names, "trained_on": digests, "features": self.features}

    def take(self, rows: Array | slice) -> Self:
        return replace(self, **{name: array[rows] for name, array in self._arrays().items()})

    def measure(self, features: Callable[[Audio], Frames] | None) -> Self:
        """One stretch for each frame of a front end, with its features in `data`.

        A stretch too short to hold a frame's middle takes the nearest frame. Examples that this front end
        has measured already are returned as they are, and so are any measured examples if it is `None`.
        """
        if features is None and self.features is None:
            raise ValueError("there is no front end. Give one, such as features: {use: parts/cepstra.yaml}")
        if features is None or features == self.features:
            return self
        if not len(self):
            raise ValueError("there are no examples to measure")
        parts, order = [], np.argsort(self.sources, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(self.sources[order])) + 1):
            frames = features(self.recordings[self.sources[own[0]]])
            counts, rows = _frames_within(frames, self.starts[own], self.ends[own])
            starts = frames.times[rows] - frames.clock.step / 2
            parts.append((own.repeat(counts), starts, starts + frames.clock.step, frames.data[rows]))
        stretches, starts, ends, data = map(np.concatenate, zip(*parts))
        return replace(self.take(stretches), starts=starts, ends=ends, data=_finite(data), features=features)

    def _arrays(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("sources", "starts", "ends", "labels", "takes", "data")
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class FrameScorer(Scorer):
    """A scorer that judges each frame by its own features alone. A subclass supplies `score_rows`.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import noise
    >>> class FirstTwo(FrameScorer):
    ...     def score_rows(self, data):
    ...         return data[:, :2]
    >>> FirstTwo(labels=("s", "iy"), features=stage("parts/cepstra.yaml")).score(noise(seconds=1)).columns
    ('s', 'iy')
    """

    features: Callable[[Audio], Frames]

    @abstractmethod
    def score_rows(self, data: Array) -> Array:
        """From rows by features to rows by `labels`. Higher is likelier."""

    def score(self, audio: Audio) -> Scores:
        frames = self.features(audio)
        return Scores(self.score_rows(_finite(frames.data)), frames.clock, self.labels, frames.index)


def _frames_within(frames: Frames, starts: Array, ends: Array) -> tuple[Array, Array]:
    """How many frames each stretch holds, and the rows of them all."""
    if not len(frames):
        raise ValueError(f"a recording of {frames.clock.duration:g} s is too short to give a frame")
    times = frames.times + 1e-7  # a middle that lies on a boundary goes to the later stretch
    first, stop = np.searchsorted(times, starts), np.searchsorted(times, ends)
    nearest = np.searchsorted((times[1:] + times[:-1]) / 2, (starts + ends) / 2)
    first, counts = np.where(stop > first, first, nearest), np.maximum(stop - first, 1)
    return counts, (first - counts.cumsum() + counts).repeat(counts) + np.arange(counts.sum())


def _finite(data: Array) -> Array:
    if not np.isfinite(data).all():
        raise ValueError("the features have missing values. Use a front end that gives every frame a number")
    return data
