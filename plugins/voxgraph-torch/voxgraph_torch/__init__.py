"""A network on the waveform, as a voxgraph learner. PyTorch is imported only to train or to open a model."""

from pathlib import Path

from voxgraph import hookimpl


@hookimpl
def voxgraph_nodes() -> dict[str, str]:
    return {"end_to_end": "voxgraph_torch.learner:end_to_end"}


@hookimpl
def voxgraph_types() -> dict[str, str]:
    return {"WaveformModel": "voxgraph_torch.learner:WaveformModel"}


@hookimpl
def voxgraph_pipelines() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("*.yaml")}
