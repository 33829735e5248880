"""Sound, and sound with what is known about it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from voxgraph.values.arrays import Array, ReadOnlyDict, read_only, settle
from voxgraph.values.segments import Segments, Tiers, Transcript, cropped

ROUNDING_SECONDS = 0.001  # of the length that a program writes into a TextGrid


@dataclass(frozen=True, eq=False)
class Audio:
    """One channel of float32 samples, with full scale at 1, and their rate in Hz.

    >>> Audio(np.zeros(8000), rate=16000).duration
    0.5
    """

    samples: Array
    rate: int

    def __post_init__(self) -> None:
        if (given := np.asarray(self.samples).dtype).kind in "iu" and given.itemsize < 8:
            raise ValueError(f"samples have full scale at 1, so divide these {given} ones by theirs")
        settle(self, samples=read_only(self.samples, np.float32), rate=int(self.rate))
        if self.samples.ndim != 1:
            raise ValueError(f"audio is one channel of samples, not an array of shape {self.samples.shape}")
        if self.rate <= 0:
            raise ValueError(f"a sample rate is above 0 Hz, not {self.rate}")

    @property
    def duration(self) -> float:
        """In seconds."""
        return len(self.samples) / self.rate

    @cached_property
    def digest(self) -> str:
        """Identifies the sound without naming it: the same for a WAV and its FLAC copy."""
        return hashlib.sha256(np.ascontiguousarray(self.samples).data).hexdigest()[:16]


@dataclass(frozen=True, eq=False, kw_only=True)
class Recording(Audio):
    """Audio with its manifest row, and the transcript and labels that lie beside its file.

    Args:
        id: What its outputs are named after, such as `ann/1`.
        columns: Its row of the manifest.
        tiers: Every tier of the label file.
        phones: The tier of phones among them.
        clocks: Programs disagree on where an MP3 starts and ends. For each way, with Praat's first: by how
            many seconds the sound is later than here, and how long it lasts.

    >>> Recording(np.zeros(8000), 16000, columns={"speaker": "ann"}).columns["speaker"]
    'ann'
    """

    id: str = "recording"
    columns: Mapping[str, str] = field(default_factory=dict)
    transcript: Transcript | None = None
    tiers: Tiers | None = None
    phones: Segments | None = None
    clocks: tuple[tuple[float, float], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, columns=ReadOnlyDict(self.columns))

    def lag_of(self, tiers: Tiers) -> float:
        """By how many seconds these labels are late. Their length tells on which clock they were made."""
        length = max((tier.duration for tier in tiers), default=0.0)
        lag, duration = min([(0.0, self.duration), *self.clocks], key=lambda clock: abs(clock[1] - length))
        return lag if abs(duration - length) < ROUNDING_SECONDS else 0.0

    def in_register(self, tiers: Tiers) -> Tiers:
        """Labels of this recording, moved from the clock on which they were made to its own."""
        return cropped(tiers, lag, self.duration) if (lag := self.lag_of(tiers)) else tiers

    def for_praat(self, tiers: Tiers) -> Tiers:
        """Labels on this recording's clock, moved to where Praat has its file's sound."""
        return cropped(tiers, -self.clocks[0][0], self.clocks[0][1]) if self.clocks else tiers


@dataclass(frozen=True, eq=False, kw_only=True)
class Conversation(Recording):
    """A recording that keeps its channels beside their mixture, if they hold different voices.

    It is meant for TextGrids. So an MP3 is read on Praat's clock, and over ten minutes are read at 16 kHz.

    Args:
        channels: Channels by samples, in half precision, which is exact to 66 dB and halves their memory.
        file_duration: It may differ from that of samples at a lower rate by a part of one.

    >>> Conversation(np.zeros(8000), 16000).channels is None
    True
    """

    channels: Array | None = None
    file_duration: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.channels is not None:
            channels = read_only(self.channels, np.float16)
            # A copy with fewer or more samples has no use for them.
            settle(self, channels=channels if channels.shape[1:] == self.samples.shape else None)

    @property
    def duration(self) -> float:
        """In seconds."""
        is_whole = abs(self.file_duration * self.rate - len(self.samples)) < 1
        return self.file_duration if is_whole else super().duration
