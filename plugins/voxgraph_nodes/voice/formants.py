"""Formants from the poles of a linear predictor, with the settings of Praat's Formant (burg).

Under a window that falls to zero, Burg's method and the autocorrelation method give the same predictor.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Duration, Frames, Range, ms, note_rate
from voxgraph_nodes.signal.emphasis import emphasised
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.gaussian_spectra import band, emphasis, gaussian_power
from voxgraph_nodes.voice.grid import Step, centred_windows, voiced_at
from voxgraph_nodes.voice.lpc import levinson, poles

MARGIN_HZ = 50  # As in Praat, a pole this near either end of the band is no formant.
WINDOW_SECONDS = 0.05
# The usual ceilings of men, women and children, at their usual pitch.
USUAL_F0_HZ, USUAL_CEILING_HZ = (120, 210, 300), (5000, 5500, 7000)

FormantCeiling = Annotated[float, Range(1000, 24000)]


def formants(
    audio: Audio,
    pitch: Frames | None = None,
    *,
    step: Step = ms(10),
    ceiling_hz: FormantCeiling = 5500,
    count: Annotated[int, Range(1, 12)] = 5,
    width: Annotated[Duration, Range(ms(5), ms(500))] = ms(25),
) -> Frames:
    """Frequencies `f1_hz`, `f2_hz`, ... and bandwidths `b1_hz`, ... Those that a frame lacks are missing.

    Args:
        pitch: If given, only the frames that it finds voiced are analysed.
        step: Between frames.
        ceiling_hz: About 5500 suits women, 5000 men and 8000 children. A recording that does not reach it
            is searched as far as it goes, for fewer formants in proportion.
        count: How many formants lie below the ceiling.
        width: The effective length of the Gaussian window, which is half its whole length.

    >>> from voxgraph.testing import vowel
    >>> tracks = formants(vowel(100, (700, 1200, 2600, 3500, 4500)))
    >>> int(np.median(tracks.column("f2_hz")).round(-2))
    1200
    """
    windows, clock = centred_windows(audio, 2 * width.seconds, step)
    rows = np.arange(len(windows))
    if pitch is not None:
        rows = rows[voiced_at(pitch, clock.times(rows))]
    data = np.full((len(windows), 2 * count), np.nan, np.float32)
    data[rows] = window_formants(windows, rows, audio.rate, [ceiling_hz], count)[0]
    return Frames(data, clock, tuple(f"{kind}{n + 1}_hz" for kind in "fb" for n in range(count)))


def formants_at(audio: Audio, times: Array, ceilings_hz: Sequence[float]) -> Array:
    """Ceilings by times by F1 to F3. They are missing where the window would overhang the recording."""
    windows, clock = centred_windows(audio, WINDOW_SECONDS, ms(0.5))
    rows = clock.nearest(times)
    inside = (rows >= 0) & (rows < len(windows))
    hz = np.full((len(ceilings_hz), len(times), 3), np.nan, np.float32)
    hz[:, inside] = window_formants(windows, rows[inside], audio.rate, ceilings_hz, count=5)[:, :, :3]
    return hz


def usual_ceiling_hz(f0_hz: Array) -> float:
    """The formant ceiling that usually suits a voice with these pitches, or a woman's if there are none."""
    voiced = f0_hz[f0_hz > 0]
    median = np.median(voiced) if len(voiced) else USUAL_F0_HZ[1]
    return float(np.interp(median, USUAL_F0_HZ, USUAL_CEILING_HZ))


def window_formants(
    windows: Array, rows: Array, rate: int, ceilings_hz: Sequence[float], count: int
) -> Array:
    """Ceilings by the numbered windows by `count` frequencies and then `count` bandwidths."""
    note_rate(round(min(rate, 2 * max(ceilings_hz))))
    tops = [min(ceiling, rate / 2) for ceiling in ceilings_hz]
    orders = [2 * max(1, round(count * top / ceiling)) for top, ceiling in zip(tops, ceilings_hz)]
    matrices = [lag_matrix(windows.shape[1], rate, top, order) for top, order in zip(tops, orders)]

    def autocorrelations(block: Array) -> Array:
        power = gaussian_power(emphasised(block, emphasis(rate)), max(map(len, matrices)))
        return np.hstack([power[:, : len(matrix)] @ matrix for matrix in matrices])

    lags = np.hsplit(by_blocks(autocorrelations, windows, rows), np.cumsum(np.add(orders, 1))[:-1])
    return np.stack(
        [by_blocks(partial(resonances, top_hz=top, count=count), part) for top, part in zip(tops, lags)]
    )


@lru_cache(maxsize=64)
def lag_matrix(width: int, rate: int, top_hz: float, order: int) -> Array:
    """Bins by lags: from a spectrum to the autocorrelation of its band below `top_hz`, at twice that rate."""
    hz, gain = band(width, rate, top_hz)
    inside = np.clip(hz + hz[1] / 2, 0, top_hz) - np.clip(hz - hz[1] / 2, 0, top_hz)
    return np.asarray((gain * inside)[:, None] * np.cos(np.outer(np.pi * hz / top_hz, np.arange(order + 1))))


def resonances(lags: Array, top_hz: float, count: int) -> Array:
    """Each frame's poles that are clear of both ends of the band, from low to high."""
    audible = np.flatnonzero(lags[:, 0] > 0)
    roots = poles(levinson(lags[audible])[0])
    hz = np.angle(roots) * np.float32(top_hz / np.pi)
    hz[(hz < MARGIN_HZ) | (hz > top_hz - MARGIN_HZ)] = np.nan
    lowest = np.arange(len(roots))[:, None], hz.argsort(axis=1)[:, :count]
    hz, radius = hz[lowest], np.abs(roots[lowest])
    radius[np.isnan(hz)] = np.nan
    found = np.full((len(lags), 2, count), np.nan, np.float32)
    found[audible, 0, : hz.shape[1]] = hz
    found[audible, 1, : hz.shape[1]] = np.abs(np.log(radius)) * (2 * top_hz / np.pi)
    return found.reshape(len(lags), 2 * count)
