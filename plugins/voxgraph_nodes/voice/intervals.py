"""Figures for every labelled interval at once. A whole recording is the case of one interval."""

from functools import lru_cache

import numpy as np

from voxgraph import Array, Segments


def or_whole(spans: Segments | None, duration: float) -> Segments:
    """The intervals to measure: the given ones, or else one that covers the whole recording."""
    if spans is None:
        return whole(duration)
    if spans.points:
        raise ValueError(f"the tier '{spans.name}' holds points, not intervals. Choose another tier")
    if np.any(spans.starts[1:] < spans.ends[:-1] - 0.001):
        raise ValueError(f"intervals of the tier '{spans.name}' overlap. Put them on separate tiers")
    return spans


@lru_cache(maxsize=32)
def whole(duration: float) -> Segments:
    return Segments(np.zeros(1), np.array([duration]), ("",), duration)


def ratio(numerator: Array, denominator: Array) -> Array:
    """The quotient, which is missing where the denominator is not positive."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


class Grouped:
    """Named series of values, each with the span that every value belongs to (-1 for none).

    Each figure is taken for all series and spans together, and leaves out missing values.
    """

    def __init__(self, spans: int, **series: tuple[Array, Array]) -> None:
        values = np.concatenate([values for values, _ in series.values()], dtype=np.float64)
        owners = np.concatenate([owners for _, owners in series.values()])
        kept = (owners >= 0) & ~np.isnan(values)
        owners += np.repeat(np.arange(len(series)) * spans, [len(values) for values, _ in series.values()])
        self.names, self.spans, self.values, self.groups = tuple(series), spans, values[kept], owners[kept]
        self.counts = np.bincount(self.groups, minlength=len(series) * spans)
        self.means = ratio(self.total(self.values), self.counts)

    def total(self, values: Array) -> Array:
        return np.bincount(self.groups, values, len(self.counts))

    def named(self, figures: Array) -> dict[str, Array]:
        return dict(zip(self.names, figures.reshape(len(self.names), self.spans, *figures.shape[1:])))

    def mean(self) -> dict[str, Array]:
        return self.named(self.means)

    def deviation(self) -> dict[str, Array]:
        """The sample standard deviation."""
        squares = self.total(np.square(self.values - self.means[self.groups]))
        return self.named(np.sqrt(ratio(squares, self.counts - 1)))

    def quantiles(self, *shares: float) -> dict[str, Array]:
        """Spans by shares. As in Praat, the k-th of n values stands at share (k - 0.5) / n."""
        by_value = self.values.argsort()
        ordered = np.append(self.values[by_value[self.groups[by_value].argsort(kind="stable")]], 0)
        counts = self.counts[:, None]
        places = np.minimum(np.maximum(counts * shares - 0.5, 0), counts - 1) + counts.cumsum(axis=0) - counts
        return self.named(np.where(counts > 0, np.interp(places, np.arange(len(ordered)), ordered), np.nan))
