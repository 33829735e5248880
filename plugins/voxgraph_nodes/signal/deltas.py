"""Velocity and acceleration, by HTK's regression."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from voxgraph import Array, Frames, Range


def slopes(data: Array, reach: int = 2) -> Array:
    """Each column's least-squares slope over `reach` rows to either side. The end rows are repeated."""
    count = len(data)
    padded = np.concatenate([data[:1]] * reach + [data] + [data[-1:]] * reach)
    scale = 2 * sum(lag * lag for lag in range(1, reach + 1))
    total: Array = (padded[reach + 1 :][:count] - padded[reach - 1 :][:count]) / scale
    for lag in range(2, reach + 1):
        total += (padded[reach + lag :][:count] - padded[reach - lag :][:count]) * (lag / scale)
    return total


def deltas(
    frames: Frames, *, order: Annotated[int, Range(0, 3)] = 2, reach: Annotated[int, Range(1, 100)] = 2
) -> Frames:
    """Append each column's rate of change: `c1` gains `d_c1`, and then `dd_c1`.

    Args:
        order: 1 for velocity, 2 for acceleration too, up to 3. With 0 nothing is added.
        reach: How many frames to either side each slope is fitted over.

    >>> from voxgraph import Clock
    >>> ramp = Frames(np.arange(5.0)[:, None], Clock(100, 1, 1, 0.05), ("x",))
    >>> deltas(ramp, order=1, reach=1).column("d_x")
    array([0.5, 1. , 1. , 1. , 0.5])
    """
    if frames.index is not None and np.any(np.diff(frames.index) != 1):
        raise ValueError("these frames have gaps between them. Take deltas first, and select frames after")
    parts, columns = [frames.data], list(frames.columns)
    for degree in range(1, order + 1):
        parts.append(slopes(parts[-1], reach))
        columns += [f"{'d' * degree}_{name}" for name in frames.columns]
    return replace(frames, data=np.hstack(parts), columns=tuple(columns))
