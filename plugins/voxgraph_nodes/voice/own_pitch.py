"""Pitch in each voice's own range.

Praat's standard range suits most voices, and its figures are those that people know. So it is left only
for a voice that goes beyond it, or where the tracker strays far from the voice within it.
"""

from dataclasses import replace

import numpy as np

from voxgraph import Array, Audio, Frames, flag, ms
from voxgraph_nodes.signal.checks import check_source
from voxgraph_nodes.voice.finding import subharmonic_handicap
from voxgraph_nodes.voice.grid import Step, voiced_at
from voxgraph_nodes.voice.levels import quantile
from voxgraph_nodes.voice.pitch import (
    HIGH_VOICE_COST,
    OCTAVE_COST,
    PitchHz,
    Silence,
    Voicing,
    find_candidates,
    pitch,
)
from voxgraph_nodes.voice.pitch_range import STANDARD_CEILING_HZ, STANDARD_FLOOR_HZ, PitchRange, range_of
from voxgraph_nodes.voice.room.hum import may_be_mains

STRAY_FACTOR = 1.8  # A pitch this far beyond the voice's extremes is an error.
# The shares of the voiced frames that may stray: more would set `f0_p95_hz`. Very low ones are often creak.
MAX_STRAY_SHARE, MAX_CREAK_SHARE = 0.05, 0.25
NEAR_SECONDS = np.linspace(-0.21, 0.21, 15)[:, None]  # where the rough track is asked about each frame


def own_pitch(
    audio: Audio,
    voice: Frames,
    *,
    step: Step = ms(10),
    floor_hz: PitchHz | None = None,
    ceiling_hz: PitchHz | None = None,
    voicing: Voicing = 0.45,
    silence: Silence = 0.03,
    usual_floor_hz: PitchHz = STANDARD_FLOOR_HZ,
    usual_ceiling_hz: PitchHz = STANDARD_CEILING_HZ,
) -> Frames:
    """What `pitch` gives, in a range that suits the voice. Without a voice, every frame is unvoiced.

    Args:
        voice: What `find_voice` found in the same recording.
        step: Between frames.
        floor_hz: The lowest pitch looked for. With this or `ceiling_hz`, the result is that of `pitch`.
        ceiling_hz: The highest pitch looked for.
        voicing: The strength, from 0 to 1, that a frame needs to count as voiced.
        silence: Frames that stay below this share of the recording's peak are unvoiced.
        usual_floor_hz: The floor for a voice that stays above it.
        usual_ceiling_hz: The ceiling for a voice that stays below it.

    >>> from voxgraph.testing import vowel
    >>> from voxgraph_nodes.voice.finding import find_voice
    >>> soprano = vowel(700)
    >>> round(float(np.median(own_pitch(soprano, find_voice(soprano)).column("f0_hz"))))
    700
    """
    check_source(audio, voice.clock.duration, "the voice")
    own = range_of(voice)
    if floor_hz or ceiling_hz or not len(voice):  # The rough track needs 60 ms.
        floor_hz, ceiling_hz = floor_hz or usual_floor_hz, ceiling_hz or usual_ceiling_hz
        flag_if_outside(voice, floor_hz, ceiling_hz)
        return pitch(
            audio, step=step, floor_hz=floor_hz, ceiling_hz=ceiling_hz, voicing=voicing, silence=silence
        )
    if own is None:
        flag("no voice was found, only silence, hum, noise or whispering")
        found = find_candidates(audio, step, usual_floor_hz, usual_ceiling_hz, voicing, silence)
        return found.best_track(handicap=np.inf)
    if may_be_mains(audio, voice):
        flag("a steady buzz at the pitch of hum was taken for a voice, but may be the mains")
    floor_hz, ceiling_hz = own.floor_hz(usual_floor_hz), min(own.ceiling_hz(usual_ceiling_hz), audio.rate / 2)
    cost = HIGH_VOICE_COST if ceiling_hz > usual_ceiling_hz else OCTAVE_COST
    found = find_candidates(audio, step, floor_hz, ceiling_hz, voicing, silence, shortlist_cost=cost)
    handicap = subharmonic_handicap(found.hz) if floor_hz < usual_floor_hz else 0.0
    track = found.best_track(handicap)
    wrong = stray_candidates(found.hz, track, voice, own)
    return track if wrong is None else found.best_track(np.where(wrong, np.inf, handicap).astype(np.float32))


def stray_candidates(hz: Array, track: Frames, voice: Frames, own: PitchRange) -> Array | None:
    """Which candidates lie far from the voice in pitch or in time, or None if the track takes few of them."""
    around = voiced_at(voice, track.times + NEAR_SECONDS)
    in_voice, far = around[len(around) // 2], ~around.any(axis=0)
    f0_hz = track.column("f0_hz")
    voiced = f0_hz > 0
    odd = (f0_hz < own.lowest_hz / STRAY_FACTOR) | (f0_hz > own.highest_hz * STRAY_FACTOR) | (voiced & far)
    if odd.sum() <= MAX_STRAY_SHARE * voiced.sum():
        return None
    # The rough track can be wrong too, so whatever either of them holds counts as the voice's.
    fine = range_of(replace(track, data=np.where(in_voice[:, None], track.data, np.nan))) or own
    lowest_hz = min(own.lowest_hz, fine.lowest_hz) / STRAY_FACTOR
    highest_hz = max(own.highest_hz, fine.highest_hz) * STRAY_FACTOR
    strays, creak = (f0_hz > highest_hz) | (voiced & far), f0_hz < lowest_hz
    if strays.sum() <= MAX_STRAY_SHARE * voiced.sum() and creak.sum() <= MAX_CREAK_SHARE * voiced.sum():
        return None
    # A stray in a voiceless sound would only move to another wrong pitch, so the whole frame is ruled out.
    return np.asarray((hz < lowest_hz) | (hz > highest_hz) | far | (strays & ~in_voice))


def flag_if_outside(voice: Frames, floor_hz: float, ceiling_hz: float) -> None:
    f0_hz = voice.column("f0_hz")
    outside = f0_hz[(f0_hz < floor_hz) | (f0_hz > ceiling_hz)]
    if len(outside) > np.count_nonzero(f0_hz > 0) / 3:
        flag(
            f"much of the voice is near {quantile(outside, 0.5):.0f} Hz, outside the range of "
            f"{floor_hz:g} to {ceiling_hz:g} Hz. Leave out floor_hz and ceiling_hz to have the range found"
        )
