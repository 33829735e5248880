"""Dask as an executor: a local cluster, or the scheduler at an address."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Any

from voxgraph.runtime.workers.starting import script_hidden

CONNECT_SECONDS = 10


@contextmanager
def cluster(workers: int, address: str | None) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError as error:
        raise ValueError(
            "the executor 'dask' needs the dask extra: pip install \"dask[distributed]\""
        ) from error
    dask: Any = distributed
    with ExitStack() as stack:
        scheduler = address
        if not address:
            with script_hidden():
                local = dask.LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                    silence_logs=logging.ERROR,
                )
            scheduler = stack.enter_context(local)
        try:
            client = stack.enter_context(
                dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
            )
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except OSError as error:
            raise ValueError(f"no Dask scheduler with a worker answers at {address} ({error})") from error
        executor = client.get_executor(pure=False)
        executor.workers = sum(client.nthreads().values())
        yield executor
