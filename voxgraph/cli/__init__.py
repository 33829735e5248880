"""The `voxgraph` command."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from voxgraph.cli.terminal import say
from voxgraph.runtime.allocator import tune_allocator
from voxgraph.runtime.workers.threads import limit_before_loading

RUNNING = ("run", "check", "demo")  # The commands that take NAME=VALUE.


def main(words: Sequence[str]) -> int:
    """The exit status: 0 for done, 1 if the run or an item failed, 2 if the command or pipeline is wrong."""
    from voxgraph.cli.commands import app

    if len(words) > 1 and "=" in words[1] and not words[0].startswith("-") and words[0] not in RUNNING:
        say(f"A pipeline is started by `run`, as in: voxgraph run {words[0]} ...", error=True)
        return 2
    try:
        app(words or ["--help"], prog_name="voxgraph")
    except SystemExit as ended:
        if ended.code == 130:
            say("Stopped. Run the same command again to finish the rest.", error=True)
        return int(ended.code or 0)
    except (ValueError, OSError) as error:
        if "--traceback" in words:
            raise
        from voxgraph.pipeline.calls import explain

        say(explain(error) if isinstance(error, OSError) else str(error), error=True)
        return 2
    return 0


def script() -> None:
    statuses: list[int] = []
    atexit.register(leave, statuses)  # First, so that it runs after the handlers of libraries and plugins.
    limit_before_loading()
    # Imports make over 100,000 objects and no garbage, and searching them is a tenth of a short run.
    gc.set_threshold(300_000)
    tune_allocator()
    statuses.append(main(sys.argv[1:]))
    sys.exit(statuses[0])


def leave(statuses: list[int]) -> None:
    """End the process without taking its modules apart, which is a twentieth of a short run."""
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
