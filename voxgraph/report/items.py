"""The items of a corpus. A report chooses some once the run is over, and has their values made again."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from voxgraph.report.arranging import arranged
from voxgraph.runtime.outputs import Request, Slot, item_tasks
from voxgraph.values.corpus import Corpus


@dataclass
class Items:
    """`corpora` are the lazy values that are drawn, by name."""

    corpora: Mapping[str, Corpus[Any]]
    failed: Mapping[str, str]

    @cached_property
    def speakers(self) -> dict[str, str]:
        """By id, for each item that can be drawn."""
        items = (item for corpus in self.corpora.values() for item in corpus.items)
        return {item.id: item.columns.get("speaker", "") for item in items if item.id not in self.failed}

    def whole(self, id: str) -> str:
        """The item that an id such as `ann/1/3` is, or is a piece of. It is empty if there is none."""
        while id and id not in self.speakers:
            id = id.rpartition("/")[0]
        return id

    def values(self, ids: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The id and the arranged values of these items or their pieces, one item at a time."""
        rows = {name: {id: row for row, id in enumerate(own.ids)} for name, own in self.corpora.items()}
        for id in filter(None, dict.fromkeys(map(self.whole, ids))):
            chosen = {
                Slot("outputs", name): self.corpora[name].take([own[id]])
                for name, own in rows.items()
                if id in own
            }
            for tasks in item_tasks(chosen, Request(formats=None, keep=True, alone=frozenset())):
                for piece in Corpus[Any](tuple(tasks)).entries():
                    _, values = piece.value
                    if values:
                        yield piece.id, arranged({slot.name: value for slot, value in values.items()})
