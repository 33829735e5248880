"""The base of an option's type that reads its own text."""

from abc import ABC, abstractmethod
from typing import Self


class Parsed(ABC):
    """An option that is written as text, and read when its pipeline is checked.

    A subclass is a frozen dataclass, which `voxgraph_types` lists. Its fields, and not the text, are what the
    cache follows and a model saves. Its `str` is what `run.json` records.

    >>> from voxgraph import Duration
    >>> issubclass(Duration, Parsed)
    True
    """

    @classmethod
    @abstractmethod
    def parse(cls, text: str) -> Self:
        """The value, or a `ValueError` that says what to write."""
