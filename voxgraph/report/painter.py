"""Drawing each value by its type."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from voxgraph.cells import cell
from voxgraph.report.charts import draw_chart
from voxgraph.report.markup import Html, data_uri, shortened, tag
from voxgraph.report.passage import draw_passage
from voxgraph.report.tables import draw_confusion, draw_facts, draw_table
from voxgraph.report.timeline import draw_timeline
from voxgraph.values.figure import Chart, Figure, Passage, Timeline
from voxgraph.values.model import Model
from voxgraph.values.segments import Transcript
from voxgraph.values.table import Confusion, Measures, Metrics, Table

TONES = 7  # The colours that page.css defines.
LONGEST_TEXT = 10_000
PNG = b"\x89PNG"


@dataclass
class Painter:
    """Draws `seconds` of each timeline at most, and gives a name the same colour all through the page."""

    seconds: float
    tones: dict[str, int] = field(default_factory=dict)

    def tone(self, name: str) -> str:
        return f"tone{self.tones.setdefault(name, len(self.tones)) % TONES}"

    def section(self, name: str, value: Any) -> Html:
        """A timeline and a figure with a title bring their own heading."""
        headed = isinstance(value, Timeline) or (isinstance(value, Figure) and value.title)
        heading = None if headed else tag("h2", name)
        return tag("section", heading, self.draw(value), classes_if={"small": isinstance(value, Table)})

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
                return draw_timeline(value, self.seconds, self.tone(value.name))
            case Passage():
                return draw_passage(value)
            case Chart():
                return draw_chart(value, self.tone)
            case Confusion():
                return draw_confusion(value)
            case Table():
                return draw_table(value)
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
