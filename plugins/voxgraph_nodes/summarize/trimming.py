"""Cutting the quiet from both ends of a recording."""

from typing import Annotated

import numpy as np

from voxgraph import Audio, Range, ms
from voxgraph_nodes.signal.energy import sums_of_squares
from voxgraph_nodes.signal.framing import framing

SHORTEST_SECONDS = 0.3


def trim_silence(audio: Audio, *, range_db: Annotated[float, Range(above=0)] = 35) -> Audio:
    """Cut away what comes before the first sound and after the last. Pauses between them stay.

    A recording that would keep less than 0.3 s, as after one loud click, is left whole.

    Args:
        range_db: A frame this far below the loudest is silent.

    >>> from voxgraph.testing import tone
    >>> round(trim_silence(Audio(np.pad(tone(seconds=1).samples, 16000), 16000)).duration, 1)
    1.0
    """
    if audio.duration <= SHORTEST_SECONDS:
        return audio
    windows = framing(audio, width=ms(25), hop=ms(10))
    energy, clock = sums_of_squares(windows, remove_dc=True), windows.clock
    loud = np.flatnonzero(energy >= energy.max() * 10 ** (-range_db / 10))
    kept = Audio(audio.samples[loud[0] * clock.hop : loud[-1] * clock.hop + clock.width], audio.rate)
    return kept if kept.duration >= SHORTEST_SECONDS else audio
