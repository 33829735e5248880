"""Evaluating a pipeline: its steps in this process, and the items of each corpus on the workers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from voxgraph.pipeline.graph import Input, Pipeline
from voxgraph.pipeline.stage import bind
from voxgraph.runtime.caching.scratch import scratch_folder
from voxgraph.runtime.evaluator import Computed, step_of
from voxgraph.runtime.outputs import Slot, wanted
from voxgraph.runtime.result import Outcome, Remark, Result, Settings
from voxgraph.runtime.workers.pool import WorkerPool
from voxgraph.values.corpus import Corpus, Item, Pieces, passes_run_by
from voxgraph.values.deferred import Deferred, Evaluation, calls_in
from voxgraph.values.doubt import flag
from voxgraph.values.model import Model
from voxgraph.values.rates import unusual_rates

# The value of a step that failed, and of those that need it. The other steps still run.
FAILED = object()


@dataclass
class StepRunner:
    """Errors, flags and the status of each item go into `result` as they occur."""

    settings: Settings
    pool: WorkerPool
    result: Result
    name: str
    cleanup: ExitStack

    def values(self, pipeline: Pipeline, inputs: Mapping[Input, Any]) -> dict[Slot, Any]:
        """The value of each result that did not fail. A corpus is lazy: `outcomes` computes its items."""
        edges = wanted(pipeline, self.settings)
        calls = bind([*edges.values(), *pipeline.steps_for(edges.values())], inputs)
        tasks, order = calls[: len(edges)], calls[len(edges) :]
        needed = set(calls_in(task for slot, task in zip(edges, tasks) if slot.section != "drawn"))
        values = Evaluation(tasks, partial(self.step, needed), first=order).finish()
        plain = (value.value if isinstance(value, Computed) else value for value in values)
        return {name: value for name, value in zip(edges, plain) if value is not FAILED}

    def step(self, needed: set[Deferred], task: Deferred, arguments: list[Any]) -> Any:
        """A step that is not `needed`, but only drawn, does without the items that fail."""
        if any(argument is FAILED for argument in arguments):
            return FAILED
        try:
            computed = self.without_failed_items(Deferred(task.function, tuple(arguments)), task in needed)
        except Exception as error:
            self.result.fail(error)
            return FAILED
        self.result.flag(computed.reasons)
        # A result is known by how it was made, which saves hashing it. A model's key must cover its own code.
        by_content = computed.key is None or isinstance(computed.value, Model | Corpus)
        return computed.value if by_content else Computed(computed.value, computed.key)

    def without_failed_items(self, task: Deferred, needed: bool) -> Computed:
        """Make a call, and make it again if its first pass lost items.

        Otherwise a node might pair the values that are left with the labels of all the items.
        """
        items = [item for value in task.arguments if isinstance(value, Corpus) for item in value.items]
        passes = StepPasses(self, step_of(task), needed, {item.identity for item in items})
        evaluator = replace(self.pool.evaluator, scratch=None, remarks=self.result.remarks)
        reached = dict(self.result.reached)
        try:
            with passes_run_by(passes):
                computed = evaluator.stored(task) or evaluator.made(task, list(task.arguments))
        except Exception:
            if not passes.lost:  # Otherwise this is the pass stopping the node, which may have reworded it.
                raise
        if passes.lost:
            self.result.reached = reached  # The next call may leave out items that this one looked at.
            rest = Deferred(task.function, tuple(map(passes.kept, task.arguments)))
            return self.without_failed_items(rest, needed)
        if not isinstance(computed.value, Corpus):
            self.result.reach(item.id for item in items)  # Even if the result came from the cache.
        return computed

    def expect_more_passes(self) -> None:
        """From here on, costly results are kept until `cleanup`. A cluster could not see their folder."""
        if not self.pool.evaluator.scratch and not self.pool.address:
            with suppress(OSError):
                self.pool.evaluator.scratch = self.cleanup.enter_context(scratch_folder())

    def outcomes(self, items: Sequence[Item], step: str = "") -> Iterator[Item]:
        """One pass. Each item, or each of its pieces, comes back holding its `Outcome`."""
        self.settings.progress(step or self.name, 0, len(items))
        outcomes = self.pool.outcomes([item.value for item in items])
        rates: dict[str, int] = {}
        for done, (item, outcome) in enumerate(zip(items, outcomes), 1):
            self.settings.progress(step or self.name, done, len(items))
            if outcome.rate:
                rates[item.id] = outcome.rate
            if done == len(items):  # Here, because a node that zips ids with values never asks for more.
                self.result.remarks += (Remark(id, "flagged", reason) for id, reason in unusual_rates(rates))
            yield from self.recorded(item.holding(outcome))

    def look_again(self, items: Sequence[Item]) -> Iterator[Item]:
        """A pass for the report, in this process and through the cache. It changes no item's status."""
        aside = replace(self, result=Result())
        for item in items:
            for piece in aside.recorded(item.holding(self.pool.evaluator.attempt(item.value))):
                if piece.value.error:
                    flag(f"the report leaves out '{piece.id}': {piece.value.error}")
                else:
                    yield piece.holding(piece.value.value)

    def recorded(self, item: Item) -> Iterator[Item]:
        outcome: Outcome = item.value
        self.result.note(item.id, outcome)
        if isinstance(outcome.value, Pieces):
            for piece in outcome.value.items:
                yield from self.recorded(piece)
        else:
            yield item


@dataclass
class StepPasses:
    """Runs the passes that one step makes over its corpora.

    Args:
        needed: Whether more than the report needs the step, so that failed items may stop it.
        given: The identities of the step's items, until its first pass begins.
        lost: Those of them that failed in that pass, if the run goes on without them.
    """

    runner: StepRunner
    step: str
    needed: bool
    given: set[object]
    lost: set[object] = field(default_factory=set)

    def __call__(self, items: Sequence[Item]) -> Iterator[Item]:
        """The node learns of failures at the end of the pass, so that every reason is known."""
        self.runner.expect_more_passes()
        given, self.given = self.given, set()
        failed, total = [], 0
        for item in self.runner.outcomes(items, self.step):
            total += 1
            if item.value.error:
                failed.append(item.identity)
            else:
                yield item.holding(item.value.value)
        count = f"{len(failed)} of {total} items failed"
        if failed and self.needed and len(failed) == total:
            raise ValueError(count)
        if failed and self.needed and not self.runner.settings.skip_failed:
            raise ValueError(f"{count}. Fix them, or go on with the rest by --skip-failed")
        if lost := given.intersection(failed):
            self.lost = lost
            raise ValueError(count)

    def kept(self, value: Any) -> Any:
        if not isinstance(value, Corpus):
            return value
        return replace(value, items=tuple(item for item in value.items if item.identity not in self.lost))
