"""Spectra that do not depend on the recording's gain, which the descriptors start from."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from voxgraph import Array, Audio, Duration, ms
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.framing import Windows, framing
from voxgraph_nodes.signal.spectra import fft_size, power_spectra

RATE = 16000
BLOCK_FRAMES = 320
FLOOR = np.float32(1e-11)  # in each bin, where an average frame has a power of about 1
DECIBELS = np.float32(10 / np.log(10))  # for each unit of the natural logarithm of a power


def plain_windows(audio: Audio, width: Duration) -> Windows:
    """Every 10 ms from time 0, so that windows of any width share their middles."""
    if audio.rate != RATE:
        raise ValueError(f"the descriptors are defined at {RATE} Hz, not {audio.rate}. Add a `resample` step")
    check_samples(audio, needed=1)
    steady = Audio(audio.samples - audio.samples.mean(), RATE)  # an offset comes from the sound card
    return framing(steady, width=width, hop=ms(10), centred=True, taper="hann", emphasis=0)


def frequencies(windows: Windows) -> Array:
    """Of each bin, in Hz."""
    return np.fft.rfftfreq(fft_size(windows.clock.width), 1 / RATE).astype(np.float32)


def mean_power(audio: Audio) -> float:
    """The variance of the samples, or NaN for silence, which makes every descriptor missing."""
    return float(np.var(audio.samples)) if np.ptp(audio.samples) > 1e-9 else np.nan


def levelled_spectra(windows: Windows, power: float, overlap: int) -> Iterator[tuple[slice, Array]]:
    """Each run of rows with its spectra over the mean power, after those of the `overlap` frames before."""
    clock, size = windows.clock, fft_size(windows.clock.width)
    # A Hann window keeps 3/8 of the power, and these bins hold half of that.
    gain = np.float32(16 / (3 * clock.width * size * power))
    for rows in windows.runs(BLOCK_FRAMES):
        start, count = clock.start + (rows.start - overlap) * clock.hop, rows.stop - rows.start + overlap
        spectra = np.empty((count, size // 2 + 1), np.float32)
        for part, block in power_spectra(replace(windows, clock=replace(clock, start=start), count=count)):
            np.multiply(block, gain, out=spectra[part])
        spectra += FLOOR
        yield rows, spectra
