"""Frame descriptors of the spectrum's fine structure: how clear, even and steady the harmonics are."""

from functools import cache
from itertools import pairwise

import numpy as np

from voxgraph import Array, Audio, Frames, internal, ms
from voxgraph_nodes.signal.fourier import inverse
from voxgraph_nodes.signal.joining import nearest_values
from voxgraph_nodes.summarize.levelled_spectra import DECIBELS, RATE, Hop, band, descriptors

EDGES_HZ = (50, 400, 800, 1400, 2200, 3200, 4500, 8000)
SIZE = 1024  # of the transform of a 60 ms window
ENVELOPE = slice(0, 20)  # quefrencies in samples
PERIODS = slice(26, 268)  # 60 to 600 Hz
STEADINESS_SECONDS = 0.02  # Steadiness compares a frame with the one so long before.


@internal
def voicing_descriptors(audio: Audio, pitch: Frames, *, hop: Hop = ms(10)) -> Frames:
    """Descriptors of each 60 ms of 16 kHz audio, in the groups `voicing` and `harmonics`.

    `voicing` has the cepstral peak and, in seven bands, the harmonics' periodicity, their depth and their
    likeness to those 20 ms before. `harmonics` compares their levels, and is missing where there is no pitch.

    Args:
        hop: From one frame to the next.
    """
    earlier, cosines = round(STEADINESS_SECONDS / hop.seconds), _cosines()
    f0_hz = Frames(pitch.column("f0_hz")[:, None], pitch.clock, ("f0_hz",), pitch.index)

    def describe(spectra: Array, times: Array, _: float) -> dict[str, Array]:
        logs = np.log(spectra)
        cepstra = inverse(logs, SIZE)
        described = _cepstral_peak(cepstra[earlier:, PERIODS])
        cepstra[:, 1 : ENVELOPE.stop] *= 2  # for their mirror images
        fine = logs - cepstra[:, ENVELOPE] @ cosines[:, ENVELOPE].T
        fine = np.ascontiguousarray(fine.T)
        for low, high in pairwise(EDGES_HZ):
            bins = band(spectra, low, high)
            found = _ripple(fine[bins], cosines[bins, PERIODS], earlier)
            described |= {f"voicing.{name}_{low}_{high}": contour for name, contour in found.items()}
        return described | _harmonics(spectra[earlier:], nearest_values(f0_hz, times)[:, 0])

    return descriptors(audio, ms(60), hop, earlier, describe)


@cache
def _cosines() -> Array:
    """Bins by quefrencies."""
    turns = np.outer(np.arange(SIZE // 2 + 1), np.arange(PERIODS.stop)) % SIZE
    return np.asarray(np.cos(2 * np.pi / SIZE * np.arange(SIZE)).astype(np.float32)[turns])


def _cepstral_peak(cepstra: Array) -> dict[str, Array]:
    levels = DECIBELS * np.log(cepstra * cepstra + 1e-12)
    return {
        "voicing.cepstral_peak": cepstra.max(axis=1),
        "voicing.prominence_db": levels.max(axis=1) - levels.sum(axis=1) / levels.shape[1],
    }


def _ripple(fine: Array, cosines: Array, earlier: int) -> dict[str, Array]:
    """From one band of the log spectrum less its envelope, bins by frames."""
    ones = np.ones(len(fine), np.float32)
    centred = fine - ones @ fine / len(fine)
    size = np.sqrt(ones @ np.square(centred)) + 1e-2  # The rounding noise of a flat spectrum is no ripple.
    now, before = centred[:, earlier:], centred[:, :-earlier]
    magnitudes = np.exp(now / 2)
    relative = magnitudes / (ones @ magnitudes) - 1 / len(fine)
    return {
        "periodicity": (relative.T @ cosines).max(axis=1),
        "depth_db": DECIBELS / len(fine) ** 0.5 * size[earlier:],
        "steadiness": ones @ (now * before) / (size[earlier:] * size[:-earlier]),
    }


def _harmonics(spectra: Array, f0_hz: Array) -> dict[str, Array]:
    """Each harmonic is the highest of the three bins around its frequency."""
    nearest = np.rint(np.outer([1, 2, 3, 4], np.fmax(f0_hz, 0)) * (SIZE / RATE)).astype(int)
    around = np.minimum(np.maximum(np.add.outer([-1, 0, 1], nearest), 0), SIZE // 2)
    h1, h2, h3, h4 = np.where(f0_hz > 0, spectra[np.arange(len(spectra)), around].max(axis=0), np.nan)
    third_formant = spectra[:, band(spectra, 2000, 3500)].max(axis=1)
    ratios = {
        "h1_h2": h1 / h2,
        "h1_h3": h1 / h3,
        "h2_h4": h2 / h4,
        "h1_a3": h1 / third_formant,
        "h1_total": h1 / spectra.sum(axis=1),
    }
    return {f"harmonics.{name}_db": DECIBELS * np.log(ratio) for name, ratio in ratios.items()}
