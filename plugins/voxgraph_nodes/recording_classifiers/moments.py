"""Statistics of columns that have gaps."""

from collections.abc import Iterator

import numpy as np

from voxgraph import Array

BLOCK_VALUES = 1 << 18  # so many stay in the processor's cache


def present_moments(data: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation over its finite values, NaN if it has none."""
    gaps, total, squares = np.zeros((3, data.shape[1]))
    for rows in row_blocks(data):
        block, absent = rows.astype(np.float64), ~np.isfinite(rows)
        if absent.any():
            block[absent] = 0
            gaps += absent.sum(axis=0)
        total += np.ones(len(block)) @ block
        squares += np.einsum("ij,ij->j", block, block)
    count = np.where(gaps < len(data), len(data) - gaps, np.nan)
    mean = total / count
    return mean.astype(np.float32), np.sqrt(np.maximum(squares / count - mean**2, 0)).astype(np.float32)


def row_blocks(data: Array) -> Iterator[Array]:
    size = BLOCK_VALUES // max(data.shape[1], 1) + 1
    return (data[start : start + size] for start in range(0, len(data), size))
