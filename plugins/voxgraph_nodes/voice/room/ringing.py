"""Taking out something struck, such as a glass. Its ringing has a pitch, and would pass for a voice."""

import numpy as np

from voxgraph import Array, Audio, flag
from voxgraph_nodes.signal.blocks import in_blocks
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import quick_size, transform
from voxgraph_nodes.signal.spans import BLOCK_SAMPLES
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.voice.levels import block_powers, power_ratio, quantile, whole_blocks
from voxgraph_nodes.voice.pitch import hann
from voxgraph_nodes.voice.room.noises import AUDIBLE_DB, BLOCK_SECONDS, flag_cover, levels_of

STRIKE_DB, NEW_SOUND_DB = 15, 8  # rises within two blocks, and above the decay
MAX_BLOCKS = 500  # for which a decay is followed
# A partial is judged over so many spectra, in each of which it keeps between these shares of its amplitude.
SPECTRUM_SECONDS, SPECTRA, LEAST_KEPT, MOST_KEPT = 0.015, 8, 0.45, 0.995
LOW_BINS, MOST_KEPT_LOW = 9, 0.94  # Below 600 Hz, a voice's own harmonic can fade slowly and as steadily.
MAX_SURPRISE = 0.005  # the share of a partial's power that the spectrum before does not predict
PARTIAL_SHARE, HARMONIC_ERROR = 0.02, 0.04  # of the strongest partial's amplitude, and of the fundamental


def remove_ringing(audio: Audio) -> Audio:
    """Put faint noise in the place of struck, ringing sounds. A recording without any is unchanged.

    They start at once and die away, with steady partials that are not the harmonics of a voice. One that is
    mixed with speech, or may have covered some, is flagged.
    """
    check_samples(audio, needed=0)
    size = max(1, round(BLOCK_SECONDS * audio.rate))
    if len(audio.samples) < SPECTRA * size:
        return audio
    powers = block_powers(audio.samples, size)
    audible = quantile(powers, 0.95) * power_ratio(AUDIBLE_DB)
    quiet = quantile(powers, 0.05)
    faint = max(quiet, audible * power_ratio(AUDIBLE_DB)) * power_ratio(1)
    rings, mixed, done = [], [], 0
    for start in strikes(audio, audible) // size:
        if start < done:
            continue
        decay = powers[start + 1 : start + MAX_BLOCKS]
        ended = (decay < faint) | (decay > np.minimum.accumulate(decay) * power_ratio(NEW_SOUND_DB))
        done = start + 1 + np.append(ended, True).argmax()
        if start > 1 and powers[start - 2] > powers[start : start + 2].max() / power_ratio(STRIKE_DB):
            mixed.append(start * BLOCK_SECONDS)
        elif is_inharmonic(audio.samples[start * size :][: SPECTRA * size], size):
            if powers[(start + done) // 2] < decay[0] / 2:
                rings.append(slice(max(0, start - 2), done))
            else:  # Something keeps the level up.
                mixed.append(start * BLOCK_SECONDS)
    if mixed:
        flag(f"something rings at {mixed[0]:.2f} s. It is mixed with other sound, and was measured with it")
    if not rings:
        return audio
    samples, random = audio.samples.copy(), np.random.default_rng(0)
    for ring in rings:
        part = samples[ring.start * size : ring.stop * size]
        part[:] = random.normal(0, quiet**0.5, len(part))
    cleaned = Audio(samples, audio.rate)
    if levels := levels_of(cleaned, find_voice(cleaned)):
        flag_cover(levels.voiced, rings)
    return cleaned


def strikes(audio: Audio, audible: float) -> Array:
    """The samples at which a partial starts at once, and goes on as one sine that fades steadily."""
    size = quick_size(max(4, round(SPECTRUM_SECONDS * audio.rate)))

    def are_struck(blocks: Array) -> Array:
        spectra = transform(blocks * hann(size))[:, 1:]
        sizes = np.abs(spectra[: 1 - SPECTRA])
        least = np.full_like(sizes, (audible / 8) ** 0.5)  # A sine's bin has an eighth of its power.
        np.maximum(least[2:], sizes[:-2] * power_ratio(STRIKE_DB / 2), out=least[2:])
        (places,) = (sizes > least).ravel().nonzero()
        rows, bins = np.divmod(places, spectra.shape[1])
        # Spectra by partials. Each value of a fading sine is the same multiple of the one before.
        values = spectra.take(places + spectra.shape[1] * np.arange(SPECTRA)[:, None]).astype(complex)
        earlier, later = values[:-1].T, values[1:].T
        before, after = np.vecdot(earlier, earlier).real, np.vecdot(later, later).real
        kept = np.abs(np.vecdot(earlier, later)) / before
        fading = (kept > LEAST_KEPT) & (kept < np.where(bins < LOW_BINS, MOST_KEPT_LOW, MOST_KEPT))
        steady = kept**2 * before > (1 - MAX_SURPRISE) * after
        return np.bincount(rows[fading & steady], minlength=len(blocks))

    blocks = whole_blocks(audio.samples, size)
    return np.flatnonzero(in_blocks(are_struck, blocks, reach=SPECTRA, size=BLOCK_SAMPLES // size)) * size


def is_inharmonic(decay: Array, size: int) -> bool:
    """Whether a sound has partials above 50 Hz, and they are not mostly the low harmonics of one pitch."""
    sizes = np.abs(np.fft.rfft(decay * np.blackman(len(decay)), 8 * len(decay)))
    least = np.maximum(sizes[:-2], sizes[2:]).clip(PARTIAL_SHARE * sizes.max())
    peaks = 1 + np.flatnonzero(sizes[1:-1] > least)
    peaks = peaks[peaks > 8 * len(decay) / size]  # more than one cycle in a block
    numbers = peaks / np.diff(peaks)[:, None]
    whole = np.abs(numbers - np.rint(numbers)) < HARMONIC_ERROR
    series = (whole.sum(axis=1) > 0.7 * len(peaks)) & (whole & (numbers < 5)).any(axis=1)
    return len(peaks) > 0 and not series.any()
