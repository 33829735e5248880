"""The two kinds of model that recipes are built from. A plugin's learner returns a subclass of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from inspect import isfunction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from voxgraph import Array, Corpus, Model


class Weights(NamedTuple):
    """`data` has a row for each of the features in `names`, and a column for each label."""

    names: tuple[str, ...]
    data: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Transform(Model, ABC):
    """A learnt step on the way to a classifier, such as scaling.

    A node that learns one from a corpus can stand among the `steps` of a `chain`.
    """

    @abstractmethod
    def apply(self, corpus: Corpus[Any]) -> Corpus[Any]:
        """Transform every item. An item's result must depend on that item alone."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier(Model, ABC):
    """A model that gives a whole recording one of its `labels`.

    A model of a number has a single label, which names the number, and its score is the number itself.

    >>> class Longer(Classifier):
    ...     def scores(self, corpus):
    ...         return corpus.holding(np.array([1, audio.duration]) for audio in corpus)
    >>> from voxgraph.testing import tone
    >>> [scores.tolist() for scores in Longer(labels=("short", "long")).scores(Corpus.of([tone(seconds=2)]))]
    [[1.0, 2.0]]
    """

    lowest_rate: int = 0  # of the training recordings, if it is known

    @abstractmethod
    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        """A finite score for each of `labels`, higher when likelier, that depends on that item alone."""

    def scores_and_unlikeness(self, corpus: Corpus[Any]) -> Corpus[tuple[Array, float]]:
        """With each item's scores, a number that is over 1 if it is unlike those that were learnt from."""
        scored = self.scores(corpus).load()
        return scored.holding((scores, 0.0) for scores in scored)

    def weights(self) -> Weights:
        """How far the scores move with one standard deviation of each feature, if that is known."""
        return Weights((), np.empty((0, len(self.labels))))


Learner: TypeAlias = Callable[[Corpus[Any]], Classifier]


def summed_weights(models: Sequence[Classifier], factors: Array) -> Weights:
    """Each model's weights are first multiplied by its factor, which is a number or a matrix."""
    parts = [model.weights() for model in models]
    names = tuple(dict.fromkeys(name for part in parts for name in part.names))
    rows, total = dict(zip(names, range(len(names)))), np.zeros((len(names), len(models[0].labels)))
    for part, factor in zip(parts, factors):
        total[[rows[name] for name in part.names]] += np.dot(part.data, factor)
    return Weights(names, total)


def models_within(value: Any) -> Iterator[Model]:
    """Every model that a value holds, at any depth: in fields, in lists, or bound into a stage."""
    return (part for part in _contents(value, {}) if isinstance(part, Model))


def check_front_end(features: Any) -> None:
    """Refuse a stage that fetches a model as it runs, which could be neither saved nor checked for leaks."""
    for node in filter(isfunction, _contents(features, {})):
        if isinstance(made := node.__annotations__.get("return"), type) and issubclass(made, Model):
            raise ValueError(
                f"the features use a model from `{node.__name__}` that would not be saved with the result. "
                "Make it in a step of its own and pass it in, as condition-psp does with `states`"
            )


def _contents(value: Any, seen: dict[int, Any]) -> Iterator[Any]:
    """A value and all that it holds. Each part comes once, although several steps of a stage may share it."""
    seen[id(value)] = value
    yield value
    parts: Any = ()
    if isinstance(value, partial):
        parts = (value.func, value.args, value.keywords)
    elif is_dataclass(value) and not isinstance(value, type | Corpus):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Mapping | list | tuple):
        parts = value.values() if isinstance(value, Mapping) else value
    for part in parts:
        if not isinstance(part, str) and id(part) not in seen:
            yield from _contents(part, seen)
