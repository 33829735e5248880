"""Euclidean distances from matrix products."""

import numpy as np

from voxgraph import Array


def factors(a: Array, b: Array) -> Array:
    """The rows [a, |a|², 1] and then [-2b, 1, |b|²]. The product of one of each is a squared distance.

    They are float32 unless a sequence is float64.
    """
    dtype, split = np.result_type(a, b, np.float32), len(a)
    columns = np.ones((a.shape[1] + 2, split + len(b)), dtype)  # transposed, since numpy likes long rows
    points = np.concatenate([a.T, b.T], axis=1, out=columns[:-2])
    points -= points.sum(axis=1, keepdims=True) / points.shape[1]  # centred, they lose less precision
    # The norms are slightly too large, so that a step between equal frames costs something and a path
    # through silence keeps straight.
    norms = np.einsum("ij,ij->j", points, points) * (1 + 4 * np.finfo(dtype).eps) + 1e-30
    columns[-2, :split], columns[-1, split:] = norms[:split], norms[split:]
    points[:, split:] *= -2
    return columns.T


def take_roots(squares: Array) -> None:
    """Square roots in place. Rounding can leave the square of a tiny distance below 0."""
    np.sqrt(np.abs(squares, out=squares), out=squares)


def distances(a: Array, b: Array) -> Array:
    """From each row of `a`, down, to each row of `b`, across."""
    both = factors(a, b)
    grid: Array = both[: len(a)] @ both[len(a) :].T
    take_roots(grid)
    return grid
