"""Overlapping windows, as a view of the samples: nothing is copied until a block is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Literal

import numpy as np

from voxgraph import Array, Audio, Clock, Duration, Frames, Range, ms, read_only
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.presets import PRESETS, Preset, PresetName, Taper
from voxgraph_nodes.signal.resampling import ratio, resampled_excerpt
from voxgraph_nodes.signal.spans import BLOCK_SAMPLES, overlapping

MAX_WINDOW_SAMPLES = 1 << 18
MAX_FRAMES = 1 << 25  # 93 hours at 10 ms
MAX_VALUES = 1 << 30  # 4 GB

Length = Annotated[Duration, Range(above=ms(0))]


@dataclass(frozen=True, eq=False)
class Windows:
    """`count` windows of a recording, and how each is to be shaped before its spectrum is taken.

    The clock counts `ratio[0]` samples for every `ratio[1]` of the recording's. Each block is resampled
    when it is asked for, so that a long recording is never held twice.

    >>> from voxgraph.testing import tone
    >>> windows = framing(tone(level=0.5))
    >>> peaks = windows.matrix(1)
    >>> for rows, block in windows.blocks():
    ...     peaks[rows, 0] = block.max(axis=1)
    >>> windows.frames(peaks, "peak").data.max()
    np.float32(0.5)
    """

    samples: Array
    clock: Clock
    count: int
    preset: PresetName = "htk"
    taper: Taper = "hamming"
    emphasis: float = 0.0
    ratio: tuple[int, int] = (1, 1)

    def __post_init__(self) -> None:
        object.__setattr__(self, "samples", read_only(self.samples, np.float32))

    def __len__(self) -> int:
        return self.count

    @property
    def conventions(self) -> Preset:
        return PRESETS[self.preset]

    def span(self, rows: slice, width: int) -> Array:
        """The samples from the start of the first of these windows to `width` past that of the last."""
        first, last = (self.clock.start + row * self.clock.hop for row in (rows.start, rows.stop - 1))
        return resampled_excerpt(self.samples, *self.ratio, first, last + width)

    def runs(self, length: int) -> Iterator[slice]:
        """All the rows, `length` at a time."""
        return (slice(row, min(row + length, self.count)) for row in range(0, self.count, length))

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """Each run of rows with its raw samples, windows by samples, a megabyte at a time."""
        width, hop = self.clock.width, self.clock.hop
        for rows in self.runs(max(1, BLOCK_SAMPLES // max(width, hop))):
            yield rows, overlapping(self.span(rows, width), width, hop)

    def matrix(self, columns: int) -> Array:
        """Room for a row of results for each window."""
        if self.count * columns > MAX_VALUES:
            raise ValueError(
                f"{self.count:,} frames of {columns:,} values are past the limit of {MAX_VALUES:,} values. "
                "Use a longer hop or fewer columns, or split the recording"
            )
        return np.empty((self.count, columns), np.float32)

    def frames(self, data: Array, *columns: str) -> Frames:
        """A row of `data` for each window, on the windows' clock."""
        return Frames(data, self.clock, columns)


def framing(
    audio: Audio,
    *,
    width: Length | None = None,
    hop: Length | None = None,
    preset: PresetName = "htk",
    centred: bool | None = None,
    taper: Taper | None = None,
    emphasis: Annotated[float, Range(0, 1)] | None = None,
    rate: int | Literal["own"] | None = "own",
) -> Windows:
    """Cut a recording into overlapping windows.

    Args:
        width: Of a window, rounded down to whole samples. The preset's is 25ms, or librosa's 2,048 samples.
        hop: From one window to the next. The preset's is 10ms, or librosa's 512 samples.
        preset: The tool whose conventions this step and those after it follow.
        centred: Pad with zeros, so that the first window is centred on time 0. Only librosa does.
        taper: The window's shape, if not the preset's.
        emphasis: The pre-emphasis inside each window, from 0 to 1. The preset's is 0.97, or librosa's 0.
        rate: Resample to this many Hz first. `null` leaves it to the preset: htk brings a recording above
            16 kHz down to 16 kHz, and the others keep its own rate.

    >>> from voxgraph.testing import tone
    >>> windows = framing(tone(seconds=1), width=ms(20), hop=ms(10))
    >>> len(windows), windows.clock.width
    (99, 320)
    """
    if preset not in PRESETS:
        raise ValueError(f"there is no preset '{preset}', only: {', '.join(PRESETS)}")
    defaults = PRESETS[preset]
    emphasis = defaults.emphasis if emphasis is None else emphasis
    if rate is None:
        rate = min(audio.rate, defaults.highest_rate or audio.rate)
    elif rate == "own":
        rate = audio.rate
    up, down = ratio(audio, rate)
    width_samples = whole_samples("width", width or defaults.width, rate, least=2)
    hop_samples = whole_samples("hop", hop or defaults.hop, rate, least=1)
    margin = width_samples // 2 if (defaults.centred if centred is None else centred) else 0
    check_samples(audio, needed=max(0, width_samples - 2 * margin - 1) * down // up + 1)
    count = (ceil(len(audio.samples) * up / down) + 2 * margin - width_samples) // hop_samples + 1
    if count > MAX_FRAMES:
        raise ValueError(f"that makes {count:,} frames, and the limit is {MAX_FRAMES:,}. Use a longer hop")
    clock = Clock(rate, hop_samples, width_samples, audio.duration, -margin)
    return Windows(audio.samples, clock, count, preset, taper or defaults.taper, emphasis, (up, down))


def whole_samples(name: str, length: Duration | int, rate: int, least: int) -> int:
    # HTK and Kaldi round down; the small excess keeps 0.29 * 100 from becoming 28.
    count = length if isinstance(length, int) else int(length.seconds * rate + 1e-6)
    if not least <= count <= MAX_WINDOW_SAMPLES:
        raise ValueError(
            f"{name} {length} is {count:,} samples at {rate} Hz, outside {least} to {MAX_WINDOW_SAMPLES:,}"
        )
    return count
