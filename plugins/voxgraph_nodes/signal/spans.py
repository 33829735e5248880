"""Stretches of samples or of frames: cutting them out, finding them and working through them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from voxgraph import Array
from voxgraph_nodes.signal.blocks import in_blocks

BLOCK_SAMPLES = 1 << 18  # a block of windows, and what is made from it, stays in the processor's cache
BLOCK_ROWS = 4096
GROUP = 16
TRIANGLE = np.tri(GROUP).T.copy()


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


@contextmanager
def small_buffers() -> Iterator[None]:
    """numpy copies rows that are much shorter than its buffer before it works on them, at twice the cost."""
    with np.errstate():  # This also puts the size back.
        np.setbufsize(512)
        yield


def by_blocks(kernel: Callable[[Array], Array], windows: Array, rows: Array | None = None) -> Array:
    """A kernel's row for each window, or for the numbered ones, a megabyte at a time on each core."""
    size = min(max(8, BLOCK_SAMPLES // windows.shape[1]), BLOCK_ROWS)
    chosen = windows if rows is None else rows

    def found_in(part: Array) -> Array:
        with small_buffers():
            return kernel(part if rows is None else windows[part])

    return found_in(chosen) if len(chosen) <= size else in_blocks(found_in, chosen, size=size)


def moving_sums(values: Array, length: int) -> Array:
    """The sum of each run of `length` values."""
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:], dtype=np.float64)
    return np.asarray(sums[length:] - sums[:-length])


def running_sums(rows: Array) -> Array:
    """`rows.cumsum(axis=1)` in a third of the time, for rows of whole groups. It uses up the rows."""
    groups, ones = rows.reshape(-1, GROUP), TRIANGLE.astype(rows.dtype)
    totals = (groups @ ones[0]).reshape(len(rows), rows.shape[1] // GROUP)
    rows[:, GROUP::GROUP] += totals[:, :-1].cumsum(axis=1)
    return np.asarray(groups @ ones).reshape(rows.shape)


def runs(mask: Array) -> tuple[Array, Array]:
    """Where each stretch of true values starts, and where it stops (exclusive).

    >>> runs(np.array([True, True, False, True]))
    (array([0, 3]), array([2, 4]))
    """
    fenced = np.zeros(len(mask) + 2, bool)
    fenced[1:-1] = mask
    (edges,) = (fenced[1:] != fenced[:-1]).nonzero()
    return edges[::2], edges[1::2]


def merged(starts: Array, stops: Array, shortest_gap: float) -> tuple[Array, Array]:
    """Stretches in order, with those that are less than `shortest_gap` apart joined into one."""
    apart = np.ones(len(starts) + 1, bool)
    apart[1:-1] = starts[1:] - stops[:-1] >= shortest_gap
    return starts[apart[:-1]], stops[apart[1:]]
