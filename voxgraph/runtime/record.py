"""What a run says of itself: `run.json`, `status.csv` and the report."""

import json
import sys
from collections import Counter
from datetime import UTC, datetime
from os import PathLike
from time import perf_counter
from typing import Any

import numpy as np

from voxgraph import __version__
from voxgraph.catalogue import catalogue
from voxgraph.formats.registry import encode
from voxgraph.formats.sound.excerpt import read_audio
from voxgraph.pipeline.calls import explain
from voxgraph.pipeline.graph import Input, Pipeline
from voxgraph.pipeline.spelling import spelt, steps_of
from voxgraph.runtime.caching.digests import content_digest, digest_of
from voxgraph.runtime.evaluation import Evaluation
from voxgraph.runtime.evaluator import Tally
from voxgraph.runtime.folder import RECORDS, File, Folder
from voxgraph.runtime.inputs import items_in
from voxgraph.values.audio import Audio
from voxgraph.values.corpus import Corpus
from voxgraph.values.deferred import calls_in, files_in


class Record:
    """Fills in `result.record`, and writes it if there is a folder."""

    def __init__(self, pipeline: Pipeline, inputs: dict[Input, Any], evaluation: Evaluation) -> None:
        self.pipeline, self.inputs, self.result = pipeline, inputs, evaluation.result
        self.report, self.evaluator = evaluation.settings.report, evaluation.pool.local
        self.start = perf_counter()

    def begin(self, folder: Folder | None) -> None:
        """From here on, the record of an earlier run no longer holds."""
        self.result.record = {
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "status": "unfinished",
        }
        if folder:
            folder.write(File("run.json", json.dumps(self.result.record).encode()))

    def finish(self, folder: Folder | None) -> None:
        result, outputs = self.result, self.pipeline.outputs
        if folder and result.statuses():
            with result.trying():
                folder.write(File("status.csv", encode(result.status, ".csv", "status")))
        result.record |= self.verdict() | {
            "seconds": round(perf_counter() - self.start, 4),
            "flags": result.flags,
            "items": Counter(status for _, status, _ in result.statuses()),
            "inputs": {source.name: self.about(source) for source in self.inputs},
            "pipeline": {
                "name": self.pipeline.name,
                "steps": steps_of(outputs.values()),
                "outputs": spelt(outputs),
            },
            "steps": timings(self.evaluator.tally),
            "versions": versions(),
        }
        if not folder:
            return
        written = result.record["outputs"] = [name for name in folder.written if name != "run.json"]
        if self.report and not result.error:
            with result.trying("the report"):
                folder.write(File("report.html", self.report(result)))
                written.append("report.html")
            result.record |= self.verdict()
        # A run that made nothing leaves the earlier outputs alone; its record lists none of them.
        made_nothing = result.error and set(written) <= set(RECORDS)
        result.notes += folder.retire([] if made_nothing else list(outputs), self.subject())
        folder.write(File("run.json", json.dumps(result.record, indent=1).encode() + b"\n"))

    def verdict(self) -> dict[str, Any]:
        error = self.result.error
        return {"status": self.result.verdict, "error": explain(error) if error else None}

    def about(self, source: Input) -> dict[str, Any]:
        """One file has its own SHA-256. Several have a digest of theirs, and of the ids and columns."""
        given, opened, files = self.pipeline.inputs[source], self.inputs[source], self.evaluator.keys.files
        read = [
            files.digest(path)
            for item in items_in(opened)
            for path in sorted(files_in([item.value]))
            if path in files
        ]
        items = [(item.id, dict(item.columns)) for item in opened.items] if isinstance(opened, Corpus) else []
        return {
            "given": str(given.value)
            if isinstance(given.value, str | PathLike)
            else type(given.value).__name__,
            "items": len(items) or 1,
            "files": len(read),
            "sha256": read[0] if len(read) == 1 else digest_of(read, items) if read else None,
            **given.settings,
        }

    def subject(self) -> str:
        """A digest of the sound that the run was about: each file with its channel and stretch."""
        values = [item.value for opened in self.inputs.values() for item in items_in(opened)]
        reads = [call.arguments for call in calls_in(values) if call.function is read_audio]
        files = self.evaluator.keys.files
        sounds = {repr((files.digest(path), *part)) for _, path, *part in reads if path in files}
        return digest_of(sorted(sounds | {value.digest for value in values if isinstance(value, Audio)}))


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
