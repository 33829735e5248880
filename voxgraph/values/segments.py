"""Labelled stretches of a recording. Times are in seconds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from voxgraph.values.arrays import Array, read_only, settle
from voxgraph.values.table import Tabular

# A rounded start leaves a sliver of the label before it, which is not spoken in the stretch.
SLIVER_SECONDS = 0.001


@dataclass(frozen=True, eq=False)
class Segments(Tabular):
    """One tier of labels, in time order. Gaps are pauses; a point has its end at its start.

    Args:
        starts: When each segment begins, in seconds.
        ends: When each segment ends, in seconds.
        duration: Of the whole recording, so that a written tier covers all of it.
        name: The tier's name in a TextGrid.
        points: Whether it is a tier of instants.

    >>> phones = Segments.of([(0.1, 0.2, "s"), (0.2, 0.5, "iy")], duration=0.6)
    >>> phones.at(np.array([0.05, 0.3]))
    array([-1,  1])
    """

    starts: Array
    ends: Array
    labels: tuple[str, ...]
    duration: float
    name: str = "phones"
    points: bool = False

    def __post_init__(self) -> None:
        starts, ends = read_only(self.starts, np.float64), read_only(self.ends, np.float64)
        settle(self, starts=starts, ends=ends, labels=tuple(map(str, self.labels)))
        settle(self, duration=float(self.duration))
        if not starts.shape == ends.shape == (len(self.labels),):
            raise ValueError("segments need one start, one end and one label each")
        if not np.all(starts <= ends):
            raise ValueError(f"the segment at {starts[np.argmin(starts <= ends)]:g} s ends before it starts")

    @classmethod
    def of(
        cls, spans: Iterable[tuple[float, float, str]], duration: float, name: str = "phones"
    ) -> "Segments":
        """From (start, end, label) triples."""
        rows = list(spans)
        starts, ends = (np.array([row[edge] for row in rows]) for edge in (0, 1))
        return cls(starts, ends, tuple(row[2] for row in rows), duration, name)

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[tuple[float, float, str]]:
        return zip(self.starts.tolist(), self.ends.tolist(), self.labels)

    def at(self, times: Array) -> Array:
        """The index of the segment that holds each time, or -1 in a gap."""
        index = np.searchsorted(self.starts, times, side="right") - 1
        return np.where(times < np.append(self.ends, -np.inf)[index], index, -1)


@dataclass(frozen=True, eq=False)
class Tiers:
    """Several tiers over one recording, as in a TextGrid.

    >>> tiers = Tiers((Segments.of([(0.1, 0.5, "see")], duration=0.6, name="Words"),))
    >>> list(tiers["words"])
    [(0.1, 0.5, 'see')]
    """

    tiers: tuple[Segments, ...]

    def __post_init__(self) -> None:
        settle(self, tiers=tuple(self.tiers))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(tier.name for tier in self.tiers)

    def __iter__(self) -> Iterator[Segments]:
        return iter(self.tiers)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in (own.strip().casefold() for own in self.names)

    def __getitem__(self, name: str) -> Segments:
        """The first tier of that name, whatever its case."""
        for tier in self.tiers:
            if tier.name.strip().casefold() == name.casefold():
                return tier
        raise ValueError(f"there is no tier '{name}', only: {', '.join(self.names) or 'none'}")


def cropped(tiers: Tiers, start: float, duration: float) -> Tiers:
    """The labels within a stretch, with times counted from its start."""

    def crop(tier: Segments) -> Segments:
        starts, ends = (tier.starts - start).clip(0, duration), (tier.ends - start).clip(0, duration)
        lengths, kept_lengths = tier.ends - tier.starts, ends - starts
        points_inside = (lengths == 0) & (starts == tier.starts - start)
        intervals_inside = (kept_lengths > 0) & (kept_lengths >= (lengths / 2).clip(max=SLIVER_SECONDS))
        rows = (points_inside | intervals_inside).nonzero()[0]
        labels = tuple(tier.labels[row] for row in rows)
        return replace(tier, starts=starts[rows], ends=ends[rows], labels=labels, duration=duration)

    return Tiers(tuple(map(crop, tiers)))


@dataclass(frozen=True, eq=False)
class Transcript:
    """The words of a recording.

    Args:
        utterances: Where each part of the text is said, if the transcript has times.
        speakers: Who says each utterance, if there are several people. Their utterances may overlap.
        slack: By how many seconds their times may be wrong, as those of subtitles are.

    >>> Transcript("Please call Stella.").text.split()
    ['Please', 'call', 'Stella.']
    """

    text: str
    utterances: Segments | None = None
    speakers: tuple[str, ...] = ()
    slack: float = 0.0
