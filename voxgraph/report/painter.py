"""Drawing each value by its type."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from voxgraph.cells import cell
from voxgraph.report.charts import draw_chart
from voxgraph.report.cues import CueSheet
from voxgraph.report.markup import Content, Html, data_uri, shortened, tag
from voxgraph.report.passage import draw_passage
from voxgraph.report.tables import draw_confusion, draw_facts, draw_table
from voxgraph.report.timeline import draw_timeline
from voxgraph.values.figure import Chart, Figure, Passage, Timeline
from voxgraph.values.model import Model
from voxgraph.values.segments import Transcript
from voxgraph.values.table import Confusion, Measures, Metrics, Table

TONES = 9  # The colours that page.css defines.
LONGEST_TEXT = 10_000
PNG = b"\x89PNG"


def fold(title: str, *content: Content, rows: object = None, opened: bool = False) -> Html:
    """If `rows` is a table, the title counts them, and an empty one stays shut."""
    count = len(rows) if isinstance(rows, Table) else None
    size = None if count is None else tag("span.note", f"{count:,} row{'' if count == 1 else 's'}")
    return tag(
        "details.fold", tag("summary", title, " ", size), content, open="" if opened and count != 0 else None
    )


@dataclass
class Painter:
    """Notes every cue on its `sheet`, and gives a name the same colour all through the page."""

    sheet: CueSheet
    tones: dict[str, int] = field(default_factory=dict)

    def tone(self, name: str) -> str:
        return f"tone{self.tones.setdefault(name, len(self.tones)) % TONES}"

    def sections(self, values: Mapping[str, Any]) -> Iterator[Html]:
        """The first figure is the finding, and then all else but the recordings is folded away below it."""
        finding = next((name for name, value in values.items() if isinstance(value, Figure)), None)
        for name in sorted(
            values, key=lambda name: (name != finding, not isinstance(values[name], Timeline))
        ):
            value = values[name]
            if name == finding or (isinstance(value, Timeline) and (value.audio or not finding)):
                yield tag("section", self.draw(value), classes_if={"finding": name == finding})
            elif isinstance(value, Figure):
                yield fold(value.title or name, self.draw(replace(value, title="")))
            else:
                yield fold(name, self.draw(value), rows=value, opened=finding is None)

    def figure(self, figure: Figure) -> Html:
        return tag(
            "figure",
            tag("h2", figure.title) if figure.title else None,
            tag("figcaption", figure.caption) if figure.caption else None,
            tag("div.across" if figure.across else "div.down", map(self.draw, figure.parts)),
        )

    def draw(self, value: Any) -> Html:
        match value:
            case Figure():
                return self.figure(value)
            case Timeline():
                return draw_timeline(
                    value, self.sheet.seconds, self.tone(value.name), exact=not self.sheet.item
                )
            case Passage():
                return draw_passage(value, self.sheet)
            case Chart():
                return draw_chart(value, self.tone, self.sheet)
            case Confusion():
                return draw_confusion(value, self.sheet)
            case Table():
                return draw_table(value, self.sheet)
            case Measures():
                return draw_facts(dict(zip(value.names, value.values.tolist())))
            case Metrics():
                return draw_facts(value.figures)
            case Model():
                return draw_facts(value.card())
            case Mapping():
                return draw_facts(value)
            case Transcript():
                return self.draw(value.text)
            case bytes() if value.startswith(PNG):
                return tag("img.given", src=data_uri("image/png", value), alt="")
            case str() | int() | float() | np.generic():
                return tag("p", shortened(cell(value), LONGEST_TEXT))
        return tag("p.note", f"A value of type {type(value).__name__}, which has no drawing.")
