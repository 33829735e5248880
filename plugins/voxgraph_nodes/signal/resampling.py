"""Changing the sample rate, by cutting or extending the spectra of overlapping blocks."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil, gcd
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, note_rate, read_only, thread_map
from voxgraph_nodes.signal.spans import BLOCK_SAMPLES, excerpt, overlapping

RATES_HZ = (100, 768_000)
# The filter is that of SoX's high quality: flat to 91% of the lower Nyquist frequency, -120 dB above it.
CUTOFF = 0.95687
KAISER_BETA = 12.82
REACH = 96  # to either side, in samples at the lower rate
LONGEST_BLOCK = 6400  # in samples at the lower rate
# Even lengths that transform fast. Powers of two do not: their rows collide in the cache.
FAST_LENGTHS = sorted(odd << twos for odd in (5, 9, 15, 25) for twos in range(1, 11))
MAX_SAMPLES = 1 << 31  # 8 GB


def resample(audio: Audio, *, rate: Annotated[int, Range(*RATES_HZ)] | None = 16000) -> Audio:
    """The same sound at another sample rate, with no delay and no aliasing.

    Args:
        rate: In Hz. With `null`, the recording keeps its own.

    >>> from voxgraph.testing import tone
    >>> len(resample(tone(seconds=1, rate=44100), rate=16000).samples)
    16000
    """
    if rate is None or rate == audio.rate:
        return audio
    if rate > audio.rate:  # The higher frequencies stay empty.
        note_rate(audio.rate)
    return Audio(resampled(audio.samples, *ratio(audio, rate)), rate)


def ratio(audio: Audio, rate: int) -> tuple[int, int]:
    """The new rate over the recording's, as a fraction in lowest terms."""
    if rate == audio.rate:
        return 1, 1
    for hz in (rate, audio.rate):
        if not RATES_HZ[0] <= hz <= RATES_HZ[1]:
            raise ValueError(f"resampling works between {RATES_HZ[0]} and {RATES_HZ[1]:,} Hz, not at {hz} Hz")
    if audio.duration * rate > MAX_SAMPLES:
        raise ValueError(f"that makes over {MAX_SAMPLES:,} samples. Use a lower rate or split the recording")
    shared = gcd(rate, audio.rate)
    return rate // shared, audio.rate // shared


def resampled_excerpt(samples: Array, up: int, down: int, start: int, stop: int) -> Array:
    """`excerpt(resampled(samples, up, down), start, stop)`, made from the samples near it alone."""
    if up == down:
        return excerpt(samples, start, stop)
    margin = ceil(REACH / min(up, down))
    first, last = max(start // up - margin, 0), ceil(stop / up) + margin
    near = resampled(samples[first * down : last * down], up, down)
    return excerpt(near, start - first * up, stop - first * up)


def resampled(samples: Array, up: int, down: int) -> Array:
    """Make `up` samples of every `down`. Lengths are counted in such periods, so blocks fit both grids."""
    margin = ceil(REACH / min(up, down))
    periods = block_periods(ceil(len(samples) / down), margin, LONGEST_BLOCK // min(up, down))

    def at_new_rate(blocks: Array) -> Array:
        # Pairs of samples as complex numbers: faster than the real transform at sizes like 441 x 32.
        return np.fft.irfft(
            filtered_bins(np.fft.fft(blocks.view(np.complex64), norm="forward"), periods * up)
        )

    return overlap_save(at_new_rate, samples, up, down, periods, margin)


def overlap_save(
    kernel: Callable[[Array], Array], samples: Array, up: int, down: int, periods: int, margin: int
) -> Array:
    """Pass blocks of so many periods through a kernel, and join the results without their margins."""
    stride, length = periods - 2 * margin, ceil(len(samples) * up / down)
    result = np.empty((ceil(length / (stride * up)), stride * up), np.float32)
    batch = 4 * max(1, BLOCK_SAMPLES // (4 * periods * max(up, down)))

    def fill(first: int) -> None:
        rows, start = result[first : first + batch], (first * stride - margin) * down
        span = excerpt(samples, start, start + (len(rows) * stride + 2 * margin) * down)
        rows[:] = kernel(overlapping(span, periods * down, stride * down))[:, margin * up : -margin * up]

    list(thread_map(fill, range(0, len(result), batch)))
    return result.reshape(-1)[:length]


def block_periods(total: int, margin: int, most: int) -> int:
    """The length of block that wastes least on margins and on idle rows: numpy transforms four at once."""
    lengths = [length for length in FAST_LENGTHS if 4 * margin <= length <= max(most, FAST_LENGTHS[0])]
    return min(lengths, key=lambda length: length * ceil(total / (4 * (length - 2 * margin))))


def filtered_bins(spectra: Array, new_size: int) -> Array:
    """The bins of the new blocks, which uses up the spectra of the old blocks' pairs of samples."""
    direct, mirrored = bin_weights(2 * spectra.shape[1], new_size)
    bins = np.zeros((len(spectra), new_size // 2 + 1), np.complex64)
    low, passed = spectra[:, : len(direct)], bins[:, : len(direct)]
    np.conjugate(spectra[:, :1], out=passed[:, :1])
    np.conjugate(spectra[:, : -len(direct) : -1], out=passed[:, 1:])
    passed *= mirrored
    low *= direct
    passed += low
    return bins


@lru_cache(maxsize=32)
def bin_weights(size: int, new_size: int) -> tuple[Array, Array]:
    """What bin k of the new block takes from bin k of the pairs' spectrum, and from the conjugate of -k."""
    gains = low_pass(min(size, new_size)) * new_size / 4
    turns = 1j * np.exp(-2j * np.pi * np.arange(len(gains)) / size)
    return read_only(gains * (1 - turns), np.complex64), read_only(gains * (1 + turns), np.complex64)


def low_pass(size: int) -> Array:
    """The gain of a Kaiser-windowed sinc at each bin below Nyquist, for `size` samples at the lower rate."""
    lags = np.arange(-2 * REACH, 2 * REACH + 1)  # in half samples, so that the stopband does not fold back
    taps = np.zeros(2 * size)
    taps[lags] = np.sinc(CUTOFF * lags / 2) * np.kaiser(len(lags), KAISER_BETA)
    return np.fft.rfft(taps / taps.sum()).real[: size // 2]
