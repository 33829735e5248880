"""The engine's own types, formats, pipelines and executors, offered like any plugin's."""

from pathlib import Path

from voxgraph.formats.builtin import FORMATS
from voxgraph.hooks import hookimpl

VALUES = (
    "Audio Recording Conversation Clock Frames Scores Segments Tiers Transcript Table Confusion Measures "
    "Metrics Model Scorer FrameScorer Examples Duration Stage Axis Chart Figure Marks Passage Timeline"
)


@hookimpl
def voxgraph_types() -> dict[str, str]:
    graph = {name: f"voxgraph.pipeline.graph:{name}" for name in ("Input", "Step")}
    return {name: f"voxgraph:{name}" for name in VALUES.split()} | graph


@hookimpl
def voxgraph_formats() -> dict[str, str]:
    archive = "voxgraph.formats.archive:ARCHIVE"
    return {"Frames.npz": archive, **FORMATS, "object.npz": archive}


@hookimpl
def voxgraph_pipelines() -> dict[str, Path]:
    package = Path(__file__).parent
    # A wheel holds the pipelines inside the package, a checkout beside it.
    folder = package / "pipelines" if (package / "pipelines").is_dir() else package.parent / "pipelines"
    return {
        path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.yaml"))
    }


@hookimpl
def voxgraph_executors() -> dict[str, str]:
    return {
        "processes": "voxgraph.runtime.workers.processes:processes",
        "dask": "voxgraph.runtime.workers.cluster:cluster",
    }
