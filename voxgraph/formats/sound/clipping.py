"""Counting clipped samples, at full scale or in a recording that was turned down afterwards.

Clipping piles samples up at one level. Smooth peaks of equal height, as in a sine or a held vowel, do so
too, but their top band of levels holds only 2.4 times as many as the next. A larger pile is a flattened peak.
"""

import numpy as np

from voxgraph.values.arrays import Array

FULL_SCALE = 0.99
# Bands of levels in which a pile is sought, as shares of the peak. Resampling and lossy coding smear a pile
# and overshoot it, so wide bands are tried too, at several heights.
NARROW_BANDS = [(1.0, 0.002), (1.0, 0.01)]
WIDE_BANDS = [(top, width) for width in (0.03, 0.08) for top in np.linspace(0.8, 1, 21)]
TOPS, WIDTHS = np.array(NARROW_BANDS + WIDE_BANDS, np.float32).T
# Four rows: the top of each band, its bottom, and the bottoms of the two bands below it.
EDGES = TOPS - WIDTHS * np.arange(4, dtype=np.float32)[:, None]
LOWEST_LEVEL = float(EDGES.min())
MIN_PILE_RATIO = 3
# A few peaks may meet by chance, and more so in a wide band. The shares are of all the samples.
MIN_PILE_SAMPLES = 24
MIN_PILE_SHARES = WIDTHS / 16
LEVEL_DECIMALS = 4


def clipped_samples(samples: Array, lowest: float, highest: float) -> int:
    """How many of one channel's samples lie on flattened peaks, given their least and greatest values."""
    offset = float(samples[::31].mean())  # A part of the samples is enough.
    count = _flattened(samples, offset, highest) + _flattened(samples, offset, lowest)
    if max(highest, -lowest) > FULL_SCALE:
        held = (samples[2:] == samples[1:-1]) & (samples[2:] == samples[:-2])
        count = max(count, int(np.count_nonzero(held & (np.abs(samples[2:]) > FULL_SCALE))))
    return count


def _flattened(samples: Array, offset: float, peak: float) -> int:
    """The size of the largest pile on the side of this peak, or 0 if there is none."""
    height = peak - offset
    threshold = offset + LOWEST_LEVEL * height
    high = samples[samples > threshold if height > 0 else samples < threshold]
    if len(high) < MIN_PILE_SAMPLES or not height:
        return 0
    levels = np.sort(np.minimum((high - offset) / height, 1))
    ranks = levels.searchsorted(EDGES, "right")
    above = len(levels) - ranks[0]
    piles, just_below, further_below = ranks[:-1] - ranks[1:]
    neighbours = np.maximum(above, np.maximum(just_below, further_below))
    is_large = piles >= np.maximum(MIN_PILE_SAMPLES, MIN_PILE_SHARES * len(samples))
    is_pile = is_large & (piles > MIN_PILE_RATIO * neighbours)
    if not is_pile.any():
        return 0
    rounded = levels.round(LEVEL_DECIMALS)
    distinct_ranks = rounded[np.diff(rounded, prepend=0) > 0].searchsorted(EDGES, "right")
    distinct_below = (distinct_ranks[1:-1] - distinct_ranks[2:]).min(axis=0)
    # Where levels are few, as in quiet 8-bit sound, a band may hold one more or less by chance.
    is_pile &= piles * distinct_below > MIN_PILE_RATIO * neighbours * (distinct_below + 2)
    return int(np.max(piles * is_pile))
