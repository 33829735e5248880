"""Work that is described now and done later, perhaps by another process or by the cache.

Every graph is run by `evaluate`: a whole pipeline, one item of a corpus, and a stage inside a model.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Deferred:
    """A call not yet made. An argument may be another such call.

    A `Path` among the arguments stands for that file's content: the cache is keyed on its bytes.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


# Gives the result of a deferred call. Any other value is its own result.
Fetch = Callable[[Any], Any]
# Makes one call, fetching those of its arguments that it needs.
Make = Callable[[Deferred, Fetch], Any]


def call(task: Deferred, fetch: Fetch) -> Any:
    return task.function(*[fetch(argument) for argument in task.arguments])


def evaluate(tasks: Sequence[Any], make: Make = call) -> list[Any]:
    """The result of each task. A call is made at most once, and its result is freed after its last reader.

    >>> three = Deferred(len, ("abc",))
    >>> evaluate([Deferred(pow, (three, three)), three, "plain"])
    [27, 3, 'plain']
    """
    read = [*tasks, *(argument for task in calls_in(tasks) for argument in task.arguments)]
    readers = Counter(task for task in read if isinstance(task, Deferred))
    results: dict[Deferred, Any] = {}

    def fetch(task: Any) -> Any:
        if not isinstance(task, Deferred):
            return task
        if task not in results:
            results[task] = make(task, fetch)
        readers[task] -= 1
        return results[task] if readers[task] else results.pop(task)

    try:
        return [fetch(task) for task in tasks]
    finally:
        # `fetch` refers to itself, so what it holds would otherwise wait for the garbage collector.
        results.clear()
        readers.clear()


def force(task: Any) -> Any:
    """The result of a single task."""
    return evaluate([task])[0]


def calls_in(tasks: Iterable[Any]) -> list[Deferred]:
    """These calls and all those before them, each once."""
    found = list(dict.fromkeys(task for task in tasks if isinstance(task, Deferred)))
    seen = set(found)
    for task in found:
        for argument in task.arguments:
            if isinstance(argument, Deferred) and argument not in seen:
                seen.add(argument)
                found.append(argument)
    return found


def files_in(tasks: Iterable[Any]) -> list[Path]:
    """The files that these calls read, each once."""
    paths = (path for task in calls_in(tasks) for path in task.arguments if isinstance(path, Path))
    return list(dict.fromkeys(paths))


def refuse(reason: str) -> NoReturn:
    """Deferred, this fails one item and lets the others run."""
    raise ValueError(reason)


def bundle(*values: Any) -> tuple[Any, ...]:
    """Deferred, this makes one task of several."""
    return values
