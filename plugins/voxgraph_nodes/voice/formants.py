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
from voxgraph_nodes.voice.gaussian_spectra import EMPHASIS_FROM_HZ, band, emphasis, gaussian_power
from voxgraph_nodes.voice.grid import Step, centred_windows, voiced_at
from voxgraph_nodes.voice.levels import quantile
from voxgraph_nodes.voice.lpc import levinson, poles

MARGIN_HZ = 50  # As in Praat, a pole this near either end of the band is no formant.
WINDOW_SECONDS = 0.05
GLOTTAL_HZ = 250  # The spectrum of the glottis falls only above about this.
# The bass, which lies below any F1, may have this share of the power that lies below the second frequency.
BASS_HZ, LOW_FORMANTS_HZ, MOST_BASS = 150, 1500, 0.05
# The usual ceilings of men, women and children, at their usual pitch.
USUAL_F0_HZ, USUAL_CEILING_HZ = (120, 210, 300), (5000, 5500, 7000)
NEAR_CEILINGS = (0.92, 1.1)
BANDWIDTH_COSTS, MISSING_BANDWIDTH_HZ = np.array([1, 1, 0.25]), 1000  # of the logarithms of B1 to B3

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
    note_rate(round(min(audio.rate, 2 * ceiling_hz)))
    data[rows] = window_formants(windows, rows, audio.rate, [ceiling_hz], count)[0]
    return Frames(data, clock, tuple(f"{kind}{n + 1}_hz" for kind in "fb" for n in range(count)))


def formants_at(audio: Audio, times: Array, ceilings_hz: Sequence[float]) -> Array:
    """Ceilings by times by F1 to F3, under a slightly lower or higher ceiling, whichever is clearer.

    A ceiling that is guessed from the pitch may be too low, and then a spare pole passes for F2 of a front
    vowel.
    """
    hz = formants_and_bandwidths_at(audio, times, np.outer(NEAR_CEILINGS, ceilings_hz).ravel().tolist())
    hz = hz.reshape(len(NEAR_CEILINGS), len(ceilings_hz), len(times), 6)
    best = bandwidth_costs(hz).argmin(axis=0)
    return np.asarray(np.take_along_axis(hz[..., :3], best[None, ..., None], axis=0)[0])


def bandwidth_costs(hz: Array) -> Array:
    """What counts against each analysis, whose F1 to F3 and B1 to B3 lie along the last axis."""
    return np.asarray(np.log(np.nan_to_num(hz[..., 3:], nan=MISSING_BANDWIDTH_HZ).clip(1)) @ BANDWIDTH_COSTS)


def formants_and_bandwidths_at(
    audio: Audio, times: Array, ceilings_hz: Sequence[float], free_tilt: bool = False
) -> Array:
    """Ceilings by times by F1 to F3 and B1 to B3. They are missing where the window overhangs the sound."""
    windows, clock = centred_windows(audio, WINDOW_SECONDS, ms(0.5))
    rows = clock.nearest(times)
    inside = (rows >= 0) & (rows < len(windows))
    hz = np.full((len(ceilings_hz), len(times), 6), np.nan, np.float32)
    found = window_formants(windows, rows[inside], audio.rate, ceilings_hz, 5, free_tilt)
    hz[:, inside] = found[:, :, [0, 1, 2, 5, 6, 7]]
    return hz


def usual_ceiling_hz(f0_hz: Array) -> float:
    """The formant ceiling that usually suits a voice with these pitches, or a woman's if there are none."""
    voiced = f0_hz[f0_hz > 0]
    median = quantile(voiced, 0.5) if len(voiced) else USUAL_F0_HZ[1]
    return float(np.interp(median, USUAL_F0_HZ, USUAL_CEILING_HZ))


