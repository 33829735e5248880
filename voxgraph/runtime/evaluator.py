"""Making a deferred call: from the cache where it can be, and with its time and its doubts recorded."""

import traceback
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import perf_counter
from types import FunctionType
from typing import Any

from voxgraph.pipeline.calls import Call, explain
from voxgraph.runtime.caching.digests import digest_of
from voxgraph.runtime.caching.keys import Keyed, Keys
from voxgraph.runtime.caching.sources import Uncacheable, source_digest
from voxgraph.runtime.caching.store import Cache
from voxgraph.runtime.result import Outcome, Remark
from voxgraph.values.corpus import Pieces, one_by_one, passes_run_by
from voxgraph.values.deferred import Deferred, Fetch, evaluate
from voxgraph.values.doubt import doubts

# By step and measure: the `nanoseconds` spent, the `calls` made, and the results that were `cached`.
Tally = Counter[tuple[str, str]]


@dataclass(slots=True)
class Computed(Keyed):
    """A value with the doubts on it, and the seconds that it would take to make again."""

    reasons: list[str] = field(default_factory=list)
    seconds: float = 0.0


@dataclass
class Evaluator:
    """`remarks` is the run's growing list of flagged and failed items, which a step's passes add to."""

    cache: Cache | None
    keys: Keys
    tally: Tally = field(default_factory=Counter)
    remarks: list[Remark] = field(default_factory=list)

    def attempt(self, task: Any) -> Outcome:
        """Evaluate one item. Its failure is an outcome, and costs no other item."""
        start = perf_counter()
        try:
            with passes_run_by(partial(one_by_one, make=self.plain)):
                computed = as_computed(evaluate([task], self.make)[0])
        except Exception as error:
            return Outcome(error=explain(error), trace=traceback.format_exc(), seconds=perf_counter() - start)
        value = computed.value
        if isinstance(value, Pieces):
            value = Pieces([piece.holding(self.attempt(piece.value)) for piece in value.items])
        return Outcome(value, tuple(computed.reasons), seconds=perf_counter() - start)

    def make(self, task: Deferred, fetch: Fetch) -> Computed:
        """The cache is asked before the arguments are fetched, so a late hit skips all that came before."""
        step = task.function.step if isinstance(task.function, Call) else ""
        key = self.key(task)
        if key and self.cache and (found := self.cache.get(key)):
            self.tally[step, "cached"] += 1
            value, reasons, remarks = found
            self.remarks += remarks
            return Computed(value, key, reasons)
        arguments = [as_computed(fetch(argument)) for argument in task.arguments]
        start, known = perf_counter(), len(self.remarks)
        with doubts() as own_reasons, self.keys.files.unchanged(self.keys.option_files if key else ()):
            value = self.plain(Deferred(task.function, tuple(arguments)), lambda argument: argument.value)
        seconds = perf_counter() - start
        if not lifts(task):
            self.tally.update({(step, "nanoseconds"): round(seconds * 1e9), (step, "calls"): 1})
        reasons = list(
            dict.fromkeys([*(why for argument in arguments for why in argument.reasons), *own_reasons])
        )
        for argument in arguments:
            seconds, argument.seconds = seconds + argument.seconds, 0.0  # Charged to its first reader alone.
        remarks = list(dict.fromkeys(self.remarks[known:]))
        if any(remark.status == "failed" for remark in remarks):
            key = None  # What was learnt from only some items is not kept: the others may work next time.
        kept = key and self.cache and self.cache.put(key, (value, reasons, remarks), seconds)
        return Computed(value, key, reasons, 0.0 if kept else seconds)

    def plain(self, task: Deferred, fetch: Fetch) -> Any:
        """The call alone, with no cache. It fails if a file is not the one that the run first saw."""
        values = [fetch(argument) for argument in task.arguments]
        with self.keys.files.unchanged([value for value in values if isinstance(value, Path)]):
            return task.function(*values)

    def key(self, task: Deferred) -> str | None:
        function = task.function
        # Caching the engine's own reading and encoding would only copy files, and a corpus is lazy.
        is_plumbing = isinstance(function, FunctionType) and function.__module__.startswith("voxgraph.")
        gives_corpus = isinstance(function, Call) and (function.returns_corpus or lifts(task))
        if self.cache is None or is_plumbing or gives_corpus:
            return None
        try:
            return digest_of(source_digest("voxgraph"), source_digest("numpy"), self.keys(task))
        except (Uncacheable, ValueError, OSError):  # A missing or unknown file is reported by its reader.
            return None


def lifts(task: Deferred) -> bool:
    return isinstance(task.function, Call) and bool(task.function.lifted_over(task.arguments))


def as_computed(value: Any) -> Computed:
    return value if isinstance(value, Computed) else Computed(value)
