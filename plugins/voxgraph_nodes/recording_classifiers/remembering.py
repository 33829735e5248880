"""Measuring each recording once for all the folds of an evaluation, as far as memory allows."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from voxgraph import Corpus

T = TypeVar("T")
MOST_BYTES = 250_000_000


@dataclass
class Memory:
    """A key is a function and its argument's `id`. The argument is kept with the result, so the id is too."""

    results: dict[tuple[Any, int], tuple[Any, Any]] = field(default_factory=dict)
    size: int = 0


_memory: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    token = _memory.set(_memory.get() or Memory())
    try:
        yield
    finally:
        _memory.reset(token)


def map_once(corpus: Corpus[Any], function: Callable[[Any], T]) -> Corpus[T]:
    """`corpus.map(function)`. Inside `remembering`, the results of earlier calls are used again."""
    memory, lazy = _memory.get(), corpus.map(function)
    if memory is None:
        return lazy
    keys, given = [(function, id(item.value)) for item in corpus.items], dict(zip(corpus.ids, corpus.items))
    new = [row for row, key in enumerate(keys) if key not in memory.results]
    for item in lazy.take(new if memory.size < MOST_BYTES else ()).entries():
        memory.results[function, id(given[item.id].value)] = given[item.id].value, item.value
        memory.size += len(pickle.dumps(item.value))
        if memory.size >= MOST_BYTES:
            break
    return lazy.holding(memory.results.get(key, (None, item.value))[1] for key, item in zip(keys, lazy.items))