def window_formants(
    windows: Array, rows: Array, rate: int, ceilings_hz: Sequence[float], count: int, free_tilt: bool = False
) -> Array:
    """Ceilings by the numbered windows by `count` frequencies and then `count` bandwidths.

    Args:
        free_tilt: Unlike Praat, even out the bass, and add a real pole for the slope of the voice's spectrum.
            Both would otherwise pull on the formants.
    """
    tops_hz, width = np.minimum(ceilings_hz, rate / 2), windows.shape[1]
    orders = 2 * np.maximum(1, np.rint(count * tops_hz / ceilings_hz).astype(int)) + free_tilt
    found = np.empty((len(rows), len(orders), 2 * count), np.float32)

    def autocorrelations(matrix: Array, block: Array) -> Array:
        power = gaussian_power(emphasised(block, emphasis(rate)), len(matrix))
        if free_tilt:
            power = with_even_bass(power, band(width, rate, rate / 2)[0][: len(matrix)])
        return np.asarray(power.astype(np.float64, copy=False) @ matrix)

    # Analyses of one order are solved together, since a short recording has too few frames to fill a block.
    for order in set(orders.tolist()):
        same = tops_hz[orders == order]
        lags = by_blocks(
            partial(autocorrelations, lag_matrix(width, rate, tuple(same), order)), windows, rows
        )
        with_tops = np.empty((len(rows), len(same), order + 2))
        with_tops[..., :-1], with_tops[..., -1] = lags.reshape(len(rows), len(same), order + 1), same
        solved = by_blocks(
            lambda block: resonances(block[:, :-1], block[:, -1:], count), with_tops.reshape(-1, order + 2)
        )
        found[:, orders == order] = solved.reshape(len(rows), len(same), 2 * count)
    return found.swapaxes(0, 1)


def with_even_bass(power: Array, hz: Array) -> Array:
    """Spectra whose pre-emphasis starts higher, less the boom that a close microphone or a room adds."""
    power = power * (hz**2 + GLOTTAL_HZ**2) / (hz**2 + EMPHASIS_FROM_HZ**2)
    bass = 1 / (1 + (hz / BASS_HZ) ** 4)
    excess = power @ bass / (MOST_BASS * power @ (hz < LOW_FORMANTS_HZ) + 1e-30)
    return np.asarray(power / (1 + np.outer(np.maximum(excess - 1, 0), bass)))


@lru_cache(maxsize=64)
def lag_matrix(width: int, rate: int, tops_hz: tuple[float, ...], order: int) -> Array:
    """From a spectrum's bins to the autocorrelation of the band below each top, at twice that rate."""
    matrix = np.zeros((len(band(width, rate, max(tops_hz))[0]), len(tops_hz), order + 1))
    for number, top_hz in enumerate(tops_hz):
        hz, gain = band(width, rate, top_hz)
        inside = np.clip(hz + hz[1] / 2, 0, top_hz) - np.clip(hz - hz[1] / 2, 0, top_hz)
        cosines = np.cos(np.outer(np.pi * hz / top_hz, np.arange(order + 1)))
        matrix[: len(hz), number] = (gain * inside)[:, None] * cosines
    return matrix.reshape(len(matrix), -1)


def resonances(lags: Array, tops_hz: Array, count: int) -> Array:
    """Each frame's poles that are clear of both ends of its band, from low to high. `tops_hz` is a column."""
    audible = np.flatnonzero(lags[:, 0] > 0)
    roots, top_hz = poles(levinson(lags[audible])[0]), tops_hz[audible]
    hz_per_radian = np.float32(top_hz / np.pi)
    hz = np.angle(roots) * hz_per_radian
    hz[(hz < MARGIN_HZ) | (hz > top_hz - MARGIN_HZ)] = np.nan
    lowest = np.arange(len(roots))[:, None], hz.argsort(axis=1)[:, :count]
    hz, radius = hz[lowest], np.abs(roots[lowest])
    radius[np.isnan(hz)] = np.nan
    found = np.full((len(lags), 2, count), np.nan, np.float32)
    found[audible, 0, : hz.shape[1]] = hz
    found[audible, 1, : hz.shape[1]] = np.abs(np.log(radius)) * (2 * hz_per_radian)
    return found.reshape(len(lags), 2 * count)
