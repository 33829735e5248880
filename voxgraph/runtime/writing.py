"""Putting a run's values into its `Result` and, if it has one, its output folder."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from voxgraph.formats.registry import suffix_for
from voxgraph.pipeline.calls import explain
from voxgraph.pipeline.graph import Input, Pipeline
from voxgraph.runtime.folder import Folder, output_folder
from voxgraph.runtime.inputs import items_in
from voxgraph.runtime.outputs import SAMPLE, Slot, as_file, output_classes
from voxgraph.runtime.result import Outcome, Result, Settings
from voxgraph.values.corpus import Corpus, Item
from voxgraph.values.deferred import files_in
from voxgraph.values.sheet_columns import with_sheet_columns

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass
class Writer:
    """`inputs` are the items whose columns the tables gain, and `kept` those that the result will hold."""

    settings: Settings
    result: Result
    inputs: list[Item]
    folder: Folder | None = None
    kept: dict[Slot, list[Item]] = field(default_factory=dict)

    def write_values(self, values: Mapping[Slot, Any]) -> None:
        """A corpus is only given its place. Its items follow through `write_item`."""
        for slot, value in values.items():
            if isinstance(value, Corpus):
                self.kept[slot] = []
            elif value is not None or slot.is_output:
                getattr(self.result, slot.section)[slot.name] = value
        for name, value in self.result.items():
            if self.folder and value is not None:
                with self.result.trying(f"output '{name}'"):
                    value = with_sheet_columns(value, self.inputs)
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

    def finish(self) -> None:
        for slot, items in self.kept.items():
            getattr(self.result, slot.section)[slot.name] = Corpus(tuple(items))
        if self.folder:
            for name in self.folder.tables | self.folder.empty_tables:
                with self.result.trying():
                    self.folder.finish_table(name)


@contextmanager
def open_writer(
    pipeline: Pipeline, inputs: dict[Input, Any], settings: Settings, result: Result
) -> Iterator[Writer]:
    """It refuses at once a folder where the outputs could not go."""
    items = [item for opened in inputs.values() for item in items_in(opened)]
    if not settings.out:
        yield Writer(settings, result, items)
        return
    names = [name + suffix_for(kind, settings.formats) for name, kind in output_classes(pipeline).items()]
    records = {"run.json": True, "status.csv": result.reached, "report.html": settings.report}
    with output_folder(settings.out, settings.force, files_in(item.value for item in items)) as folder:
        for name in [*names, *filter(records.get, records)]:
            folder.reserve(name)
        yield Writer(settings, result, items, folder)
