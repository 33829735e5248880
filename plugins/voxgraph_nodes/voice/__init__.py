"""Pitch, formants and voice quality, by Praat's definitions."""

NODES = {
    "remove_hum": "room.hum",
    "remove_rumble": "room.rumble",
    "remove_ringing": "room.ringing",
    "remove_noises": "room.noises",
    "find_voice": "finding",
    "drop_empty_band": "bandwidth",
    "own_pitch": "own_pitch",
    "sound_to_measure": "settings",
    "voice_settings": "settings",
    "pitch": "pitch",
    "formants": "formants",
    "pulses": "pulses",
    "harmonicity": "harmonicity",
    "intensity": "intensity",
    "cepstral_peak": "cepstral_peak",
    "jitter": "perturbation",
    "shimmer": "perturbation",
    "sounding": "rhythm",
    "syllable_nuclei": "rhythm",
    "speech_rate": "rhythm",
    "track_statistics": "statistics",
    "interval_table": "tables",
    "as_measures": "tables",
}
TYPES = {"VoiceSettings": "settings"}
