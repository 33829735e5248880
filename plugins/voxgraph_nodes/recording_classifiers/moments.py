"""Statistics of columns that have gaps."""

import numpy as np

from voxgraph import Array

BLOCK_ROWS = 256


def present_moments(data: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation over its finite values, NaN if it has none."""
    count, total, squares = np.zeros((3, data.shape[1]))
    for start in range(0, len(data), BLOCK_ROWS):
        present = np.isfinite(data[start : start + BLOCK_ROWS])
        block = np.where(present, data[start : start + BLOCK_ROWS], 0).astype(np.float64)
        count += present.sum(axis=0)
        total += block.sum(axis=0)
        squares += np.einsum("ij,ij->j", block, block)
    count[count == 0] = np.nan
    mean = total / count
    return mean.astype(np.float32), np.sqrt(np.maximum(squares / count - mean**2, 0)).astype(np.float32)
