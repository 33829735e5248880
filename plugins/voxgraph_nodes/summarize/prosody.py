"""Melody and timing, from a pitch track."""

from dataclasses import replace

import numpy as np

from voxgraph import Frames, Measures, internal
from voxgraph_nodes.signal.spans import runs

REFERENCE_HZ = 55
SMALLEST_STEP = 0.02  # in semitones: it keeps the logarithm of a level pitch finite


@internal
def pitch_descriptors(pitch: Frames) -> Frames:
    """The group `pitch`: its height in semitones, its movement, and its strength.

    Height is given above 55 Hz and relative to the recording's median. All but the strength are missing
    where there is no pitch.
    """
    f0_hz = pitch.column("f0_hz")
    height = 12 * np.log2(np.where(f0_hz > 0, f0_hz, np.nan) / REFERENCE_HZ)
    padded = np.pad(height, 1, constant_values=np.nan)
    arriving, leaving = height - padded[:-2], padded[2:] - height
    described = {
        "pitch.semitones": height,
        "pitch.relative": height - (np.nanmedian(height) if np.isfinite(height).any() else np.nan),
        "pitch.log_step": np.log(np.abs(leaving + arriving) / 2 + SMALLEST_STEP),
        "pitch.log_wobble": np.log(np.abs(leaving - arriving) + SMALLEST_STEP),
        "pitch.strength": pitch.column("strength"),
    }
    return replace(pitch, data=np.array(list(described.values()), np.float32).T, columns=tuple(described))


@internal
def timing(pitch: Frames) -> Measures:
    """The group `timing`: how much is voiced, and the rate and lengths of voiced and voiceless stretches."""
    voiced, step = pitch.column("f0_hz") > 0, pitch.clock.step
    starts, stops = runs(voiced)
    described = {
        "timing.voiced_share": voiced.mean() if len(voiced) else np.nan,
        "timing.voiced_per_s": len(starts) / (len(voiced) * step or np.nan),
    }
    for name, lengths in {"voiced": stops - starts, "voiceless": starts[1:] - stops[:-1]}.items():
        seconds = lengths * step if len(lengths) else np.array([np.nan])
        for statistic in (np.mean, np.median, np.max):
            described[f"timing.log_{name}_{statistic.__name__}_s"] = np.log(statistic(seconds))
    return Measures(tuple(described), np.array(list(described.values()), np.float32))
