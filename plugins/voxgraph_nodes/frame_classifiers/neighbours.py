"""Exact nearest neighbours by Euclidean distance, in float32.

For one query, |x|² - 2 q·x ranks the points x as their distances do. With a column of ones after the queries
it is a single matrix product.
"""

from functools import cached_property

import numpy as np

from voxgraph import Array

BLOCK_CELLS = 1 << 18  # distances at a time, which stay in the processor's cache
PRUNING_POINTS, PRUNING_QUERIES = 8000, 4000  # with fewer of either, comparing everything is quicker
PRUNING_CELLS = 1 << 22  # bounds at a time
FAR = 1e30  # a neighbour not yet found; infinity is what `smallest` strikes out with


class Index:
    """Points to search among."""

    def __init__(self, points: Array) -> None:
        self.centre = points.mean(axis=0)  # moved to the origin, products lose less precision
        self.points = np.asarray(points - self.centre, np.float32)

    def nearest(self, queries: Array, k: int) -> Array:
        """For each query, the rows of its `k` nearest points, the nearest first."""
        lifted = np.ones((len(queries), len(self.centre) + 1), np.float32)
        np.subtract(queries, self.centre, out=lifted[:, :-1])
        if len(self.points) < PRUNING_POINTS or len(queries) < PRUNING_QUERIES:
            return compare_all(lifted, rankers(self.points), k)
        blocks = np.array_split(lifted, 1 + len(lifted) * len(self.cells.members) // PRUNING_CELLS)
        return np.concatenate([self.cells.nearest(block, k) for block in blocks])

    @cached_property
    def cells(self) -> "Cells":
        return Cells(self.points)


def rankers(points: Array) -> Array:
    """The columns [-2x, |x|²] that lifted queries multiply."""
    return np.ascontiguousarray(np.vstack([-2 * points.T, np.vecdot(points, points)]))


def lift(points: Array) -> Array:
    return np.hstack([points, np.ones((len(points), 1), points.dtype)])


def smallest(values: Array, k: int) -> Array:
    """The columns of the `k` smallest in each row, the smallest first. `values` may be overwritten."""
    values = np.ascontiguousarray(values)
    flat, starts = values.reshape(-1), np.arange(0, values.size, values.shape[1])
    places = np.empty((k, len(values)), np.intp)
    values.argmin(axis=1, out=places[0])
    for rank in range(1, k):
        flat[places[rank - 1] + starts] = np.inf
        values.argmin(axis=1, out=places[rank])
    return places.T


def compare_all(lifted: Array, columns: Array, k: int) -> Array:
    """The `k` best columns for each query."""
    size = max(16, BLOCK_CELLS // columns.shape[1])
    places = np.empty((len(lifted), k), np.intp)
    products = np.empty((min(size, len(lifted)), columns.shape[1]), np.float32)
    for start in range(0, len(lifted), size):
        block = lifted[start : start + size]
        places[start : start + size] = smallest(np.matmul(block, columns, out=products[: len(block)]), k)
    return places


class Cells:
    """Points in compact cells, most of which a query need not open.

    Seen along the line from the centre of a query's own cell to that of another, the other's points all lie
    beyond some mark. If the mark is farther off than the k-th neighbour found so far, so is the whole cell.
    """

    def __init__(self, points: Array) -> None:
        lifted, centres = lift(points), points[:: round(len(points) ** 0.5)]
        for sample in (lifted[::4], lifted[1::4], lifted[2::4], lifted):  # steps of k-means
            homes = compare_all(sample, rankers(centres), 1)[:, 0]
            self.members = [rows for rows in group(homes, len(centres)) if len(rows)]
            centres = np.array([sample[rows, :-1].mean(axis=0) for rows in self.members])
        self.centres, self.columns = centres, [rankers(points[rows]) for rows in self.members]
        # Both are cells by own cells: the length of each line, and its mark times that length.
        self.gaps = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
        along = (centres @ points[rows].T for rows in self.members)
        self.marks = np.array([(seen[cell] - seen).min(axis=1) for cell, seen in enumerate(along)])

    def nearest(self, lifted: Array, k: int) -> Array:
        homes = compare_all(lifted, rankers(self.centres), 1)[:, 0]
        queries, count = lifted[:, :-1], len(self.members)
        places, found = np.zeros((len(lifted), k), np.intp), np.full((len(lifted), k), FAR, np.float32)
        for cell, rows in enumerate(group(homes, count)):
            self.visit(cell, rows, lifted, places, found)
        squares, along = np.vecdot(queries, queries), self.centres @ queries.T
        along -= along[homes, np.arange(len(homes))]
        for cell in range(count):
            radii = np.sqrt(np.maximum(found[:, -1] + squares, 0)) + 1e-6
            within = self.marks[cell][homes] - along[cell] < radii * (self.gaps[cell] + 1e-6)[homes]
            self.visit(cell, np.flatnonzero(within & (homes != cell)), lifted, places, found)
        return places

    def visit(self, cell: int, rows: Array, lifted: Array, places: Array, found: Array) -> None:
        """Open a cell for some queries, and update the best `places` and products `found` for them."""
        columns, k = self.columns[cell], places.shape[1]
        size = max(16, BLOCK_CELLS // columns.shape[1])
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            products = columns.T @ lifted.take(block, axis=0).T
            better = np.flatnonzero(products.min(axis=0) < found[block, -1])
            block = block[better]
            rivals = np.hstack([found[block], products.T[better]])
            chosen = smallest(rivals.copy(), k)
            found[block] = np.take_along_axis(rivals, chosen, axis=1)
            kept = np.take_along_axis(places[block], np.minimum(chosen, k - 1), axis=1)
            places[block] = np.where(chosen < k, kept, self.members[cell][np.maximum(chosen - k, 0)])


def group(numbers: Array, count: int) -> list[Array]:
    """The rows that hold each number from 0 to `count - 1`."""
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers, minlength=count).cumsum()[:-1])
