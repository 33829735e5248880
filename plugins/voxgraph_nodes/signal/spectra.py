"""Short-time spectra, a block of windows at a time."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from voxgraph import Array, Frames, note_rate, read_only
from voxgraph_nodes.signal.emphasis import emphasised
from voxgraph_nodes.signal.framing import Windows
from voxgraph_nodes.signal.presets import Taper
from voxgraph_nodes.signal.spans import BLOCK_SAMPLES, means, overlapping


def taper_weights(taper: Taper, width: int) -> Array:
    """Hamming's and Povey's are symmetric, as in HTK and Kaldi. Hann's is periodic, as in librosa."""
    match taper:
        case "hamming":
            return np.hamming(width)
        case "hann":
            return np.hanning(width + 1)[:-1]
        case "povey":
            return np.hanning(width) ** 0.85
        case "rectangular":
            return np.ones(width)


@lru_cache(maxsize=16)
def padded_taper(taper: Taper, width: int, size: int) -> Array:
    """Scaled up to undo `norm="forward"`, without which numpy transforms in float64 at half the speed."""
    return read_only(np.pad(taper_weights(taper, width) * size, (0, size - width)), np.float32)


def fft_size(width: int) -> int:
    """The least power of two that holds a window.

    >>> fft_size(400)
    512
    """
    return 1 << (width - 1).bit_length()


def magnitude_spectra(windows: Windows, size: int | None = None) -> Iterator[tuple[slice, Array]]:
    """Each run of rows with its magnitudes, windows by `size // 2 + 1` bins. The next run overwrites them."""
    width = windows.clock.width
    size = size or fft_size(width)
    if size < width:
        raise ValueError(f"a transform of {size} samples cannot hold a window of {width}")
    up, down = windows.ratio
    note_rate(min(windows.clock.rate, windows.clock.rate * down // up))
    weights = padded_taper(windows.taper, width, size)
    length = min(len(windows), max(4, BLOCK_SAMPLES // max(size, windows.clock.hop)))
    shaped = np.empty((length, size), np.float32)
    bins: Array = np.empty((length, size // 2 + 1), np.complex64)
    magnitudes = np.empty(bins.shape, np.float32)
    for rows in windows.runs(length):
        count = rows.stop - rows.start
        shape_windows(windows, rows, weights, shaped[:count])
        np.fft.rfft(shaped[:count], norm="forward", out=bins[:count])
        yield rows, np.abs(bins[:count], out=magnitudes[:count])


def shape_windows(windows: Windows, rows: slice, weights: Array, out: Array) -> None:
    """Remove each window's mean, pre-emphasise it and taper it. `weights` ends in zeros, which pad it."""
    hop, kept = windows.clock.hop, 1 - windows.emphasis
    span = windows.span(rows, len(weights))
    raw = overlapping(span, len(weights), hop)
    out[:] = overlapping(emphasised(span, windows.emphasis), len(weights), hop) if windows.emphasis else raw
    out[:, 0] = kept * raw[:, 0]  # pre-emphasis does not look outside the window
    if windows.conventions.remove_dc:
        out -= kept * means(raw[:, : windows.clock.width])
    out *= weights


def power_spectra(windows: Windows, size: int | None = None) -> Iterator[tuple[slice, Array]]:
    """Each run of rows with its power spectra, windows by `size // 2 + 1` bins. The next run overwrites them.

    >>> from voxgraph.testing import tone
    >>> from voxgraph_nodes.signal.framing import framing
    >>> [(rows, power.shape) for rows, power in power_spectra(framing(tone()))]
    [(slice(0, 98, None), (98, 257))]
    """
    return ((rows, np.square(block, out=block)) for rows, block in magnitude_spectra(windows, size))


def spectrum(windows: Windows) -> Frames:
    """The power spectrum of each window. Columns are named for their frequencies in Hz.

    >>> from voxgraph.testing import tone
    >>> from voxgraph_nodes.signal.framing import framing
    >>> power = spectrum(framing(tone(1000)))
    >>> power.columns[power.data[0].argmax()]
    '1000'
    """
    size = fft_size(windows.clock.width)
    data = windows.matrix(size // 2 + 1)
    for rows, power in power_spectra(windows):
        data[rows] = power
    return windows.frames(data, *(f"{hz:.7g}" for hz in np.fft.rfftfreq(size, 1 / windows.clock.rate)))
