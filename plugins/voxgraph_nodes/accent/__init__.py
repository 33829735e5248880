"""Accent conversion: from two readings of a text, the first one's voice with the second one's accent."""

NODES = {
    "envelope": "envelope",
    "label_reading": "labels",
    "reading": "reading",
    "cues": "cues",
    "adapt_cues": "cues",
    "trust_match": "matching",
    "follow": "matching",
    "tract_ratio": "revoicing",
    "scale_formants": "revoicing",
    "revoice": "revoicing",
    "scope": "scope",
    "spectral_change": "changes",
    "prosodic_change": "changes",
    "time_varying_filter": "filtering",
    "add_noise": "filtering",
    "psola": "psola",
    "retime": "psola",
    "match_loudness": "loudness",
    "list_edits": "tables",
    "time_map": "tables",
    "vowel_moves": "tables",
}
TYPES = {"Labels": "labels", "Reading": "reading", "SpectralChange": "changes"}
