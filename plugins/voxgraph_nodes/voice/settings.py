"""The sound that the voice measures are taken from, and the settings that suit its voice and its room."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Audio, Duration, Frames, flag, internal, ms
from voxgraph_nodes.signal.spans import by_blocks, runs
from voxgraph_nodes.voice.bandwidth import drop_empty_band
from voxgraph_nodes.voice.cepstral_peak import MAX_CEILING_HZ
from voxgraph_nodes.voice.levels import quantile, whole_blocks
from voxgraph_nodes.voice.pitch import PitchHz
from voxgraph_nodes.voice.pitch_range import MARGIN, STANDARD_FLOOR_HZ, range_of
from voxgraph_nodes.voice.room.noises import BLOCK_SECONDS, levels_of
from voxgraph_nodes.voice.room.rumble import CUTOFF_SHARE, RUMBLE_HZ, loud_power, rumbles

MIN_CLEARANCE_DB = 26  # of the voice's loud parts over the background, which is about 20 dB on average
SPARSE_HARMONICS_HZ = 500
FAINT_RUMBLE_DB = -26
# In dry speech the higher frequencies often fall this far within two blocks, which an echo prevents.
FALL_DB, RISE_DB, MIN_RISES, RISES_PER_FALL = 14, 8, 4, 6


@internal
def sound_to_measure(
    recorded: Audio,
    cleaned: Audio,
    voice: Frames,
    *,
    floor_hz: PitchHz | None = None,
    ceiling_hz: PitchHz | None = None,
) -> Audio:
    """The cleaned sound, or silence if it has no voice, so that every measure is missing.

    Args:
        voice: What `find_voice` found in the cleaned sound.
        floor_hz: This or `ceiling_hz` asks for Praat's figures, so the result is the recorded sound.
        ceiling_hz: The highest pitch, if the user gave one.
    """
    if floor_hz or ceiling_hz:
        if np.square(recorded.samples - cleaned.samples).sum() > np.square(cleaned.samples).sum() / 100:
            flag("hum, rumble or a noise was measured too. Leave out floor_hz and ceiling_hz to avoid that")
        return recorded
    if len(voice) and not np.any(voice.column("f0_hz") > 0):
        return Audio(np.zeros_like(cleaned.samples), cleaned.rate)
    return cleaned


@dataclass(frozen=True, eq=False)
class VoiceSettings:
    """What the steps of `voice` are given. The defaults are Praat's standard settings."""

    formant_sound: Audio
    harmonicity_floor_hz: float = STANDARD_FLOOR_HZ
    intensity_floor_hz: float = 100
    cepstrum_floor_hz: float = 60
    cepstrum_ceiling_hz: float = 330
    longest_period: Duration = ms(20)
    range_db: float = 25


@internal
def voice_settings(
    audio: Audio, voice: Frames, *, floor_hz: PitchHz | None = None, ceiling_hz: PitchHz | None = None
) -> VoiceSettings:
    """Praat's standard settings, moved where the voice or the room needs it.

    Args:
        voice: What `find_voice` found in the same recording.
        floor_hz: With this or `ceiling_hz`, the other settings stay standard.
        ceiling_hz: The highest pitch, if the user gave one.
    """
    own, levels = range_of(voice), levels_of(audio, voice)
    if floor_hz or ceiling_hz or own is None or levels is None:
        return VoiceSettings(audio, floor_hz or STANDARD_FLOOR_HZ)
    clearance_db = levels.voice_db - levels.background_db
    if clearance_db < MIN_CLEARANCE_DB:
        flag(f"the background noise is only {clearance_db:.0f} dB below the voice, and affects its measures")
    elif echoes(audio):
        flag("the room seems to echo, which lowers HNR and raises shimmer. Record nearer the microphone")
    elif rumbles(audio, min(RUMBLE_HZ, CUTOFF_SHARE * own.lowest_hz), loud_power(audio), FAINT_RUMBLE_DB):
        flag("faint rumble may lower HNR by 1 to 3 dB. To take it out, add clean.no_rumble.least_db=-35")
    f0_hz, floor_hz, usual = voice.column("f0_hz"), own.floor_hz(STANDARD_FLOOR_HZ), VoiceSettings(audio)
    median_hz, high_hz = (quantile(f0_hz[f0_hz > 0], share) for share in (0.5, 0.75))
    if median_hz > SPARSE_HARMONICS_HZ:
        flag(f"at {median_hz:.0f} Hz the harmonics are too far apart for true formants and cepstral peaks")
    top_hz = usual.cepstrum_ceiling_hz
    # A very low voice needs longer windows and periods, and a high one a higher cepstral peak.
    return VoiceSettings(
        formant_sound=drop_empty_band(audio),
        harmonicity_floor_hz=floor_hz,
        intensity_floor_hz=usual.intensity_floor_hz * floor_hz / STANDARD_FLOOR_HZ,
        cepstrum_floor_hz=min(usual.cepstrum_floor_hz, floor_hz),
        cepstrum_ceiling_hz=min(own.ceiling_hz(top_hz), MAX_CEILING_HZ) if high_hz > top_hz else top_hz,
        longest_period=max(usual.longest_period, Duration(MARGIN / floor_hz)),
        range_db=min(max(clearance_db - 4, 3), usual.range_db),  # Pauses are silent, whatever the background.
    )


def echoes(audio: Audio) -> bool:
    """Whether the sound often starts sharply, as running speech does, but hardly ever stops sharply."""

    def slope_powers(blocks: Array) -> Array:
        slopes = np.diff(blocks)
        return np.asarray(np.vecdot(slopes, slopes) + 1e-20)

    blocks = whole_blocks(audio.samples, round(BLOCK_SECONDS * audio.rate))
    db = 10 * np.log10(by_blocks(slope_powers, blocks))
    changes = np.where(np.maximum(db[2:], db[:-2]) > quantile(db, 0.9) - 20, db[2:] - db[:-2], 0)
    rises, falls = (len(runs(steep)[0]) for steep in (changes > RISE_DB, changes < -FALL_DB))
    return rises >= max(MIN_RISES, RISES_PER_FALL * falls)
