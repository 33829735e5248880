"""The part of an acoustic model that scores features against states. A plugin may add its own kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from voxgraph import Array, Corpus


@dataclass(frozen=True, eq=False)
class LabelledFrames:
    """A recording's features, and the state of each frame, or -1 for a frame to leave out.

    >>> import numpy as np
    >>> speech = LabelledFrames(np.zeros((4, 39)), np.array([0, 1, 2, -1]))
    >>> speech.data[speech.states >= 0].shape
    (3, 39)
    """

    data: Array
    states: Array


class Emissions(ABC):
    """Scores each frame for every state of an `AcousticModel`. A subclass is a frozen dataclass.

    >>> import numpy as np
    >>> @dataclass(frozen=True, eq=False)
    ... class NearestMean(Emissions):
    ...     means: Array
    ...     def scores(self, data: Array) -> Array:
    ...         return -((data[:, None] - self.means) ** 2).sum(axis=2) / 2
    >>> NearestMean(np.array([[0.0], [4.0]])).scores(np.array([[1.0]]))
    array([[-0.5, -4.5]])
    """

    # How many times a frame's evidence counts when it is judged alone, and not along a path.
    lone_frame_weight: ClassVar[float] = 1.0
    # How much of a state's log prior has to be added to its evidence to give its log posterior.
    prior_weight: ClassVar[float] = 1.0
    # How much `recognise` goes by which phone follows which.
    pairs_weight: ClassVar[float] = 1.0

    @abstractmethod
    def scores(self, data: Array) -> Array:
        """From frames by features to frames by states of log-likelihoods, up to a constant for each frame."""

    def evidence(self, data: Array) -> Array:
        """The scores, weighted so that they can be summed along a path."""
        return self.scores(data)

    def check(self, states: int) -> None:  # noqa: B027
        """Raise a `ValueError` if it cannot score a model of so many states."""

    def description(self) -> str:
        """For the model's card."""
        return type(self).__name__

    def adapted(self, speech: Corpus[LabelledFrames], strength: float) -> Self:
        """Moved towards some speech. A `strength` of 1 suits a few minutes of one speaker."""
        raise ValueError(f"a model that is scored by {self.description()} cannot be adapted. Train it again")
