"""One run of a pipeline: check it, open its inputs, evaluate it, and write what it gives."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from voxgraph.pipeline.check import check
from voxgraph.pipeline.graph import Input, Pipeline
from voxgraph.pipeline.problems import Problems
from voxgraph.runtime.caching.sources import package_digest
from voxgraph.runtime.caching.store import Cache
from voxgraph.runtime.inputs import open_inputs
from voxgraph.runtime.outputs import Request, check_outputs, has_many, item_tasks
from voxgraph.runtime.record import provenance
from voxgraph.runtime.result import Result, Settings
from voxgraph.runtime.steps import StepRunner
from voxgraph.runtime.workers.pool import WorkerPool
from voxgraph.runtime.workers.threads import single_blas_thread
from voxgraph.runtime.writing import Writer
from voxgraph.values.cores import using_cores
from voxgraph.values.corpus import Corpus, passes_run_by


def run(name: str | Path, arguments: Mapping[str, Any], settings: Settings) -> Result:
    """A wrong command or pipeline raises `PipelineError`. Any later failure ends up in the result."""
    pipeline = check(name, arguments, save=settings.save)
    inputs, pool = prepare(pipeline, settings)
    ids = [id for opened in inputs.values() if isinstance(opened, Corpus) for id in opened.ids]
    result = Result(folder=settings.out, reached=dict.fromkeys(ids, False))
    writer = Writer(pipeline, inputs, settings, result)
    with result.trying(), writer.opened(), using_cores(pool.jobs), ExitStack() as cleanup:
        steps = StepRunner(settings, pool, result, pipeline.name, cleanup)
        with result.trying(), single_blas_thread(), closing(pool):
            values = steps.values(pipeline, inputs)
            writer.write_values(values)
            if settings.report and any(map(has_many, values.values())):
                steps.expect_more_passes()
            # Each item is written as soon as it is evaluated, so memory does not grow with the corpus.
            for tasks in item_tasks(values, Request.of(pipeline, inputs, settings)):
                for item in steps.outcomes(tasks):
                    writer.write_item(item)
            writer.finish_items()
        with passes_run_by(steps.look_again), single_blas_thread():
            writer.write_record(provenance(pipeline, inputs, pool.evaluator))
    return result


def prepare(pipeline: Pipeline, settings: Settings) -> tuple[dict[Input, Any], WorkerPool]:
    """Find the inputs' files, and check the settings. Nothing is read, started or written yet."""
    package_digest.cache_clear()
    problems, cache = Problems(), None
    with problems.at("cache"):
        cache = Cache.default() if settings.cache else None
    with problems.at("--executor"):
        pool = WorkerPool(settings.jobs, settings.executor, cache)
    if settings.jobs is not None and not 1 <= settings.jobs <= 1024:
        problems.add("-j", f"the number of workers is from 1 to 1024, not {settings.jobs}")
    inputs = open_inputs(pipeline, settings, problems)
    if settings.out:
        check_outputs(pipeline, settings.formats, problems)
    problems.raise_any()
    return inputs, pool
