"""What `run.json` says: the resolved pipeline, versions, the inputs' digests and the time of each step."""

import sys
from os import PathLike
from typing import Any

import numpy as np

from voxgraph import __version__
from voxgraph.catalogue import catalogue
from voxgraph.formats.sound.excerpt import read_audio, read_conversation
from voxgraph.pipeline.graph import Given, Input, Pipeline
from voxgraph.pipeline.spelling import spelt, steps_of
from voxgraph.runtime.caching.digests import FileDigests, content_digest, digest_of
from voxgraph.runtime.evaluator import Evaluator, Tally
from voxgraph.runtime.inputs import items_in
from voxgraph.values.audio import Audio
from voxgraph.values.corpus import Corpus
from voxgraph.values.deferred import calls_in, files_in


def provenance(pipeline: Pipeline, inputs: dict[Input, Any], evaluator: Evaluator) -> dict[str, Any]:
    files, outputs = evaluator.keys.files, pipeline.outputs
    return {
        "inputs": {source.name: about(pipeline.inputs[source], inputs[source], files) for source in inputs},
        "recordings": recordings_digest(inputs, files),
        "pipeline": {"name": pipeline.name, "steps": steps_of(outputs.values()), "outputs": spelt(outputs)},
        "steps": timings(evaluator.tally),
        "versions": versions(),
    }


def about(given: Given, opened: Any, files: FileDigests) -> dict[str, Any]:
    """One file has its own SHA-256. Several have a digest of theirs, and of the items' ids and columns."""
    paths = (path for item in items_in(opened) for path in sorted(files_in([item.value])))
    read = [files.digest(path) for path in paths if path in files]
    items = [(item.id, dict(item.columns)) for item in opened.items] if isinstance(opened, Corpus) else []
    return {
        "given": str(given.value) if isinstance(given.value, str | PathLike) else type(given.value).__name__,
        "items": len(items) or 1,
        "files": len(read),
        "sha256": read[0] if len(read) == 1 else digest_of(read, items) if read else None,
        **given.settings,
    }


def recordings_digest(inputs: dict[Input, Any], files: FileDigests) -> str:
    """Of each sound with its channel and stretch. A run that reads no sound is known by all its files."""
    values = [item.value for opened in inputs.values() for item in items_in(opened)]
    reads = [call.arguments for call in calls_in(values) if call.function in (read_audio, read_conversation)]
    sounds = {repr((files.digest(path), *part)) for _, path, *part in reads if path in files}
    sounds |= {value.digest for value in values if isinstance(value, Audio)}
    return digest_of(sorted(sounds or map(files.digest, files)))


def versions() -> dict[str, str]:
    import soundfile

    known = catalogue()
    return {
        "voxgraph": __version__,
        "python": sys.version.split()[0],
        "numpy": np.__version__,
        "libsndfile": soundfile.__libsndfile_version__,
        **{provider.name: provider.version for provider in known.providers if provider.entry_point},
        **{file.name: f"sha256:{content_digest(file)}" for file in known.files},
    }


def timings(tally: Tally) -> dict[str, dict[str, float]]:
    """Seconds are summed over items and workers. Reading, encoding and nodes' own maps come under `other`."""
    return {
        step or "other": {
            "seconds": round(tally[step, "nanoseconds"] / 1e9, 5),
            "calls": tally[step, "calls"],
            "cached": tally[step, "cached"],
        }
        for step, _ in tally
    }
