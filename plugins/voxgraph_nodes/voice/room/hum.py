"""Subtracting mains hum. Unlike a notch filter, this takes nothing from a voice at the same frequencies."""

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
MOST_POWER, SAME_POWER = 0.85, 1.4
HUM_PITCHES_HZ, HUM_SPREAD, MOST_FRAMES = np.array([[50], [60], [100], [120]]), 0.025, 0.8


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
    whole = np.zeros(len(audio.samples), np.float32)  # takes no memory until it is written
    halves = max(2, round(2 * len(powers) / STRETCH_BLOCKS))
    edges = [round(len(powers) * n / halves) for n in range(halves + 1)]
    voiceless: list[float] = []

    def add(start: int, middle: int, stop: int, least: float) -> float:
        """Add one stretch's hum to the whole, but for blocks quieter than `least`, and give its power."""
        own, is_last = powers[start:stop], stop == len(powers)
        part = slice(start * size, None if is_last else stop * size)
        hum = hum_in(Audio(audio.samples[part], audio.rate), own, own > least, loud, voiceless)
        if hum is None:
            return 0
        # Stretches overlap by half, and their fades add up to one everywhere.
        corners = np.array([0, middle - start, stop - start]) * size
        whole[part] += hum * np.interp(np.arange(len(hum)), corners, [start == 0, 1, is_last])
        return float(hum.var())

    silent = loud * power_ratio(DIGITAL_SILENCE_DB) + 1e-12
    fitted = {stretch: add(*stretch, silent) for stretch in zip(edges, edges[1:], edges[2:])}
    found = [power for power in fitted.values() if power]
    missed = [stretch for stretch, power in fitted.items() if not power]
    if len(found) < min(MIN_STRETCHES, len(missed) / 2) or not found:
        return audio
    # Where the hum starts or stops, the quietest blocks are those without it, and mislead the fit.
    usual, strong = quantile(np.array(found), 0.5), loud * power_ratio(STRONG_DB)
    missed = [stretch for stretch in missed if not add(*stretch, usual / 2)]
    spoilt = sum(powers[start:stop].max() > strong for start, _, stop in missed)
    rest = Audio(np.subtract(audio.samples, whole, out=whole), audio.rate)
    left = rest.samples.var()
    if left < usual * power_ratio(DIGITAL_SILENCE_DB):  # Rounding errors would look like a voice.
        return Audio(np.zeros_like(whole), audio.rate)
    if usual > strong and spoilt > MAX_MISSED_SHARE * len(found):
        flag("mains hum could be taken out of only a part of the recording")
    elif left < usual * power_ratio(WAVER_DB) and np.any(find_voice(rest).column("f0_hz") > 0):
        flag("the recording is nearly all mains hum, and what is left of it may be the mains too")
    return rest


def hum_in(stretch: Audio, powers: Array, usable: Array, loud: float, voiceless: list[float]) -> Array | None:
    """The samples of the hum in one stretch, if it has any. `powers` and `usable` are of its blocks."""
    faint = loud * power_ratio(FAINT_DB)
    # Hum is never louder than the quietest moments, so a clean recording is done with here.
    if np.count_nonzero(usable) < MIN_QUIET_BLOCKS or quantile(powers[usable], 0.03) < faint:
        return None
    for hz in mains_frequencies(stretch, usable, faint / 2):
        hum = without_voice(fit_hum(stretch, hz, usable), loud, voiceless)
        if hum.var() < faint:
            continue
        if np.var(stretch.samples - hum) < hum.var() * power_ratio(MISFIT_DB):
            return stretch.samples  # There is nothing else, and what the fit left would look like a voice.
        kept = np.append(usable, usable[-1]).repeat(round(BLOCK_SECONDS * stretch.rate))
        return np.asarray(hum * kept[: len(hum)])
    return None


def without_voice(fit: HumFit, loud: float, voiceless: list[float]) -> Array:
    """The samples of a fit, less the harmonics that a held vowel has in common with the mains.

    Args:
        voiceless: The powers of the fits so far that held no vowel, to which this one's may be added. Since a
            vowel would add power, a fit that is no stronger than those is not searched for one.
    """
    powers = np.square(np.abs(fit.amplitudes)) / 2
    is_main = powers.sum() > loud * power_ratio(MAIN_SOUND_DB)
    if not is_main and len(voiceless) >= 3 and powers.sum() < SAME_POWER * min(voiceless[-3:]):
        return waveform(fit.amplitudes, fit.phases)
    of_voice = wavering_harmonics(fit, powers.sum() * power_ratio(MISFIT_DB if is_main else WAVER_DB))
    if not of_voice.any():
        voiceless.append(powers.sum())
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
    near = np.abs(f0_hz / HUM_PITCHES_HZ - 1) < HUM_SPREAD
    if near.sum(axis=1).max() < MOST_FRAMES * len(f0_hz):
        return False
    second = audio.samples[: audio.rate]
    powers = np.square(np.abs(np.fft.rfft(second * np.hanning(len(second)))))
    numbers = np.linspace(0, audio.rate / 2 / np.nanmedian(f0_hz), len(powers)).round()
    levelled = np.sqrt(np.bincount(numbers.astype(int), powers * numbers**2))[1:BUZZ_HARMONICS]
    return bool(levelled.max() < FORMANT_RISE * levelled[0])
