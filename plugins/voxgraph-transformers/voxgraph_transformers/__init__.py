"""Pretrained speech models as voxgraph nodes. PyTorch is imported only when one of them listens."""

from pathlib import Path

from voxgraph import hookimpl


@hookimpl
def voxgraph_nodes() -> dict[str, str]:
    return {
        "embed": "voxgraph_transformers.embedding:embed",
        "mean_and_sd": "voxgraph_transformers.embedding:mean_and_sd",
        "find_passages": "voxgraph_transformers.passages:find_passages",
        "transcribe": "voxgraph_transformers.transcription:transcribe",
        "fit_phone_scorer": "voxgraph_transformers.phone_scorer:fit_phone_scorer",
    }


@hookimpl
def voxgraph_types() -> dict[str, str]:
    return {
        "Checkpoint": "voxgraph_transformers.checkpoint:Checkpoint",
        "MixedEvidence": "voxgraph_transformers.phone_scorer:MixedEvidence",
    }


@hookimpl
def voxgraph_pipelines() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("*.yaml")}


@hookimpl
def voxgraph_jobs() -> dict[str, list[str]]:
    return {"Use a pretrained model": ["transcribe", "embed", "condition-pretrained", "train-pretrained"]}
