"""Stretches of samples or of frames: cutting them out, finding them and working through them."""

from collections.abc import Callable

import numpy as np

from voxgraph import Array

BLOCK_SAMPLES = 1 << 18  # a block of windows, and what is made from it, stays in the processor's cache
BLOCK_ROWS = 4096


def excerpt(samples: Array, start: int, stop: int) -> Array:
    """`samples[start:stop]`, with zeros wherever that reaches outside them."""
    if start >= 0 and stop <= len(samples):
        return samples[start:stop]
    inside = samples[max(start, 0) : max(stop, 0)]
    padded = np.zeros(stop - start, samples.dtype)
    padded[max(-start, 0) :][: len(inside)] = inside
    return padded


def overlapping(samples: Array, width: int, hop: int) -> Array:
    """A view of every `hop`-th run of `width` samples. `sliding_window_view` costs ten times as much."""
    samples = np.ascontiguousarray(samples)
    shape = ((len(samples) - width) // hop + 1, width)
    return np.ndarray(shape, samples.dtype, samples, strides=(hop * samples.itemsize, samples.itemsize))


def means(block: Array) -> Array:
    """Each row's mean, as a column. `mean` takes three times as long."""
    return np.asarray(np.einsum("ij->i", block)[:, None] / block.shape[1])


def by_blocks(kernel: Callable[[Array], Array], windows: Array, rows: Array | None = None) -> Array:
    """A kernel's results for all windows, or for the numbered ones, computed a megabyte at a time."""
    size = min(max(8, BLOCK_SAMPLES // windows.shape[1]), BLOCK_ROWS)
    starts = range(0, max(1, len(windows if rows is None else rows)), size)
    blocks = (slice(start, start + size) for start in starts)
    return np.concatenate([kernel(windows[block if rows is None else rows[block]]) for block in blocks])


def moving_sums(values: Array, length: int) -> Array:
    """The sum of each run of `length` values."""
    sums = np.concatenate([[0], values.cumsum(dtype=np.float64)])
    return np.asarray(sums[length:] - sums[:-length])


def runs(mask: Array) -> tuple[Array, Array]:
    """Where each stretch of true values starts, and where it stops (exclusive).

    >>> runs(np.array([True, True, False, True]))
    (array([0, 3]), array([2, 4]))
    """
    fenced = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(fenced[1:] != fenced[:-1])
    return edges[::2], edges[1::2]


def merged(starts: Array, stops: Array, shortest_gap: float) -> tuple[Array, Array]:
    """Stretches in order, with those that are less than `shortest_gap` apart joined into one."""
    closed = np.flatnonzero(starts[1:] - stops[:-1] < shortest_gap)
    return np.delete(starts, closed + 1), np.delete(stops, closed)
