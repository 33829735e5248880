"""Arithmetic along the rows of a track, which is a vector or a matrix with a row for each frame."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from voxgraph import Array
from voxgraph_nodes.signal.blocks import in_blocks
from voxgraph_nodes.signal.spans import runs

ENOUGH_ROWS = 6000
LONG_ROWS = 24_000  # two minutes
PIECE_ROWS, MARGIN_ROWS = 1500, 64
DEFAULT_WEIGHT = 0.03  # that of `otherwise` in a local mean


def in_pieces(function: Callable[..., Array], *tracks: Array) -> Array:
    """A function of tracks, a piece at a time on each core. A row may depend on its neighbours."""

    def piece(*pieces: Array) -> Array:
        return function(*map(widened, pieces)).astype(compact_type(len(tracks[0])), copy=False)

    return in_blocks(piece, *tracks, reach=MARGIN_ROWS, size=PIECE_ROWS)


def compact_type(rows: int) -> type:
    """A long track is kept in half precision, which holds a level to 0.06 dB but is slow to convert."""
    return np.float16 if rows > LONG_ROWS else np.float32


def widened(track: Array) -> Array:
    """Fit for arithmetic, which in half precision is slow and overflows."""
    return track.astype(np.float32) if track.dtype == np.float16 else track


def blur(track: Array, sigma: float) -> Array:
    """Smoothed by a Gaussian whose deviation is `sigma` rows, in single precision. The ends are held."""
    reach = int(3 * sigma + 0.5)
    track = track.astype(np.float32, copy=False)
    if not reach or not len(track):
        return track
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1, dtype=np.float32) / sigma) ** 2)
    padded = np.concatenate([track[:1].repeat(reach, 0), track, track[-1:].repeat(reach, 0)])
    weights /= weights.sum()
    if track.ndim == 1:
        return np.convolve(padded, weights, "valid")
    return np.asarray(sliding_window_view(padded, len(weights), axis=0) @ weights)


def local_mean(values: Array, weights: Array, sigma: float, otherwise: float = 0) -> Array:
    """A weighted `blur`, which fades to `otherwise` where nothing near has weight."""
    total = blur(values * weights, sigma) + DEFAULT_WEIGHT * otherwise
    return np.asarray(total / (blur(weights, sigma) + DEFAULT_WEIGHT))


def rows_at(track: Array, positions: Array) -> Array:
    """A matrix's rows at fractional positions, by straight lines. The ends are held."""
    positions = positions.clip(0, len(track) - 1)
    below = positions.astype(int)
    rows, above = widened(track[below]), track[np.minimum(below + 1, len(track) - 1)]
    return np.asarray(rows + (above - rows) * (positions - below).astype(rows.dtype)[:, None])


def percentiles(track: Array, percents: ArrayLike) -> Array:
    """The rows of a sorted track that lie nearest these places. `np.percentile` takes five times as long."""
    places = np.rint(np.multiply(percents, (len(track) - 1) / 100)).astype(int)
    return np.asarray(np.sort(widened(track), axis=0)[places])


def median(track: Array) -> Array:
    return percentiles(track, 50)


def ramp(values: Array, zero: float, one: float) -> Array:
    """0 at `zero`, 1 at `one`, and held beyond them."""
    return np.asarray(np.clip((values - zero) / (one - zero), 0, 1), np.float32)


def soft_limit(values: Array, limit: float) -> Array:
    """Small values are kept, and large ones approach the limit."""
    return np.asarray(limit * np.tanh(values / limit))


def bridged(mask: Array, longest: int) -> Array:
    """The mask with its inner gaps of up to `longest` rows filled."""
    starts, stops = runs(mask)
    short = starts[1:] - stops[:-1] <= longest
    edges = np.zeros(len(mask), int)
    edges[stops[:-1][short]], edges[starts[1:][short]] = 1, -1
    return np.asarray(mask | (edges.cumsum() > 0))


def sampled(mask: Array) -> Array:
    """The numbers of the true rows, thinned evenly to as many as a statistic needs."""
    rows = np.flatnonzero(mask)
    return rows[:: 1 + len(rows) // ENOUGH_ROWS]
