"""Subtracting mains hum. Unlike a notch filter, this takes nothing from a voice at the same frequencies."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from voxgraph import Array, Audio, Frames, flag
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.voice.levels import block_powers, power_ratio, quantile
from voxgraph_nodes.voice.room.hum_fitting import (
    BLOCK_SECONDS,
    MIN_QUIET_BLOCKS,
    SEARCH_RATE,
    HumFit,
    fit_hum,
    mains_frequencies,
    per_sample,
    waveform,
)

STRETCH_BLOCKS = 50  # Two seconds are long enough to hold a quiet moment, and short enough to follow a drift.
MIN_STRETCHES = 5  # In a long recording, fewer with hum may be chance.
MAX_MISSED_SHARE = 0.05
# Levels are relative to the recording's loud parts.
DIGITAL_SILENCE_DB = -80
FAINT_DB = -35  # Fainter hum moves no measure much, and is left alone.
STRONG_DB = -25
MAIN_SOUND_DB = -5
# Relative to a fit: what it leaves of true hum at most, and of a held vowel in the background at least.
MISFIT_DB, WAVER_DB = -35, -20
# A vowel is held if its pitch stays within the first share, and meets the hum where it is within the second.
HELD_SPREAD, SAME_FREQUENCY = 0.05, 0.015
# Hum's harmonics fall by 6 dB an octave or faster. One that rises this far above that slope is a formant.
FORMANT_RISE = 1.7
# With so many harmonics this near the slope, the sound may be a buzz or a sawtooth that stands for a voice.
BUZZ_HARMONICS, BUZZ_SIZE = 15, 0.3
MOST_POWER = 0.85
HUM_PITCHES_HZ, HUM_SPREAD, MOST_FRAMES = (50, 60, 100, 120), 0.025, 0.8


def remove_hum(audio: Audio) -> Audio:
    """Subtract mains hum at 50 or 60 Hz, with its harmonics. A recording without any is unchanged.

    The hum may be up to 2% off, and may drift. A held vowel at a multiple of its frequency is kept.

    >>> from voxgraph.testing import tone, vowel
    >>> humming = Audio(vowel(220).samples + tone(100, level=0.05).samples, 16000)
    >>> bool(np.abs(remove_hum(humming).samples - vowel(220).samples).max() < 0.005)
    True
    """
    check_samples(audio, needed=0)
    if audio.rate < SEARCH_RATE or audio.duration < (MIN_QUIET_BLOCKS + 1) * BLOCK_SECONDS:
        return audio
    size = round(BLOCK_SECONDS * audio.rate)
    powers = block_powers(audio.samples, size)
    loud = quantile(powers, 0.98)
    cleaned, found, missed = cache(audio.samples.copy), [], []  # copied only once there is hum

    def subtract(blocks: slice, fade: Array, least: float) -> float:
        """Take the hum out of one stretch, but for blocks quieter than `least`, and give its power."""
        part = slice(blocks.start * size, None if blocks.stop == len(powers) else blocks.stop * size)
        hum = hum_in(Audio(audio.samples[part], audio.rate), powers[blocks], powers[blocks] > least, loud)
        if hum is None:
            return 0
        cleaned()[part] -= hum * per_sample(fade, size, len(hum))
        return float(hum.var())

    for blocks, fade in stretches(len(powers)):
        if power := subtract(blocks, fade, loud * power_ratio(DIGITAL_SILENCE_DB) + 1e-12):
            found.append(power)
        else:
            missed.append((blocks, fade))
    if len(found) < min(MIN_STRETCHES, len(missed) / 2) or not found:
        return audio
    # Where the hum starts or stops, the quietest blocks are those without it, and mislead the fit.
    usual, strong = quantile(np.array(found), 0.5), loud * power_ratio(STRONG_DB)
    missed = [(blocks, fade) for blocks, fade in missed if not subtract(blocks, fade, usual / 2)]
    spoilt = sum(powers[blocks].max() > strong for blocks, _ in missed)
    rest = Audio(cleaned(), audio.rate)
    if usual > strong and spoilt > MAX_MISSED_SHARE * len(found):
        flag("mains hum could be taken out of only a part of the recording")
    elif rest.samples.var() < usual * power_ratio(WAVER_DB) and np.any(find_voice(rest).column("f0_hz") > 0):
        flag("the recording is nearly all mains hum, and what is left of it may be the mains too")
    return rest


def stretches(count: int) -> Iterator[tuple[slice, Array]]:
    """Runs of blocks that overlap by half, each with a fade. The fades add up to one everywhere."""
    halves = max(2, round(2 * count / STRETCH_BLOCKS))
    edges = [round(count * n / halves) for n in range(halves + 1)]
    for n in range(1, halves):
        start, middle, stop = edges[n - 1 : n + 2]
        first, last = float(start == 0), float(stop == count)
        yield slice(start, stop), np.interp(np.arange(start, stop), (start, middle, stop), (first, 1, last))


def hum_in(stretch: Audio, powers: Array, usable: Array, loud: float) -> Array | None:
    """The samples of the hum in one stretch, if it has any. `powers` and `usable` are of its blocks."""
    faint = loud * power_ratio(FAINT_DB)
    # Hum is never louder than the quietest moments, so a clean recording is done with here.
    if np.count_nonzero(usable) < MIN_QUIET_BLOCKS or quantile(powers[usable], 0.03) < faint:
        return None
    for hz in mains_frequencies(stretch, usable, faint / 2):
        hum = without_voice(fit_hum(stretch, hz, usable), loud)
        if hum.var() < faint:
            continue
        if np.var(stretch.samples - hum) < hum.var() * power_ratio(MISFIT_DB):
            return stretch.samples  # There is nothing else, and what the fit left would look like a voice.
        blocks = np.arange(len(hum)) // round(BLOCK_SECONDS * stretch.rate)
        return np.where(usable.take(blocks, mode="clip"), hum, 0)
    return None


def without_voice(fit: HumFit, loud: float) -> Array:
    """The samples of a fit, less the harmonics that a held vowel has in common with the mains."""
    powers = np.square(np.abs(fit.amplitudes)) / 2
    is_main = powers.sum() > loud * power_ratio(MAIN_SOUND_DB)
    of_voice = wavering_harmonics(fit, powers.sum() * power_ratio(MISFIT_DB if is_main else WAVER_DB))
    if is_main and powers[of_voice].sum() < MOST_POWER * powers.sum():
        of_voice |= steady_harmonics(powers)
    return waveform(np.where(of_voice, 0, fit.amplitudes), fit.phases)


def wavering_harmonics(fit: HumFit, min_power: float) -> Array:
    """Which harmonics may belong to a held vowel. No voice is quite steady, so it shows in the rest."""
    numbers = np.arange(len(fit.amplitudes))
    if fit.weights @ np.square(fit.rest.samples) < min_power:
        return np.zeros(len(numbers), bool)
    voice = find_voice(fit.rest)
    f0_hz, weights = voice.column("f0_hz")[:, None], fit.weights[(voice.times * fit.rest.rate).astype(int)]
    if not np.any(weights @ (np.abs(f0_hz / f0_hz.T - 1) < HELD_SPREAD) > weights.sum() / 2):
        return np.zeros(len(numbers), bool)
    multiples = numbers * fit.hz / f0_hz
    shared = np.abs(multiples - np.rint(multiples)) < SAME_FREQUENCY * multiples
    return np.asarray(weights @ shared > weights.sum() / 5)


def steady_harmonics(powers: Array) -> Array:
    """Which harmonics of the main sound belong to a perfectly steady vowel, such as a synthetic one.

    Above 120 Hz all do, and at 50 or 60 Hz none do. In between, only the shape of the spectrum can tell.
    """
    numbers = np.arange(len(powers))
    fundamental = max(n for n in numbers[1:] if powers[::n].sum() >= MOST_POWER * powers.sum())
    own: Array = numbers % fundamental == 0
    if fundamental != 2:
        return own if fundamental > 2 else np.zeros_like(own)
    levelled = (np.sqrt(powers) * numbers)[own][1:]
    is_rich = np.count_nonzero(levelled > BUZZ_SIZE * levelled[0]) > BUZZ_HARMONICS
    return own if is_rich or levelled.max() > FORMANT_RISE * levelled[0] else np.zeros_like(own)


def may_be_mains(audio: Audio, voice: Frames) -> bool:
    """Whether a voice stays at a pitch of hum throughout and has no formant, like a buzz or unsteady hum."""
    f0_hz = voice.column("f0_hz")
    if np.mean(np.abs(f0_hz[:, None] / HUM_PITCHES_HZ - 1) < HUM_SPREAD, axis=0).max() < MOST_FRAMES:
        return False
    second = audio.samples[: audio.rate]
    powers = np.square(np.abs(np.fft.rfft(second * np.hanning(len(second)))))
    numbers = np.linspace(0, audio.rate / 2 / np.nanmedian(f0_hz), len(powers)).round()
    levelled = np.sqrt(np.bincount(numbers.astype(int), powers * numbers**2))[1:BUZZ_HARMONICS]
    return bool(levelled.max() < FORMANT_RISE * levelled[0])
