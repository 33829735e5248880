"""What learners return. A plugin subclasses these and lists the class in its `voxgraph_types` hook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from voxgraph.values.audio import Audio
from voxgraph.values.frames import Scores


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """Something learnt. Fields may hold arrays, plain data, other values and stages.

    Args:
        labels: The classes that it tells apart.
        trained_on: `Audio.digest` of each training recording. Models get shared, so no names or paths.

    >>> Model(labels=("cold", "well")).card()["labels"]
    'cold well'
    """

    labels: tuple[str, ...] = ()
    trained_on: tuple[str, ...] = ()

    def card(self) -> dict[str, str]:
        """What `voxgraph show` prints. Subclasses add their own facts."""
        return {
            "kind": type(self).__name__,
            "labels": " ".join(self.labels),
            "trained on": f"{len(self.trained_on)} recordings",
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Scorer(Model, ABC):
    """A model that scores every frame of a recording, through a front end of its own.

    >>> import numpy as np
    >>> from voxgraph import Clock
    >>> class Deaf(Scorer):
    ...     def score(self, audio):
    ...         clock = Clock(audio.rate, hop=160, width=160, duration=audio.duration)
    ...         return Scores(np.full((len(audio.samples) // 160, 2), 0.5), clock, self.labels)
    >>> Deaf(labels=("s", "iy")).score(Audio(np.zeros(1600), 16000)).data.shape
    (10, 2)
    """

    @abstractmethod
    def score(self, audio: Audio) -> Scores:
        """A column for each of `labels`. Audio may come at any rate."""
