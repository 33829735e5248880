"""The commands and their options. Each imports what it needs as it runs, so `--help` loads no numpy."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from voxgraph import __version__
from voxgraph.cli import completion
from voxgraph.cli.terminal import say

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Pipeline = Annotated[
    str,
    Argument(
        metavar="PIPELINE",
        help="A YAML file, or a pipeline or node from `voxgraph list`.",
        autocompletion=completion.runnable,
    ),
]
Arguments = Annotated[
    list[str] | None,
    Argument(metavar="NAME=VALUE", help="An input, or STEP.OPTION.", autocompletion=completion.arguments),
]
Out = Annotated[Path, Option("-o", "--out", metavar="DIR", help="The output folder.")]
Jobs = Annotated[
    int | None, Option("-j", "--jobs", metavar="N", help="How many workers. By default, one for each core.")
]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
SkipFailed = Annotated[bool, Option("--skip-failed", help="Train or score on the items that work.")]
Force = Annotated[
    bool, Option("--force", help="Replace files that voxgraph did not write, or that were edited.")
]
Report = Annotated[bool, Option("--report", help="Also write report.html, with players and pictures.")]
Save = Annotated[
    list[str] | None,
    Option("--save", metavar="STEP", help="Also write this step's result.", autocompletion=completion.steps),
]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format",
        metavar="SUFFIX",
        help="Prefer a format, such as flac, ctm, txt or csv.",
        autocompletion=completion.formats,
    ),
]
Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="Load a plugin from a file.")
]
Executor = Annotated[
    str | None,
    Option("--executor", metavar="NAME[=ADDRESS]", help="Where items run, such as dask or dask=ADDRESS."),
]
Traceback = Annotated[bool, Option("--traceback", help="Show where in the code a step failed.")]


class Scaffold(StrEnum):
    pipeline = "pipeline"
    plugin = "plugin"


class CacheAction(StrEnum):
    info = "info"
    clear = "clear"


def print_version(wanted: bool) -> None:
    if wanted:
        say(f"voxgraph {__version__}")
        raise typer.Exit


@app.callback()
def voxgraph(
    version: Annotated[
        bool, Option("--version", callback=print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Speech pipelines: convert accents, align and score phones, measure and classify voices."""


@app.command()
def run(
    pipeline: Pipeline,
    arguments: Arguments = None,
    out: Out = Path("out"),
    jobs: Jobs = None,
    no_cache: NoCache = False,
    skip_failed: SkipFailed = False,
    force: Force = False,
    report: Report = False,
    save: Save = None,
    formats: Formats = None,
    plugins: Plugins = None,
    executor: Executor = None,
    traceback: Traceback = False,
) -> None:
    """Run a pipeline or a node on a file or a corpus."""
    from voxgraph.api import report_maker
    from voxgraph.cli.running import run_and_tell
    from voxgraph.runtime.result import Settings

    settings = Settings(
        out=out,
        jobs=jobs,
        cache=not no_cache,
        skip_failed=skip_failed,
        force=force,
        formats=tuple(formats or ()),
        save=tuple(save or ()),
        executor=executor,
        report=report_maker() if report else None,
    )
    with using(plugins):
        raise typer.Exit(run_and_tell(pipeline, arguments or [], settings, traceback))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def demo(context: typer.Context) -> None:
    """Give a bundled American recording the bundled British accent.

    It takes the options of `run`, such as --report and -o.
    """
    from voxgraph.cli.running import demo_command

    app([*demo_command(), *context.args], prog_name="voxgraph")


@app.command()
def check(
    pipeline: Pipeline, arguments: Arguments = None, save: Save = None, plugins: Plugins = None
) -> None:
    """Find a pipeline's mistakes, reading no audio."""
    from voxgraph.cli.running import check_and_tell

    with using(plugins):
        check_and_tell(pipeline, arguments or [], save or [])


@app.command("list")
def list_things(
    word: Annotated[str, Argument(metavar="WORD", help="Search all names and help for this.")] = "",
    everything: Annotated[bool, Option("--all", help="List every pipeline and node.")] = False,
    plugins: Plugins = None,
) -> None:
    """List the everyday pipelines and nodes, by job."""
    from voxgraph.cli.listing import everyday, matching

    with using(plugins):
        say(matching(word) if word or everything else everyday())


@app.command()
def show(
    thing: Annotated[
        str,
        Argument(
            metavar="THING",
            help="A node, a pipeline, a type, a saved model, `schema` or `nodes`.",
            autocompletion=completion.showable,
        ),
    ],
    mermaid: Annotated[bool, Option("--mermaid", help="Draw a pipeline's graph as Mermaid.")] = False,
    plugins: Plugins = None,
) -> None:
    """Describe a node, a pipeline, a type or a model."""
    from voxgraph.cli.describing import description

    with using(plugins):
        say(description(thing, mermaid))


@app.command()
def new(
    what: Annotated[Scaffold, Argument(help="NAME.yaml, or a package in the folder NAME.")],
    name: Annotated[Path, Argument(metavar="NAME")],
    like: Annotated[
        str | None,
        Option(
            "--from",
            metavar="PIPELINE",
            help="Start from a copy of this one.",
            autocompletion=completion.pipelines,
        ),
    ] = None,
) -> None:
    """Write a pipeline or a plugin to start from."""
    from voxgraph.cli.scaffold import write_pipeline, write_plugin

    say(write_plugin(name) if what is Scaffold.plugin else write_pipeline(name, like))


@app.command()
def cache(action: Annotated[CacheAction, Argument()] = CacheAction.info) -> None:
    """See or clear the cache."""
    from voxgraph.runtime.caching.store import Cache

    store = Cache.default()
    if action is CacheAction.clear:
        store.trim(0)
    sizes = [size for _, size, _ in store.entries()]
    say(f"{store.folder}: {len(sizes)} results, {sum(sizes) / 1e6:.1f} MB of {store.most_bytes / 1e6:.0f} MB")


def using(plugins: list[Path] | None) -> Any:
    from voxgraph.catalogue import using

    return using(plugins or ())
