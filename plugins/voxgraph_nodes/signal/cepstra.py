"""Mel-frequency cepstra: the cosine transform of the log mel bands."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from voxgraph import Array, Frames, Range, read_only
from voxgraph_nodes.signal.energy import sums_of_squares
from voxgraph_nodes.signal.framing import Windows
from voxgraph_nodes.signal.mel import BandCount, BandEdgeHz, log_bands


@lru_cache(maxsize=16)
def dct_matrix(bands: int, keep: int, lifter: int = 0) -> Array:
    """The orthonormal DCT-II, `bands` by `keep`, with HTK's sine lifter if one is given."""
    order = np.arange(keep)
    cosines = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, order))
    gains = np.sqrt(np.where(order == 0, 1, 2) / bands)
    if lifter:
        gains *= 1 + lifter / 2 * np.sin(np.pi * order / lifter)
    return read_only(cosines * gains, np.float32)


def mfcc(
    windows: Windows,
    *,
    bands: BandCount | None = None,
    keep: BandCount | None = None,
    low_hz: BandEdgeHz | None = None,
    high_hz: BandEdgeHz | None = None,
    lifter: Annotated[int, Range(0)] | None = None,
) -> Frames:
    """Mel-frequency cepstral coefficients of each window, as the preset's tool computes and orders them.

    Column `c0` holds the level. HTK puts it last; Kaldi puts the window's log energy in its place.

    Args:
        bands: How many mel bands. The preset's number is 26 (htk), 23 (kaldi) or 128 (librosa).
        keep: How many coefficients, `c0` among them. The preset's number is 13, or librosa's 20.
        low_hz: The foot of the lowest band. The preset's is 0, or Kaldi's 20.
        high_hz: The top of the highest band, if not half the sample rate.
        lifter: Evens out the sizes of the coefficients. The preset's is 22, or librosa's 0, which is none.

    >>> from voxgraph.testing import vowel
    >>> from voxgraph_nodes.signal.framing import framing
    >>> mfcc(framing(vowel()), keep=4).columns
    ('c1', 'c2', 'c3', 'c0')
    """
    preset = windows.conventions
    keep = preset.keep if keep is None else keep
    lifter = preset.lifter if lifter is None else lifter
    bands = preset.bands if bands is None else bands
    if keep > bands:
        raise ValueError(f"keep is at most the number of bands, {bands}, not {keep}")
    logs = log_bands(windows, bands, low_hz, high_hz)
    order = [*range(1, keep), 0] if preset.c0 == "last" else [*range(keep)]
    cosines = dct_matrix(bands, keep, lifter)[:, order]
    if preset.c0 == "last":
        cosines[:, -1] *= np.sqrt(2)  # HTK scales c0 like the rest
    data = logs @ cosines
    if preset.c0 == "energy":
        sums = sums_of_squares(windows, remove_dc=preset.remove_dc) * preset.full_scale**2
        data[:, 0] = np.log(np.maximum(sums, preset.floor))
    return windows.frames(data, *(f"c{n}" for n in order))
