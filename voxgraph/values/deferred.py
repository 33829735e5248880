"""Work that is described now and done later, perhaps by another process or by the cache.

Every graph is run by an `Evaluation`: a whole pipeline, one item of a corpus, and a stage inside a model.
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

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times as quick as a dataclass's own way, and a worker is sent thousands."""
        return Deferred, (self.function, self.arguments)


# Makes one call, given the results of its arguments.
Make = Callable[[Deferred, list[Any]], Any]


def call(task: Deferred, values: list[Any]) -> Any:
    return task.function(*values)


class Evaluation:
    """Makes the calls that some tasks need, each once, and frees a result after its last reader.

    Args:
        stored: Gives a call's result if it is known, or None. The calls before a known one are not made.
        first: Some of those calls, to be made in this order. The rest are made when they are needed.
    """

    def __init__(
        self,
        tasks: Sequence[Any],
        make: Make,
        stored: Callable[[Deferred], Any] = lambda task: None,
        first: Sequence[Deferred] = (),
    ) -> None:
        self.tasks, self.make, self.stored = tasks, make, stored
        read = [*tasks, *(argument for task in calls_in(tasks) for argument in task.arguments)]
        self.readers = Counter(task for task in read if isinstance(task, Deferred))
        self.results: dict[Deferred, Any] = {}
        # Each call, with whether its arguments are made.
        self.waiting = [(task, False) for task in reversed([*first, *tasks])]

    def advance(self) -> bool:
        """Make the next call, if there is one."""
        while self.waiting:
            task, is_ready = self.waiting.pop()
            if is_ready:
                self.results[task] = self.make(task, self.values_of(task.arguments))
                self.release(task.arguments)
                return True
            if isinstance(task, Deferred) and task not in self.results and self.readers[task]:
                if (known := self.stored(task)) is not None:
                    self.results[task] = known
                else:
                    self.waiting += [(task, True), *[(argument, False) for argument in task.arguments[::-1]]]
        return False

    def finish(self) -> list[Any]:
        while self.advance():
            pass
        return self.values_of(self.tasks)

    def values_of(self, tasks: Sequence[Any]) -> list[Any]:
        return [self.results[task] if isinstance(task, Deferred) else task for task in tasks]

    def release(self, arguments: Sequence[Any]) -> None:
        for argument in arguments:
            if isinstance(argument, Deferred):
                self.readers[argument] -= 1
                if not self.readers[argument]:
                    del self.results[argument]


def evaluate(tasks: Sequence[Any], make: Make = call) -> list[Any]:
    """The result of each task. Anything but a deferred call is its own result.

    >>> three = Deferred(len, ("abc",))
    >>> evaluate([Deferred(pow, (three, three)), three, "plain"])
    [27, 3, 'plain']
    """
    return Evaluation(tasks, make).finish()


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
