"""A length of time that is always written with its unit."""

import re
from dataclasses import dataclass

from voxgraph.values.parsed import Parsed

PER_SECOND = {"ms": 1000.0, "s": 1.0, "min": 1 / 60}


@dataclass(frozen=True, order=True)
class Duration(Parsed):
    """A length of time, written `10ms`, `1.5s` or `2min`.

    >>> Duration.parse("25ms").samples(rate=16000)
    400
    """

    seconds: float

    @classmethod
    def parse(cls, text: str) -> "Duration":
        found = re.fullmatch(r"\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)\s*(ms|s|min)\s*", text.lower())
        if not found:
            raise ValueError(f"'{text}' is not a duration. Give a number and its unit: 10ms, 1.5s or 2min")
        return cls(float(found[1]) / PER_SECOND[found[2]])

    def samples(self, rate: int) -> int:
        """The nearest whole number of samples."""
        return round(self.seconds * rate)

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.12g}ms" if self.seconds < 1 else f"{self.seconds:.12g}s"


def ms(milliseconds: float) -> Duration:
    """A duration for a signature's default: `hop: Duration = ms(10)`.

    >>> ms(10).seconds
    0.01
    """
    return Duration(milliseconds / 1000)
