"""Turning down bangs and bursts of noise, which would pass for speech or make the speech pass for silence."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Audio, Frames, flag
from voxgraph_nodes.signal.checks import check_source
from voxgraph_nodes.signal.remembering import remembered
from voxgraph_nodes.signal.spans import moving_sums, runs
from voxgraph_nodes.voice.grid import voiced_at
from voxgraph_nodes.voice.levels import block_powers, power_ratio, quantile

BLOCK_SECONDS = 0.02
PAUSE_BLOCKS = 12  # The background is judged from stretches with no voice that are this long.
SILENT_DB = -150.0
# Levels are relative to the loud part of the voice.
AUDIBLE_DB = -25  # `sounding` takes anything louder for speech.
CONSONANT_DB = 6  # No consonant is louder.
BREATH_DB = -12  # No breath or click of the lips is louder.
CONSONANT_BLOCKS = 15  # No consonant is longer, or further from the voice.
VOWEL_BLOCKS = 4
EVEN_DB = 6  # Hoarse or whispered syllables rise and fall by more.


@dataclass(frozen=True, eq=False)
class Levels:
    """A recording's level in dB in each block of `size` samples, and whether the block holds the voice."""

    db: Array
    voiced: Array
    size: int
    voice_db: float
    background_db: float


@remembered
def levels_of(audio: Audio, voice: Frames) -> Levels | None:
    """None if there is no voice. With no pause in which to hear it, the background counts as silent."""
    size = max(1, round(BLOCK_SECONDS * audio.rate))
    powers = block_powers(audio.samples, size) + power_ratio(SILENT_DB)
    voiced = voiced_at(voice, (np.arange(len(powers)) + 0.5) * size / audio.rate)
    if not voiced.any():
        return None
    db = 10 * np.log10(powers)
    pauses = moving_sums(db, PAUSE_BLOCKS)[moving_sums(voiced, PAUSE_BLOCKS) == 0] / PAUSE_BLOCKS
    background_db = quantile(pauses, 0.1) if len(pauses) else SILENT_DB
    # What is louder than the gaps between the words is not there all the time.
    if background_db > quantile(db, 0.05) + 6:
        background_db = SILENT_DB
    return Levels(db, voiced, size, quantile(db[voiced], 0.9), background_db)


def remove_noises(audio: Audio, voice: Frames) -> Audio:
    """Turn bangs and bursts of noise down to the background. A recording without any is unchanged.

    A noise is voiceless sound that is too loud for a consonant, or that stands apart from the voice. One that
    may have covered some speech is flagged.

    Args:
        voice: What `find_voice` found in the same recording.
    """
    check_source(audio, voice.clock.duration, "the voice")
    levels = levels_of(audio, voice)
    if levels is None or not (noises := find_noises(levels)):
        return audio
    samples, size = audio.samples.copy(), levels.size
    quiet_db = min(quantile(levels.db, 0.05), levels.voice_db + AUDIBLE_DB - 10)
    for noise in noises:
        # Each block's gain holds throughout it. The ramps between blocks lie in the one with the higher gain.
        gains = np.pad(10 ** (np.minimum(0, quiet_db - levels.db[noise]) / 20), 2, constant_values=1)
        edges, near = np.arange(noise.start - 1, noise.stop + 2) * size, widened(noise, 1)
        places = np.arange(near.start * size, min(near.stop * size, len(samples)))
        samples[places] *= np.interp(places, edges, np.minimum(gains[1:], gains[:-1]))
    count, seconds = sum(noise.stop - noise.start for noise in noises), size / audio.rate
    if not flag_cover(levels.voiced, noises) and count > levels.voiced.sum():
        flag(f"{count * seconds:.1f} s of voiceless sound, more than there is voice, were left out as noise")
    return Audio(samples, audio.rate)


def find_noises(levels: Levels) -> list[slice]:
    """The blocks of each noise."""
    audible_db = max(levels.voice_db + AUDIBLE_DB, levels.background_db + 6)
    voiceless = map(slice, *runs((levels.db > audible_db) & ~levels.voiced))
    return [blocks for blocks in voiceless if is_noise(levels, blocks)]


def is_noise(levels: Levels, blocks: slice) -> bool:
    """Whether a voiceless sound is too loud, too long and even, or too far from the voice to be speech."""
    db = levels.db[blocks] - levels.voice_db
    if db.max() < BREATH_DB:
        return False
    even = np.count_nonzero(db > quantile(db, 0.75) - EVEN_DB)
    is_even = even > 0.75 * len(db)
    if levels.voiced[widened(blocks, 1)].any():
        # It may be consonants in a row, or the rough start of a loud vowel, so the limits are wider.
        near = widened(blocks, VOWEL_BLOCKS)
        vowel_db = levels.db[near][levels.voiced[near]].max() - levels.voice_db
        too_loud = db.max() > max(vowel_db, CONSONANT_DB) + CONSONANT_DB
        return bool(too_loud or (is_even and even > 2 * CONSONANT_BLOCKS))
    close = levels.voiced[widened(blocks, CONSONANT_BLOCKS)].any() or may_cover_speech(levels.voiced, blocks)
    return bool(db.max() > CONSONANT_DB or not close or (is_even and even > CONSONANT_BLOCKS))


def may_cover_speech(voiced: Array, noise: slice) -> bool:
    """Whether the voice touches a noise, or comes close to it on both sides."""
    near = widened(noise, 2 * CONSONANT_BLOCKS)
    between = voiced[near.start : noise.start].any() and voiced[noise.stop : near.stop].any()
    return bool(between or voiced[widened(noise, 1)].any())


def flag_cover(voiced: Array, noises: list[slice]) -> bool:
    """Flag the first noise that may cover some speech, and say whether there is one."""
    if starts := [noise.start * BLOCK_SECONDS for noise in noises if may_cover_speech(voiced, noise)]:
        flag(f"a loud noise at {starts[0]:.2f} s may cover some speech. It was left out")
    return bool(starts)


def widened(blocks: slice, reach: int) -> slice:
    return slice(max(0, blocks.start - reach), blocks.stop + reach)
