"""Taking out what a microphone or a voice adds to every frame alike."""

from dataclasses import replace

import numpy as np

from voxgraph import Frames


def normalise(frames: Frames, *, variance: bool = True) -> Frames:
    """Give each column a mean of 0 over the whole recording. Missing values stay missing.

    Args:
        variance: Give it a variance of 1 as well. A constant column becomes all zeros.

    >>> from voxgraph import Clock
    >>> normalise(Frames(np.array([[10.0], [np.nan], [30.0]]), Clock(100, 1, 1, 0.03), ("x",))).column("x")
    array([-1., nan,  1.])
    """
    data = frames.data.astype(np.result_type(frames.data, np.float32))
    missing = np.isnan(data)
    counts = np.maximum(len(data) - missing.sum(axis=0), 1) if missing.any() else max(len(data), 1)
    data[missing] = 0
    mean = (data.sum(axis=0, dtype=np.float64) / counts).astype(data.dtype)
    data -= mean
    if variance:
        data[missing] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", data, data, dtype=np.float64) / counts)
        constant = spread <= 1e-6 * np.abs(mean) + 1e-12  # what is left is rounding
        data *= (1 / np.where(constant, np.inf, spread)).astype(data.dtype)
    data[missing] = np.nan
    return replace(frames, data=data)
