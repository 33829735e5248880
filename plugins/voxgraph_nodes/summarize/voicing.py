"""Frame descriptors of the spectrum's fine structure: how clear, even and steady the harmonics are."""

from functools import cache
from itertools import pairwise

import numpy as np

from voxgraph import Array, Audio, Frames, internal, ms
from voxgraph_nodes.signal.joining import nearest_values
from voxgraph_nodes.summarize.levelled_spectra import (
    DECIBELS,
    frequencies,
    levelled_spectra,
    mean_power,
    plain_windows,
)

EDGES_HZ = (50, 400, 800, 1400, 2200, 3200, 4500, 8000)
ENVELOPE = slice(0, 20)  # quefrencies in samples
PERIODS = slice(26, 268)  # 60 to 600 Hz
STEADINESS_FRAMES = 2  # steadiness compares a frame with the one so many before


@internal
def voicing_descriptors(audio: Audio, pitch: Frames) -> Frames:
    """Descriptors of each 60 ms of 16 kHz audio, in the groups `voicing` and `harmonics`.

    `voicing` has the cepstral peak and, in seven bands, the harmonics' periodicity, their depth and their
    likeness to those 20 ms before. `harmonics` compares their levels, and is missing where there is no pitch.
    """
    windows, power = plain_windows(audio, ms(60)), mean_power(audio)
    hz, blocks = frequencies(windows), []
    cosines, analysis, synthesis = _transforms(len(hz))
    track = nearest_values(pitch, windows.clock.times(np.arange(len(windows))))
    f0_hz = Frames(track, windows.clock, pitch.columns).column("f0_hz")
    for rows, spectra in levelled_spectra(windows, power, overlap=STEADINESS_FRAMES):
        logs, own = np.log(spectra), slice(STEADINESS_FRAMES, None)
        cepstra = logs @ analysis
        fine = logs - cepstra[:, ENVELOPE] @ synthesis
        described = _cepstral_peak(cepstra[own, PERIODS])
        for low, high in pairwise(EDGES_HZ):
            band = slice(*np.searchsorted(hz, [low, high]))
            found = _ripple(fine[:, band], cosines[band, PERIODS])
            described |= {f"voicing.{name}_{low}_{high}": contour for name, contour in found.items()}
        described |= _harmonics(spectra[own], hz, f0_hz[rows])
        blocks.append(np.array(list(described.values()), np.float32))
    return windows.frames(np.hstack(blocks).T, *described)


@cache
def _transforms(bins: int) -> tuple[Array, ...]:
    """Cosines, bins by quefrencies, and the matrices from log spectrum to cepstrum and back to an envelope.

    Only a quarter of the cepstrum is needed, so a product beats a Fourier transform.
    """
    quefrencies = np.arange(PERIODS.stop)
    cosines = np.cos(np.pi / (bins - 1) * np.outer(np.arange(bins), quefrencies))
    analysis = cosines / (bins - 1)
    analysis[[0, -1]] /= 2  # these bins have no mirror image
    synthesis = (cosines * np.where(quefrencies, 2, 1))[:, ENVELOPE].T
    return tuple(np.ascontiguousarray(matrix, np.float32) for matrix in (cosines, analysis, synthesis))


def _cepstral_peak(cepstra: Array) -> dict[str, Array]:
    levels = DECIBELS * np.log(cepstra * cepstra + 1e-12)
    return {
        "voicing.cepstral_peak": cepstra.max(axis=1),
        "voicing.prominence_db": levels.max(axis=1) - levels.mean(axis=1),
    }


def _ripple(fine: Array, cosines: Array) -> dict[str, Array]:
    """From one band of the log spectrum less its envelope. The first rows are the frames before."""
    centred = fine - fine.mean(axis=1, keepdims=True)
    size = np.sqrt(np.vecdot(centred, centred)) + 1e-2  # the rounding noise of a flat spectrum is no ripple
    now, before = slice(STEADINESS_FRAMES, None), slice(-STEADINESS_FRAMES)
    magnitudes = np.exp(centred[now] / 2)
    relative = magnitudes / magnitudes.sum(axis=1, keepdims=True) - 1 / len(cosines)
    return {
        "periodicity": (cosines.T @ relative.T).max(axis=0),
        "depth_db": DECIBELS * size[now] / len(cosines) ** 0.5,
        "steadiness": np.vecdot(centred[now], centred[before]) / (size[now] * size[before]),
    }


def _harmonics(spectra: Array, hz: Array, f0_hz: Array) -> dict[str, Array]:
    """Each harmonic is the highest of the three bins around its frequency."""
    nearest = np.rint(np.outer(np.nan_to_num(f0_hz), [1, 2, 3, 4]) / hz[1]).astype(int)
    around = np.clip(nearest[..., None] + [-1, 0, 1], 0, len(hz) - 1)
    peaks = spectra[np.arange(len(spectra))[:, None, None], around].max(axis=2)
    h1, h2, h3, h4 = np.where(f0_hz > 0, peaks.T, np.nan)
    third_formant = spectra[:, slice(*np.searchsorted(hz, [2000, 3500]))].max(axis=1)
    ratios = {
        "h1_h2": h1 / h2,
        "h1_h3": h1 / h3,
        "h2_h4": h2 / h4,
        "h1_a3": h1 / third_formant,
        "h1_total": h1 / spectra.sum(axis=1),
    }
    return {f"harmonics.{name}_db": DECIBELS * np.log(ratio) for name, ratio in ratios.items()}
