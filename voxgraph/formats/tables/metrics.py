"""An experiment's figures as strict JSON, where a missing number is `null`."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from voxgraph.formats.format import Format
from voxgraph.formats.text import read_text
from voxgraph.values.table import Metrics


def _json_ready(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): _json_ready(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json_ready(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_metrics(metrics: Metrics) -> bytes:
    # Escaped to ASCII, so that it opens under any default encoding.
    return (json.dumps(_json_ready(metrics.figures), indent=2) + "\n").encode()


def read_metrics(path: Path) -> Metrics:
    try:
        figures = json.loads(read_text(path))
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    if not isinstance(figures, dict):
        raise ValueError("metrics are a JSON object of names and figures")
    return Metrics(figures)


JSON = Format(read_metrics, write_metrics)
