"""Finding one take under two speakers' names, even if it was cropped, resampled or compressed.

A landmark is the fine structure of the spectrum at a peak of loudness, which a copy has at the same point of
the speech wherever it starts. Recordings with a landmark in common are then compared wave for wave.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voxgraph import Array, Audio, Corpus
from voxgraph_nodes.signal.fourier import quick_size
from voxgraph_nodes.signal.resampling import resample

RATE = 4000  # every codec and telephone line keeps most of this band
WIDTH, HOP = 512, 16  # of the windows, in samples
BINS = slice(32, 224)  # 250 to 1,750 Hz
MOST_LANDMARKS, SOUGHT = 64, 3  # a recording's loudest few are sought among all those of the others
ALIKE_LANDMARKS, ALIKE_WAVES = 0.65, 0.75  # correlations
BLOCK = 256


def landmarks(audio: Audio) -> Array:
    """A unit vector for each peak of loudness, the loudest first."""
    samples = _low_band(audio) if audio.rate >= RATE else np.empty(0)
    if len(samples) < WIDTH:
        return np.empty((0, BINS.stop - BINS.start), np.float16)
    windows, taper = sliding_window_view(samples, WIDTH)[::HOP], np.hanning(WIDTH).astype(np.float32)
    power = np.einsum("ij,ij,j->i", windows, windows, taper**2)
    around = sliding_window_view(np.pad(power, WIDTH // HOP), 2 * WIDTH // HOP + 1).max(axis=1)
    peaks = np.flatnonzero((power == around) & (power > 0))
    spectra = np.abs(np.fft.rfft(windows[peaks[np.argsort(-power[peaks])[:MOST_LANDMARKS]]] * taper))
    fine = np.diff(np.log(spectra + 0.003 * spectra.max(axis=1, keepdims=True) + 1e-30))[:, BINS]
    return np.asarray(fine / (np.linalg.norm(fine, axis=1, keepdims=True) + 1e-9), np.float16)


def near_copies(corpus: Corpus[Audio], marks: Sequence[Array], speakers: Array) -> list[tuple[int, int]]:
    """Pairs of rows that hold the same take under different speakers, given each one's `landmarks`."""
    owners = np.repeat(np.arange(len(marks)), [len(rows) for rows in marks])
    rows, voices = np.vstack(marks, dtype=np.float32), speakers[owners]
    sought = np.flatnonzero(np.arange(len(owners)) - np.searchsorted(owners, owners) < SOUGHT)
    suspects: set[tuple[int, int]] = set()
    for start in range(0, len(sought), BLOCK):
        block = sought[start : start + BLOCK]
        likeness = np.where(voices[block, None] == voices, 0, rows[block] @ rows.T)
        pairs = np.sort(owners[np.column_stack([block, likeness.argmax(axis=1)])])
        suspects.update(map(tuple, pairs[likeness.max(axis=1) > ALIKE_LANDMARKS].tolist()))
    waves = iter(corpus.take(row for pair in sorted(suspects) for row in pair).map(_low_band))
    compared = zip(waves, waves, sorted(suspects))
    return [pair for first, second, pair in compared if wave_likeness(first, second) > ALIKE_WAVES]


def as_one_speaker(corpus: Corpus[Audio], pairs: Sequence[tuple[int, int]]) -> Corpus[Audio]:
    """The speakers of each pair of rows get one name, so that no fold parts them."""
    names = np.array(corpus.column("speaker"))
    for first, second in pairs:
        names[names == names[second]] = names[first]
    renamed = zip(corpus.items, names.tolist())
    return Corpus(tuple(replace(item, columns={**item.columns, "speaker": name}) for item, name in renamed))


def wave_likeness(first: Array, second: Array) -> float:
    """The correlation of two waves where they fit best, if the shorter lies at least half within the other.

    Their spectra are partly flattened first, or any two vowels of one pitch would agree.
    """
    size = quick_size(len(first) + len(second))
    spectra = np.array([np.fft.rfft(wave, size) for wave in (first, second)])
    spectra[:, : size * BINS.start // WIDTH] = 0
    spectra /= np.sqrt(np.abs(spectra).mean(axis=0)) + 1e-9
    # The analytic signal's size does not depend on the phase that a filter or a fraction of a sample adds.
    products = 2 * np.abs(np.fft.ifft(spectra[0] * spectra[1].conj(), size))
    lag = (int(products.argmax()) + len(second)) % size - len(second)
    start, stop = max(lag, 0), min(len(first), len(second) + lag)
    if 2 * (stop - start) < min(len(first), len(second)):
        return 0.0
    one, other = np.fft.irfft(spectra, size)
    shared = np.linalg.norm(one[start:stop]) * np.linalg.norm(other[start - lag : stop - lag])
    return float(products.max() / (shared + 1e-30))


def _low_band(audio: Audio) -> Array:
    samples = resample(audio, rate=RATE).samples
    return np.asarray(samples - samples.mean())
