"""Pitch by the autocorrelation method of Boersma (1993), with Praat's standard costs."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Clock, Duration, Frames, Range, ms
from voxgraph_nodes.signal.fourier import inverse, quick_size, transform
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.cheapest_path import cheapest_path
from voxgraph_nodes.voice.grid import Step, centred_windows
from voxgraph_nodes.voice.levels import local_mean, unvoiced_strength
from voxgraph_nodes.voice.peaks import DEPTH, highest_peaks

PERIODS = 3  # of the lowest pitch, in a window
CANDIDATES = 6  # for each frame, besides "unvoiced"
# Praat's standard costs. Those of a change are stated for frames 10 ms apart.
OCTAVE_COST = 0.01
OCTAVE_JUMP_COST = 0.35
VOICING_CHANGE_COST = 0.14
COST_STEP_SECONDS = 0.01
# A very high voice has more peaks than there are candidates, and the first, which is the true one, must stay.
HIGH_VOICE_COST = 0.12

PitchHz = Annotated[float, Range(10)]
Voicing = Annotated[float, Range(0, 1)]
Silence = Annotated[float, Range(above=0, most=1)]


def pitch(
    audio: Audio,
    *,
    step: Step = ms(10),
    floor_hz: PitchHz = 75,
    ceiling_hz: PitchHz = 600,
    voicing: Voicing = 0.45,
    silence: Silence = 0.03,
) -> Frames:
    """Fundamental frequency, `f0_hz` (missing when unvoiced), and the `strength` of its autocorrelation.

    Args:
        step: Between frames.
        floor_hz: The lowest pitch looked for. The window is three of its periods.
        ceiling_hz: The highest pitch looked for.
        voicing: The strength, from 0 to 1, that a frame needs to count as voiced.
        silence: Frames that stay below this share of the recording's peak are unvoiced.

    >>> from voxgraph.testing import vowel
    >>> round(float(np.median(pitch(vowel(120)).column("f0_hz"))))
    120
    """
    return find_candidates(audio, step, floor_hz, ceiling_hz, voicing, silence).best_track()


@dataclass(frozen=True, eq=False)
class Candidates:
    """The pitches that each frame may have. Candidate 0 is no pitch at all, and spare places hold NaN.

    Args:
        hz: Candidates by frames, as is `strength`.
        unvoiced: The strength of candidate 0 in each frame.
    """

    hz: Array
    strength: Array
    unvoiced: Array
    ceiling_hz: float
    clock: Clock

    def best_track(self, handicap: Array | float = 0) -> Frames:
        """The strongest smooth path, with `handicap` taken off each candidate's strength in choosing it."""
        octaves, cost_scale = np.log2(self.ceiling_hz / self.hz), COST_STEP_SECONDS / self.clock.step
        best = best_candidates(octaves, self.strength - handicap, self.unvoiced, cost_scale)
        frames = np.arange(len(best))
        data = np.array([self.hz[best, frames], np.fmax(self.strength[best, frames], 0)]).T
        return Frames(data, self.clock, ("f0_hz", "strength"))


def find_candidates(
    audio: Audio,
    step: Duration,
    floor_hz: float,
    ceiling_hz: float,
    voicing: float,
    silence: float,
    periods: float = PERIODS,
    shortlist_cost: float = OCTAVE_COST,
) -> Candidates:
    """The peaks of each frame's autocorrelation.

    Args:
        periods: Of the floor, in a window.
        shortlist_cost: What each octave lower counts against a peak, where there are too many to keep.
    """
    check_pitch_range(floor_hz, ceiling_hz, audio.rate)
    windows, clock = centred_windows(audio, periods / floor_hz, step)
    period = int(clock.width / periods)
    unvoiced = unvoiced_strength(audio, windows, hann(clock.width), period, voicing, silence)
    # In a quieter frame, even a perfect candidate loses to a gap in the voicing, so none is looked for.
    audible = np.flatnonzero(unvoiced < 1 + 2 * VOICING_CHANGE_COST * (COST_STEP_SECONDS / clock.step))
    lags = range(max(2, int(audio.rate / ceiling_hz)), period + 2)
    kernel = partial(autocorrelation_peaks, period=period, lags=lags, above=voicing / 2, cost=shortlist_cost)
    lag, strength = np.full((2, 1 + CANDIDATES, len(windows)), np.nan, np.float32)
    lag[1:, audible], strength[1:, audible] = by_blocks(kernel, windows, audible).transpose(1, 2, 0)
    return Candidates(audio.rate / lag, strength, unvoiced, ceiling_hz, clock)


def check_pitch_range(floor_hz: float, ceiling_hz: float, rate: int) -> None:
    if not floor_hz < ceiling_hz <= rate / 2 or floor_hz > rate / 8:
        raise ValueError(
            f"cannot look for pitch from {floor_hz:g} to {ceiling_hz:g} Hz. The floor must be at most "
            f"{rate / 8:g} Hz, and the ceiling above it but at most {rate / 2:g} Hz, half the sample rate"
        )


@cache
def hann(width: int) -> Array:
    return np.hanning(width).astype(np.float32)


@cache
def hann_autocorrelation(width: int, lags: int) -> Array:
    return np.maximum(autocorrelation(np.pad(hann(width), (0, lags))[None], lags), 0.1)


def autocorrelation(frames: Array, lags: int) -> Array:
    """Normalised to one at lag zero. The frames end in enough zeros."""
    spectra = transform(frames)
    spectra *= spectra.conj()
    products = inverse(spectra, frames.shape[1])[:, :lags]
    return np.asarray(products / np.maximum(products[:, :1], 1e-35))


def autocorrelation_peaks(windows: Array, period: int, lags: range, above: float, cost: float) -> Array:
    """Frames by (lag, strength) by candidates: peaks of the frame's autocorrelation over the window's."""
    width, reach = windows.shape[1], lags.stop + DEPTH
    frames = np.zeros((len(windows), quick_size(width + reach)), np.float32)
    np.subtract(windows, local_mean(windows, period), out=frames[:, :width])
    frames[:, :width] *= hann(width)
    correlation = autocorrelation(frames, reach) / hann_autocorrelation(width, reach)
    return highest_peaks(correlation, lags, CANDIDATES, above, cost)


def best_candidates(octaves: Array, strength: Array, unvoiced: Array, cost_scale: float) -> Array:
    """Each frame's candidate on the strongest smooth path. Candidate 0 is no pitch at all.

    Args:
        octaves: How far each candidate lies below the ceiling, candidates by frames.
        unvoiced: The strength of candidate 0 in each frame.
    """
    if not len(unvoiced):
        return np.empty(0, int)
    usable = octaves > 0
    frame_costs = np.where(usable, OCTAVE_COST * octaves - strength, np.float32(np.inf))
    frame_costs[0] = -unvoiced
    # Previous candidate by candidate by frame. The move into the first frame costs nothing.
    costs = np.zeros((len(octaves), *octaves.shape), np.float32)
    moves, height = costs[:, :, 1:], np.where(usable, octaves, 0) * (OCTAVE_JUMP_COST * cost_scale)
    np.abs(np.subtract(height[:, None, :-1], height[:, 1:], out=moves), out=moves)
    moves[0, 1:] = moves[1:, 0] = VOICING_CHANGE_COST * cost_scale
    costs += frame_costs
    return cheapest_path(costs)[1:]
