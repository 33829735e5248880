"""Exact nearest neighbours by Euclidean distance, in float32.

For one query, |x|² - 2 q·x ranks the points x as their distances do. With a column of ones after the queries
it is a single matrix product.
"""

from functools import cached_property

import numpy as np

from voxgraph import Array

BLOCK_DISTANCES = 1 << 18  # distances at a time, which stay in the processor's cache
PRUNING_POINTS, PRUNING_QUERIES = 8000, 4000  # with fewer of either, comparing everything is quicker
BLOCK_BOUNDS = 1 << 22  # bounds at a time
NOT_FOUND = 1e30  # stands for a neighbour not yet found, since `smallest` uses infinity to strike out


class Index:
    """Points to search among."""

    def __init__(self, points: Array) -> None:
        self.centre = points.mean(axis=0)  # moved to the origin, products lose less precision
        self.points = np.asarray(points - self.centre, np.float32)

    def nearest(self, queries: Array, k: int) -> Array:
        """For each query, the rows of its `k` nearest points, the nearest first."""
        extended = np.ones((len(queries), len(self.centre) + 1), np.float32)
        np.subtract(queries, self.centre, out=extended[:, :-1])
        if len(self.points) < PRUNING_POINTS or len(queries) < PRUNING_QUERIES:
            return compare_all(extended, ranking_columns(self.points), k)
        blocks = np.array_split(extended, 1 + len(extended) * len(self.clusters.members) // BLOCK_BOUNDS)
        return np.concatenate([self.clusters.nearest(block, k) for block in blocks])

    @cached_property
    def clusters(self) -> "Clusters":
        return Clusters(self.points)


def ranking_columns(points: Array) -> Array:
    """The columns [-2x, |x|²] that a query multiplies, once it is extended by a 1."""
    return np.ascontiguousarray(np.vstack([-2 * points.T, np.vecdot(points, points)]))


def with_ones(points: Array) -> Array:
    """The points extended by a column of ones."""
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


def compare_all(extended: Array, columns: Array, k: int) -> Array:
    """The `k` best columns for each query."""
    size = max(16, BLOCK_DISTANCES // columns.shape[1])
    places = np.empty((len(extended), k), np.intp)
    products = np.empty((min(size, len(extended)), columns.shape[1]), np.float32)
    for start in range(0, len(extended), size):
        block = extended[start : start + size]
        places[start : start + size] = smallest(np.matmul(block, columns, out=products[: len(block)]), k)
    return places


class Clusters:
    """Points in compact clusters, most of which a query need not open.

    Seen along the line from the centre of a query's own cluster to that of another, the other's points all
    lie beyond some mark. If that is farther off than the k-th neighbour found so far, they all are.
    """

    def __init__(self, points: Array) -> None:
        extended, centres = with_ones(points), points[:: round(len(points) ** 0.5)]
        for sample in (extended[::4], extended[1::4], extended[2::4], extended):  # steps of k-means
            own_clusters = compare_all(sample, ranking_columns(centres), 1)[:, 0]
            self.members = [rows for rows in rows_by_number(own_clusters, len(centres)) if len(rows)]
            centres = np.array([sample[rows, :-1].mean(axis=0) for rows in self.members])
        self.centres, self.columns = centres, [ranking_columns(points[rows]) for rows in self.members]
        # Both are clusters by own clusters: the length of each line, and its mark times that length.
        self.gaps = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
        along = (centres @ points[rows].T for rows in self.members)
        self.marks = np.array([(seen[cluster] - seen).min(axis=1) for cluster, seen in enumerate(along)])

    def nearest(self, extended: Array, k: int) -> Array:
        own_clusters = compare_all(extended, ranking_columns(self.centres), 1)[:, 0]
        queries, count = extended[:, :-1], len(self.members)
        places, found = (
            np.zeros((len(extended), k), np.intp),
            np.full((len(extended), k), NOT_FOUND, np.float32),
        )
        for cluster, rows in enumerate(rows_by_number(own_clusters, count)):
            self.visit(cluster, rows, extended, places, found)
        squares, along = np.vecdot(queries, queries), self.centres @ queries.T
        along -= along[own_clusters, np.arange(len(own_clusters))]
        for cluster in range(count):
            radii = np.sqrt(np.maximum(found[:, -1] + squares, 0)) + 1e-6
            within = (
                self.marks[cluster][own_clusters] - along[cluster]
                < radii * (self.gaps[cluster] + 1e-6)[own_clusters]
            )
            self.visit(cluster, np.flatnonzero(within & (own_clusters != cluster)), extended, places, found)
        return places

    def visit(self, cluster: int, rows: Array, extended: Array, places: Array, found: Array) -> None:
        """Open a cluster for some queries, and update the best `places` and products `found` for them."""
        columns, k = self.columns[cluster], places.shape[1]
        size = max(16, BLOCK_DISTANCES // columns.shape[1])
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            products = columns.T @ extended.take(block, axis=0).T
            better = np.flatnonzero(products.min(axis=0) < found[block, -1])
            block = block[better]
            rivals = np.hstack([found[block], products.T[better]])
            chosen = smallest(rivals.copy(), k)
            found[block] = np.take_along_axis(rivals, chosen, axis=1)
            kept = np.take_along_axis(places[block], np.minimum(chosen, k - 1), axis=1)
            places[block] = np.where(chosen < k, kept, self.members[cluster][np.maximum(chosen - k, 0)])


def rows_by_number(numbers: Array, count: int) -> list[Array]:
    """The rows that hold each number from 0 to `count - 1`."""
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers, minlength=count).cumsum()[:-1])
