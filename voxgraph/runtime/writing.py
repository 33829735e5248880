"""Putting a run's values into its `Result` and, if it has one, its output folder."""

import errno
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from time import perf_counter
from typing import Any

from voxgraph.formats.registry import encode, suffix_for
from voxgraph.pipeline.calls import explain
from voxgraph.pipeline.graph import Input, Pipeline
from voxgraph.runtime.folder import RECORDS, File, Folder, output_folder
from voxgraph.runtime.inputs import items_in
from voxgraph.runtime.outputs import SAMPLE, Slot, as_file, has_many, output_classes
from voxgraph.runtime.result import Outcome, Result, Settings
from voxgraph.values.corpus import Corpus, Item
from voxgraph.values.deferred import files_in
from voxgraph.values.sheet_columns import with_sheet_columns

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Writer:
    def __init__(
        self, pipeline: Pipeline, inputs: dict[Input, Any], settings: Settings, result: Result
    ) -> None:
        self.pipeline, self.settings, self.result = pipeline, settings, result
        self.inputs = [items_in(opened) for opened in inputs.values()]
        self.folder: Folder | None = None
        self.kept: dict[Slot, list[Item]] = {}  # The items that the result will hold.
        self.start = perf_counter()
        result.record = {"started": datetime.now(UTC).isoformat(timespec="seconds"), "status": "unfinished"}

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Refuse at once a folder where the outputs could not go, or else cancel its earlier record."""
        settings = self.settings
        if not settings.out:
            yield
            return
        classes = output_classes(self.pipeline)
        names = ["run.json", *(name + suffix_for(kind, settings.formats) for name, kind in classes.items())]
        if self.result.reached:
            names.append("status.csv")
        if settings.report:
            names.append("report.html")
        # They are listed only if the folder has earlier files that might be among them.
        files = (path for items in self.inputs for item in items for path in files_in([item.value]))
        with output_folder(settings.out, settings.force, files) as self.folder:
            for name in names:
                self.folder.reserve(name)
            self.folder.write(File("run.json", json.dumps(self.result.record).encode()))
            yield

    def write_values(self, values: Mapping[Slot, Any]) -> None:
        """A corpus is only given its place. Its items follow through `write_item`."""
        for slot, value in values.items():
            if isinstance(value, Corpus) and not (slot.section == "drawn" and has_many(value)):
                self.kept[slot] = []
            elif slot.is_output:
                self.result.outputs[slot.name] = with_sheet_columns(value, self.inputs)
            elif value is not None:
                getattr(self.result, slot.section)[slot.name] = value
        for name, value in self.result.items():
            if self.folder and value is not None:
                with self.result.trying(f"output '{name}'"):
                    self.folder.write(as_file(name, value, self.settings.formats))

    def write_item(self, item: Item) -> None:
        outcome: Outcome = item.value
        files, values = outcome.value or ([], {})
        for slot, value in values.items():
            if slot.is_output or len(self.kept[slot]) < SAMPLE:
                self.kept[slot].append(item.holding(value))
        try:
            if self.folder:
                self.folder.write(*files)
        except (ValueError, OSError) as error:
            self.result.note(item.id, Outcome(error=explain(error)))
            if isinstance(error, OSError) and error.errno in DISK_FULL:
                raise

    def finish_items(self) -> None:
        for slot, items in self.kept.items():
            getattr(self.result, slot.section)[slot.name] = Corpus(tuple(items))
        if self.folder:
            for name in self.folder.tables | self.folder.empty_tables:
                with self.result.trying():
                    self.folder.finish_table(name)

    def write_record(self, provenance: dict[str, Any]) -> None:
        """`status.csv`, the report and last of all `run.json`."""
        result, folder, record = self.result, self.folder, self.result.record
        if folder and result.statuses():
            with result.trying():
                folder.write(File("status.csv", encode(result.status, ".csv", "status")))
        record |= result.summary() | {"seconds": round(perf_counter() - self.start, 4)} | provenance
        if not folder:
            return
        written = record["outputs"] = [name for name in folder.written if name != "run.json"]
        if self.settings.report and not result.error:
            with result.trying("the report"):
                folder.write(File("report.html", self.settings.report(result)))
                written.append("report.html")
            record |= result.summary()
        # A run that made nothing leaves the earlier outputs alone; its record lists none of them.
        made_nothing = result.error and set(written) <= set(RECORDS)
        result.notes += folder.retire(
            [] if made_nothing else list(self.pipeline.outputs), record["recordings"]
        )
        folder.write(File("run.json", json.dumps(record, indent=1).encode() + b"\n"))
