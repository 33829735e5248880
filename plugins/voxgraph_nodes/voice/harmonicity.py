"""The harmonics-to-noise ratio of Boersma (1993), by cross-correlation, as in Praat's Harmonicity (cc)."""

import numpy as np

from voxgraph import Array, Audio, Frames, ms
from voxgraph_nodes.signal.fourier import inverse, padded, quick_size, transform
from voxgraph_nodes.signal.spans import GROUP, by_blocks, running_sums
from voxgraph_nodes.voice.grid import Step, centred_windows
from voxgraph_nodes.voice.levels import local_mean, unvoiced_strength
from voxgraph_nodes.voice.peaks import highest_peaks
from voxgraph_nodes.voice.pitch import PitchHz, Silence, check_pitch_range

CANDIDATES = 3  # Interpolation can reorder the highest peaks, so several are refined.
LEAST_NOISE = 1e-6  # as a share of the energy, which caps the ratio at 60 dB


def harmonicity(
    audio: Audio, *, step: Step = ms(10), floor_hz: PitchHz = 75, silence: Silence = 0.1
) -> Frames:
    """The ratio of periodic energy to noise, `hnr_db`, up to 60 dB. It is missing in silent frames.

    Args:
        step: Between frames.
        floor_hz: The lowest pitch. One period of it is compared with what follows.
        silence: Frames that stay below this share of the recording's peak are silent.

    >>> from voxgraph.testing import noise, tone
    >>> noisy = Audio(tone(200, level=0.5).samples + noise(level=0.035).samples, 16000)
    >>> round(float(harmonicity(noisy).data.mean()), -1)
    20.0
    """
    check_pitch_range(floor_hz, audio.rate / 2, audio.rate)
    windows, clock = centred_windows(audio, 2 / floor_hz, step)
    flat = np.ones(clock.width, np.float32)
    threshold = unvoiced_strength(audio, windows, flat, clock.width // 2, voicing=0, silence=silence)
    audible = np.flatnonzero(threshold < 1)
    periodic = np.full(len(windows), np.nan, np.float32)
    periodic[audible] = by_blocks(periodic_share, windows, audible)
    periodic[periodic <= threshold] = np.nan
    ratio = periodic / np.maximum(1 - periodic, LEAST_NOISE)
    return Frames(10 * np.log10(ratio)[:, None], clock, ("hnr_db",))


def periodic_share(windows: Array) -> Array:
    """The best correlation between the start of each window and an equally long stretch further on."""
    width = windows.shape[1]
    span = width // 4 * 2 - 2
    size, lags = quick_size(width), width - span + 1
    whole = padded(windows - local_mean(windows, width // 2), size)
    first = padded(whole[:, :span], size)
    products = inverse(transform(whole) * transform(first).conj(), size)[:, :lags]
    squares = np.square(whole)
    # Each stretch's energy is that of the one before, with one sample gained and one lost.
    changes = np.zeros((len(whole), lags + -lags % GROUP), np.float32)
    changes[:, 0] = np.vecdot(first, first)
    np.subtract(squares[:, span:width], squares[:, : width - span], out=changes[:, 1:lags])
    # Below this share of the window's energy, a running sum is rounding error.
    norm = np.sqrt(np.maximum(running_sums(changes), 1e-5 * np.vecdot(whole, whole)[:, None] + 1e-30))
    correlation = products / norm[:, :lags] * (size**2 / norm[:, :1])
    heights = highest_peaks(correlation, range(2, span), CANDIDATES, above=0)[:, 1]
    return np.asarray(np.fmax.reduce(heights, axis=1))
