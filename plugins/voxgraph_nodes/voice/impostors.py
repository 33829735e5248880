"""Sounds that have a pitch but are no voice: rumble, machines' tones, and the ringing of a bang."""

from typing import NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.signal.spans import runs
from voxgraph_nodes.voice.levels import quantile

MIN_SPEECH_FRAMES = 10  # With fewer frames of other sound, a tone or a bang is what was recorded.

# Rumble looks like an unsteady sine, but a voice this low has harmonics.
RUMBLE_CENTRE_HZ, PURE_STRENGTH = (110, 160), 0.99

JUMP = 0.03  # A greater change of pitch from one frame to the next starts a new note.
# A machine's note lasts so many frames or more, and half of them lie within this share of each other.
MACHINE_FRAMES, MACHINE_SPREAD = 4, 0.0015

# A bang rises this far above the level that the sound keeps up for so many frames.
BANG_DB, SUSTAINED_FRAMES = 5, 12
CLEAR_LEAD_DB = 8  # over the loudest syllable
PEAK_DB = 12  # A sound is judged by the frames this near its peak.
SYLLABLE_STRENGTH, SYLLABLE_FACTOR = 0.8, 1.6


class RoughFrames(NamedTuple):
    """What is known of each 30 ms of a recording."""

    f0_hz: Array
    strength: Array
    level_db: Array
    centre_hz: Array  # the frequency that the energy centres on


def rumble(frames: RoughFrames) -> Array:
    """The frames that hold only a low sine, unless it is as regular as a test tone."""
    sines: Array = frames.centre_hz < np.clip(1.5 * frames.f0_hz, *RUMBLE_CENTRE_HZ)
    is_tone = sines.any() and quantile(frames.strength[sines], 0.25) > PURE_STRENGTH
    return sines & (frames.strength < PURE_STRENGTH) if is_tone else sines


def flickers(voiced: Array, strength: Array) -> Array:
    """The frames in which noise is periodic by chance: one alone, or two weak ones, beside longer voicing."""
    found, (starts, stops) = np.zeros_like(voiced), runs(voiced)
    if np.any(stops - starts > 2):
        weak = np.maximum(strength[starts], strength[stops - 1]) < SYLLABLE_STRENGTH
        brief = stops - starts <= np.where(weak, 2, 1)
        found[starts[brief]] = found[stops[brief] - 1] = True
    return found


def machine_tones(frames: RoughFrames) -> Array:
    """The frames of tones that have few harmonics and are far steadier than the voice beside them."""
    f0_hz = frames.f0_hz
    steps, tones = np.abs(np.diff(np.log(f0_hz))), np.zeros(len(f0_hz), bool)
    for start, last in zip(*runs(steps < JUMP)):
        note = slice(start, last + 1)
        if last - start >= MACHINE_FRAMES - 1 and quantile(steps[start:last], 0.5) < MACHINE_SPREAD:
            low, high = quantile(f0_hz[note], 0.25), quantile(f0_hz[note], 0.75)
            tones[note] = (
                high < low * (1 + MACHINE_SPREAD) and quantile(frames.centre_hz[note], 0.5) < 2 * low
            )
    moving = np.count_nonzero((steps > 5 * MACHINE_SPREAD) & ~tones[1:] & ~tones[:-1])
    return tones if moving >= MIN_SPEECH_FRAMES else np.zeros_like(tones)


def bangs(frames: RoughFrames) -> Array:
    """The frames of sounds that are far louder than the voice, and unlike its syllables."""
    found, clear = np.zeros(len(frames.f0_hz), bool), frames.strength > SYLLABLE_STRENGTH
    count = np.count_nonzero(clear)
    if count < MIN_SPEECH_FRAMES:
        return found
    level_db, usual_hz = frames.level_db, quantile(frames.f0_hz[clear], 0.5)
    sustained_db = quantile(level_db[clear], min(max(0.4, 1 - SUSTAINED_FRAMES / count), 0.9))
    for loud in map(slice, *runs(level_db > sustained_db + BANG_DB)):
        sound = with_slopes(level_db, loud)
        top = level_db[sound] > level_db[loud].max() - PEAK_DB
        found[sound] |= not is_sung_or_spoken(frames.f0_hz[sound][top], clear[sound][top], usual_hz)
    # Lively speech has such peaks too, but they have company.
    speech = level_db[clear & ~found]
    if (
        found.any()
        and len(speech) >= MIN_SPEECH_FRAMES
        and level_db[found].max() > quantile(speech, 0.99) + CLEAR_LEAD_DB
    ):
        return found
    return np.zeros_like(found)


def with_slopes(level_db: Array, peak: slice) -> slice:
    """The frames of a peak, with its rise and its decay."""
    start, stop = peak.start, peak.stop
    while start > 0 and level_db[start - 1] < level_db[start]:
        start -= 1
    while stop < len(level_db) and level_db[stop] < level_db[stop - 2 : stop].max(initial=level_db[stop - 1]):
        stop += 1
    return slice(start, stop)


def is_sung_or_spoken(f0_hz: Array, clear: Array, usual_hz: float) -> bool:
    """Whether a sound is mostly periodic, and either held or near the voice's usual pitch."""
    if clear.mean() < 0.5:
        return False
    is_near = 1 / SYLLABLE_FACTOR < quantile(f0_hz[clear], 0.5) / usual_hz < SYLLABLE_FACTOR
    return is_near or len(f0_hz) >= SUSTAINED_FRAMES
