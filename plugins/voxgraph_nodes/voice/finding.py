"""A quick look for the voice in a recording: where it is, and at what pitch, over every human range."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Audio, Frames, ms
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.filtering import filtered
from voxgraph_nodes.signal.spans import by_blocks
from voxgraph_nodes.voice.grid import centred_windows
from voxgraph_nodes.voice.impostors import RoughFrames, bangs, flickers, machine_tones, rumble
from voxgraph_nodes.voice.levels import quantile
from voxgraph_nodes.voice.pitch import HIGH_VOICE_COST, find_candidates

RATE = 4000  # The harmonics below 2 kHz are enough, and hiss lies mostly above them.
BAND_HZ = (70, 1500)  # A lower voice is found from its harmonics.
STEP = ms(30)
FLOOR_HZ, CEILING_HZ = 40, 1500
PERIODS = 2.4  # A longer window would blur the pitch of speech, which moves.
VOICING = 0.45
SILENCE = 0.002  # It is this low because a noise may be far louder than the voice.
# A rough voice may repeat best every two or three periods. A very low pitch has to beat those clearly.
LOW_HZ, LOW_HANDICAP, SUBHARMONIC_HANDICAP = 75, 0.08, 0.3

CLEAR_STRENGTH = 0.6
RANGE_DB = 30  # Periodic sound this far below the loud part of the voice belongs to the room.
MIN_RISE_DB = 7  # Noise that is periodic by chance rises less than this above the rest of the noise.


@dataclass(frozen=True, eq=False)
class SoundAndVoice:
    """A recording and its rough pitch track."""

    sound: Audio
    voice: Frames


def find_voice(audio: Audio) -> Frames:
    """A rough pitch track from 40 to 1,500 Hz, every 30 ms. Its `f0_hz` is missing where there is no voice.

    Rumble, bangs, beeps and faint tones do not count as a voice.

    >>> from voxgraph.testing import vowel
    >>> round(float(np.median(find_voice(vowel(55)).column("f0_hz"))))
    55
    """
    check_samples(audio, needed=1)
    low = filtered(audio, *BAND_HZ, rate=RATE)
    found = find_candidates(low, STEP, FLOOR_HZ, CEILING_HZ, VOICING, SILENCE, PERIODS, HIGH_VOICE_COST)
    track = found.best_track(subharmonic_handicap(found.hz))
    f0_hz, strength = track.data.T
    frames = RoughFrames(f0_hz, strength, *level_and_centre(low))
    voiced = (f0_hz > 0) & ~(rumble(frames) | machine_tones(frames) | bangs(frames))
    voiced &= frames.level_db > lowest_voice_db(voiced, strength, frames.level_db)
    voiced &= ~flickers(voiced, strength)
    return Frames(np.array([np.where(voiced, f0_hz, np.nan), strength]).T, track.clock, track.columns)


def subharmonic_handicap(hz: Array) -> Array:
    """For candidates by frames: a cost for each very low one, most if it is a half or a third of another."""
    low, frames = np.nonzero(hz < LOW_HZ)
    others, handicap = hz[:, frames], np.zeros(hz.shape, np.float32)
    ratios = others / hz[low, frames]
    divides = ((np.abs(ratios - 2) < 0.1) | (np.abs(ratios - 3) < 0.15)) & (others >= LOW_HZ)
    handicap[low, frames] = np.where(divides.any(axis=0), SUBHARMONIC_HANDICAP, LOW_HANDICAP)
    return handicap


def level_and_centre(low: Audio) -> tuple[Array, Array]:
    """For the middle half of each frame, its level in dB and the frequency that its energy centres on."""
    windows, clock = centred_windows(low, PERIODS / FLOOR_HZ, STEP)
    middles = windows[:, clock.width // 4 : -clock.width // 4]

    def slope_energy(block: Array) -> Array:
        slopes = block[:, 1:] - block[:, :-1]
        return np.asarray(np.vecdot(slopes, slopes))

    energy = np.vecdot(middles, middles) + 1e-20
    return 10 * np.log10(energy), RATE / (2 * np.pi) * np.sqrt(by_blocks(slope_energy, middles) / energy)


def lowest_voice_db(voiced: Array, strength: Array, level_db: Array) -> float:
    """The level that a frame needs to be the voice. It is infinite if the periodicity may all be chance."""
    clear = voiced & (strength > CLEAR_STRENGTH)
    if not clear.any():
        return np.inf
    loud = quantile(level_db[clear], 0.9)
    if np.count_nonzero(voiced) > 2 / 3 * len(voiced):
        return loud - RANGE_DB
    background = quantile(level_db[~voiced], 0.2)
    if loud < background + MIN_RISE_DB or not np.any(clear[1:] & voiced[:-1]):
        return np.inf
    return max(loud - RANGE_DB, background + MIN_RISE_DB / 2)
