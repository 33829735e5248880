"""An MP3 as Praat decodes it, so that the two agree on the times in a TextGrid.

Praat plays the frame that holds an MP3's header as silence, and drops a fixed number of samples in place of
the encoder's delay. Its sound is thus 37 ms late for most files at 44.1 kHz, and 14 ms early for the rest.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from voxgraph.formats.sound.blocks import Block

DROPPED_SAMPLES = 625
GRANULE_SAMPLES = 576  # A frame is two of these, or one at rates below 32 kHz.
LONGEST_FRAME_BYTES = 1441
HEADER_FRAME = re.compile(rb"(?s)\xff[\xe0-\xff].{11,36}(?:Xing|Info|VBRI)")


def praat_lag(path: Path) -> int:
    """How many samples later Praat has a file's sound than its container does. For all but MP3, 0."""
    from voxgraph.formats.sound import ffmpeg

    if not (start := ffmpeg.mp3_start(path)):
        return 0
    first_byte, delay, rate = start
    with path.open("rb") as file:
        before = file.read(first_byte)[-LONGEST_FRAME_BYTES:]
    header = GRANULE_SAMPLES * (2 if rate >= 32000 else 1) if HEADER_FRAME.search(before) else 0
    return header + delay - DROPPED_SAMPLES


def lacking_samples(length: int) -> int:
    """How far this falls short of a length that Praat gives an MP3. It tells a TextGrid's clock."""
    return -(length + DROPPED_SAMPLES) % GRANULE_SAMPLES


def delayed(blocks: Iterable[Block], lag: int) -> Iterator[Block]:
    """The sound `lag` samples later, with silence after it to one of Praat's lengths."""
    length = 0
    for channels, rate in blocks:
        if not length and lag + channels.shape[1] > 0:
            channels = np.pad(channels, ((0, 0), (lag, 0))) if lag > 0 else channels[:, -lag:]
        length += channels.shape[1]
        yield Block(channels, rate)
    if length and lacking_samples(length):
        yield Block(np.zeros((len(channels), lacking_samples(length)), np.float32), rate)
