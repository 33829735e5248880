"""A first sentence for the page of a pipeline that draws no finding of its own."""

from typing import Any

import numpy as np

from voxgraph.cells import cell
from voxgraph.runtime.result import Result
from voxgraph.values.frames import Frames
from voxgraph.values.model import Model
from voxgraph.values.segments import Segments
from voxgraph.values.table import Metrics, Table


def finding(result: Result) -> str:
    """What the first output says, or else what it is."""
    name = next(iter(result.record["pipeline"]["outputs"]), "nothing")
    value, done = result.drawn.get(name), len(result.reached) - len(result.having("failed"))
    made = "Learnt a model" if isinstance(value, Model) else f"Made {name}"
    return said_by(value, name) or made + (f" from {done:,} recordings" if done > 1 else "")


def said_by(value: Any, name: str) -> str | None:
    match value:
        case Frames() if "f0_hz" in value.columns:
            hz = value.column("f0_hz")[value.column("f0_hz") > 0]
            usual = "The pitch is usually {:.0f} Hz, and mostly from {:.0f} to {:.0f}"
            return usual.format(*np.percentile(hz, [50, 5, 95])) if len(hz) else "No pitch was found"
        case Frames():
            return f"Made {name}: {len(value.columns):,} values every {cell(1000 * value.clock.step)} ms"
        case Segments():
            return f"Found {len(value):,} {name} in {value.duration:.1f} s"
        case Metrics() if isinstance(figure := next(iter(value.figures.values()), None), float):
            return f"The {next(iter(value.figures)).replace('_', ' ')} is {cell(figure)}"
        case Table() if len(value) and "uar" in value.columns:
            best = next(value.take(np.argsort(-value["uar"], kind="stable")).rows())
            return f"The highest UAR is {np.nanmax(value['uar']):.0%}, with “{best[0]}”"
    return None
