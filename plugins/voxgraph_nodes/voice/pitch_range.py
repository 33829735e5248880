"""The range of pitch that a voice covers, and the limits within which to track it."""

from typing import NamedTuple

import numpy as np

from voxgraph import Frames
from voxgraph_nodes.signal.remembering import remembered
from voxgraph_nodes.signal.spans import runs
from voxgraph_nodes.voice.levels import quantile

STANDARD_FLOOR_HZ, STANDARD_CEILING_HZ = 75, 600
# A pitch is certain where it is this strong for this long, and moves by fewer octaves a second than this.
HELD_STRENGTH, HELD_SECONDS, HELD_OCTAVES = 0.7, 0.09, 6
HIGH_STRENGTH = 0.9  # Above the standard ceiling, one resonance of a fricative can be nearly this strong.
MARGIN = 1.25  # between a voice's extreme pitch and a limit that is set for it
VIBRATO = 1.03  # A rough track misses its crests.


class PitchRange(NamedTuple):
    lowest_hz: float
    highest_hz: float

    def floor_hz(self, usual_hz: float) -> float:
        """The usual floor, or a lower one if the voice needs it."""
        return usual_hz if self.lowest_hz >= usual_hz else self.lowest_hz / MARGIN

    def ceiling_hz(self, usual_hz: float) -> float:
        """The usual ceiling, or a higher one if the voice needs it."""
        return usual_hz if self.highest_hz * VIBRATO <= usual_hz else self.highest_hz * MARGIN


@remembered
def range_of(track: Frames) -> PitchRange | None:
    """The pitches that a track certainly reaches, or None if it has no pitch at all."""
    f0_hz, strength, step = track.column("f0_hz"), track.column("strength"), track.clock.step
    voiced = f0_hz[f0_hz > 0]
    if not len(voiced):
        return None
    strong = strength > np.where(f0_hz > STANDARD_CEILING_HZ, HIGH_STRENGTH, HELD_STRENGTH)
    smooth = strong[1:] & strong[:-1] & (np.abs(np.diff(np.log2(f0_hz))) < HELD_OCTAVES * step)
    moves = max(1, round(HELD_SECONDS / step))
    notes = [f0_hz[start : last + 1] for start, last in zip(*runs(smooth)) if last - start >= moves]
    if not notes:
        return PitchRange(quantile(voiced, 0.25), quantile(voiced, 0.75))
    held = np.concatenate(notes)
    return PitchRange(quantile(held, 0.05), quantile(held, 0.98))
