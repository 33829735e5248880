"""The stretch of a recording that a manifest's `start` and `end` choose."""

import math
import re
from typing import NamedTuple, Self

from voxgraph.values.audio import Audio
from voxgraph.values.duration import Duration

MAX_OVERRUN_SECONDS = 0.05  # A rounded time may pass the end of its recording by this much.
LENGTH_TOLERANCE_SECONDS = 0.25  # Programs disagree on the length of a compressed file by this much.


class Span(NamedTuple):
    """A start and an end in seconds. An infinite end is the end of the recording."""

    start: float = 0.0
    end: float = math.inf

    @classmethod
    def parse(cls, start: str, end: str) -> Self:
        """From two cells, either of which may be empty."""
        span = cls(seconds(start) if start else 0.0, seconds(end) if end else math.inf)
        if span.end <= span.start:
            raise ValueError(f"the end, {span.end:g} s, is not after the start, {span.start:g} s")
        return span

    def samples(self, rate: int, length: int) -> tuple[int, int]:
        """The first sample and the one after the last, in a recording of that length."""
        if self == WHOLE:
            return 0, length
        duration = length / rate
        if self.start >= duration or duration + MAX_OVERRUN_SECONDS < self.end < math.inf:
            late = self.start if self.start >= duration else self.end
            raise ValueError(
                f"it lasts {duration:g} s, so it has no {late:g} s. Give start and end in seconds"
            )
        return round(self.start * rate), round(min(self.end, duration) * rate)

    def cut(self, audio: Audio) -> Audio:
        """A copy of this stretch, so that the rest can be freed."""
        first, stop = self.samples(audio.rate, len(audio.samples))
        return audio if self == WHOLE else Audio(audio.samples[first:stop].copy(), audio.rate)


WHOLE = Span()


def seconds(cell: str) -> float:
    """A time written `90.5`, `90,5`, `1:30.5`, `0:01:30.5` or with a unit, as in `500ms`."""
    if len(cell) > 40 or re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell.strip()):
        raise ValueError(
            f"'{cell[:40]}' is unclear as a time. Write seconds with a decimal point, as in 90.5"
        )
    text = cell.strip().replace(",", ".")
    if clock := re.fullmatch(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:\.\d*)?)", text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3])
    try:
        return Duration.parse(text + "s" if text[-1:] in "0123456789." else text).seconds
    except ValueError:
        raise ValueError(f"'{cell}' is not a time. Write seconds, as in 90.5, or 1:30.5") from None
