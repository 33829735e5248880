"""How strong each window is."""

from typing import Literal

import numpy as np

from voxgraph import Array, Frames
from voxgraph_nodes.signal.framing import Windows
from voxgraph_nodes.signal.spans import means

QUIETEST_DB = -120.0


def sums_of_squares(windows: Windows, *, remove_dc: bool = False) -> Array:
    sums = np.empty(len(windows), np.float32)
    for rows, block in windows.blocks():
        if remove_dc:
            block = block - means(block)
        sums[rows] = np.vecdot(block, block)
    return sums


def energy(windows: Windows, *, unit: Literal["sum", "db"] = "sum") -> Frames:
    """The energy of each window's samples, before any taper or pre-emphasis.

    Args:
        unit: `sum` is the sum of squares. `db` is the mean square in decibels re full scale, -120 at least.

    >>> from voxgraph.testing import tone
    >>> from voxgraph_nodes.signal.framing import framing
    >>> round(float(energy(framing(tone(1000, level=1)), unit="db").data.mean()))
    -3
    """
    sums = sums_of_squares(windows)[:, None]
    if unit == "sum":
        return windows.frames(sums, "energy")
    level = 10 * np.log10(np.maximum(sums / windows.clock.width, 10 ** (QUIETEST_DB / 10)))
    return windows.frames(level, "energy_db")
