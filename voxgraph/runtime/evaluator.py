"""Making a deferred call: from the cache where it can be, and with its time and its doubts recorded."""

import traceback
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from time import perf_counter
from types import FunctionType
from typing import Any

from voxgraph.pipeline.calls import Call, explain
from voxgraph.runtime.allocator import release_free_memory
from voxgraph.runtime.caching.keys import Keyed, Keys
from voxgraph.runtime.caching.scratch import Scratch
from voxgraph.runtime.caching.sources import Uncacheable
from voxgraph.runtime.caching.store import Cache
from voxgraph.runtime.result import Outcome, Remark
from voxgraph.values.corpus import Corpus, Item, Pieces, one_by_one, passes_run_by
from voxgraph.values.deferred import Deferred, Evaluation
from voxgraph.values.doubt import doubts
from voxgraph.values.rates import noted_rates

TOGETHER = 16  # How many items take turns.
QUICK_SECONDS = 0.005
SLOW_SECONDS = 0.2  # A call that takes longer has probably worked on large arrays.
# By step and measure: the `nanoseconds` spent, the `calls` made, and the results that were `cached`.
Tally = Counter[tuple[str, str]]


@dataclass(slots=True)
class Computed(Keyed):
    """A value with its doubts, its noted sample rate, and the seconds that it would take to make again."""

    reasons: tuple[str, ...] = ()
    rate: int | None = None
    seconds: float = 0.0

    def inherit(self, argument: "Computed") -> None:
        """Take on what is known of an argument, whose time is charged to its first reader alone."""
        if argument.reasons:
            self.reasons = tuple(dict.fromkeys(argument.reasons + self.reasons))
        if argument.rate:
            self.rate = min(argument.rate, self.rate or argument.rate)
        self.seconds, argument.seconds = self.seconds + argument.seconds, 0.0


@dataclass
class Evaluator:
    """`remarks` is the run's growing list of flagged and failed items, which a step's passes add to."""

    keys: Keys
    cache: Cache | None
    scratch: Scratch | None = None
    tally: Tally = field(default_factory=Counter)
    remarks: list[Remark] = field(default_factory=list)

    def attempt(self, task: Any) -> Outcome:
        """Evaluate one item. Its failure is an outcome, and costs no other item."""
        return self.attempts([task])[0]

    def attempts(self, tasks: Sequence[Any]) -> list[Outcome]:
        """Short items take turns, a call each, so that each node's code is still in the processor's cache."""
        outcomes: dict[int, Outcome] = {}
        with passes_run_by(partial(one_by_one, make=self.verified_call)):
            for first in range(0, len(tasks), TOGETHER):
                queue = deque(enumerate(map(self.turns, tasks[first : first + TOGETHER]), first))
                while queue:
                    place, turns = queue.popleft()
                    if outcome := next(turns):
                        outcomes[place] = outcome
                    else:
                        queue.append((place, turns))
        return [outcomes[place] for place in range(len(tasks))]

    def turns(self, task: Any) -> Iterator[Outcome | None]:
        """None after each quick call, and then the outcome. A slow item is large, so it goes on alone."""
        evaluation = Evaluation([task], self.made, self.stored)
        try:
            start = perf_counter()
            while evaluation.advance() and perf_counter() - start < QUICK_SECONDS:
                yield None
                start = perf_counter()
            computed = as_computed(evaluation.finish()[0])
        except Exception as error:
            # An early doubt often explains a later failure.
            reasons = dict.fromkeys(reason for made in evaluation.results.values() for reason in made.reasons)
            yield Outcome(None, tuple(reasons), None, explain(error), traceback.format_exc())
        else:
            yield self.with_pieces(computed)

    def with_pieces(self, computed: Computed) -> Outcome:
        if not isinstance(computed.value, Pieces):
            return Outcome(computed.value, computed.reasons, computed.rate)
        pieces = computed.value.items
        outcomes = self.attempts([piece.value for piece in pieces])
        rate = min(filter(None, [computed.rate, *(outcome.rate for outcome in outcomes)]), default=None)
        return Outcome(Pieces(list(map(Item.holding, pieces, outcomes))), computed.reasons, rate)

    @property
    def stores(self) -> list[Cache | Scratch]:
        return [store for store in (self.cache, self.scratch) if store]

    def stored(self, task: Deferred) -> Computed | None:
        if key := self.key(task):
            for store in self.stores:
                if found := store.get(key):
                    self.tally[step_of(task), "cached"] += 1
                    computed, remarks = found
                    self.remarks += remarks
                    return replace(as_computed(computed), seconds=0.0)
        return None

    def made(self, task: Deferred, arguments: list[Any]) -> Computed:
        """The result is kept by the first store that thinks it worth keeping."""
        key, known = self.key(task), len(self.remarks)
        computed = self.measured_call(task, list(map(as_computed, arguments)), key)
        if key:
            remarks = list(dict.fromkeys(self.remarks[known:]))
            if any(remark.status == "failed" for remark in remarks):
                computed.key = None  # It was learnt from only some items, and the rest may work later.
            elif any(store.put(key, (computed, remarks), computed.seconds) for store in self.stores):
                computed.seconds = 0.0
        return computed

    def measured_call(self, task: Deferred, arguments: list[Computed], key: str | None) -> Computed:
        values = [argument.value for argument in arguments]
        options = task.function.options.values() if isinstance(task.function, Call) else ()
        start = perf_counter()
        with doubts() as reasons, noted_rates() as rates:
            # Making a key finds the files of options at any depth, such as inside a stage.
            value = self.verified_call(task, values, self.keys.option_files if key else options)
        seconds, rate = perf_counter() - start, min(rates) if rates else None
        if seconds > SLOW_SECONDS:
            release_free_memory()
        computed = Computed(value, key, tuple(dict.fromkeys(reasons)), rate, seconds)
        for argument in reversed(arguments):
            computed.inherit(argument)
        if not (isinstance(value, Corpus) and lifts(task)):
            step = step_of(task)
            self.tally[step, "nanoseconds"] += round(seconds * 1e9)
            self.tally[step, "calls"] += 1
        return computed

    def verified_call(self, task: Deferred, values: list[Any], options: Iterable[Any] = ()) -> Any:
        """It fails if a file among the values or options is not the one that the run first saw."""
        before = self.keys.files.stamps([path for path in (*values, *options) if isinstance(path, Path)])
        value = task.function(*values)
        self.keys.files.confirm(before)
        return value

    def key(self, task: Deferred) -> str | None:
        if not (self.cache or self.scratch):
            return None
        function = task.function
        # Caching the engine's own reading and encoding would only copy files, and a corpus is lazy.
        is_plumbing = isinstance(function, FunctionType) and function.__module__.startswith("voxgraph.")
        if is_plumbing or (isinstance(function, Call) and (function.returns_corpus or lifts(task))):
            return None
        try:
            return self.keys(task)
        except (Uncacheable, ValueError, OSError):  # A missing or unknown file is reported by its reader.
            return None


def step_of(task: Deferred) -> str:
    return task.function.step if isinstance(task.function, Call) else ""


def lifts(task: Deferred) -> bool:
    return isinstance(task.function, Call) and bool(task.function.lifted_over(task.arguments))


def as_computed(value: Any) -> Computed:
    return value if isinstance(value, Computed) else Computed(value)
