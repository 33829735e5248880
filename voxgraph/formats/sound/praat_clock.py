"""An MP3 as Praat decodes it, so that the two agree on the times in a TextGrid.

Praat plays the frame that holds an MP3's header as silence, and drops a fixed number of samples in place of
the encoder's delay. Its sound is thus 37 ms late for most files at 44.1 kHz, and 14 ms early for the rest.
"""

import re
from pathlib import Path

DROPPED_SAMPLES = 625
LONGEST_FRAME_BYTES = 1441
HEADER_FRAME = re.compile(rb"(?s)\xff[\xe0-\xff].{11,36}(?:Xing|Info|VBRI)")


def praat_clock(path: Path) -> tuple[float, float] | None:
    """For an MP3: by how many seconds Praat has the sound later than its container, and its length there."""
    if path.suffix.lower() != ".mp3":
        return None
    from voxgraph.formats.sound import ffmpeg

    if not (layout := ffmpeg.mp3_layout(path)):
        return None
    first_byte, delay, frames, rate = layout
    frame_samples = 1152 if rate >= 32000 else 576
    with path.open("rb") as file:
        has_header = bool(HEADER_FRAME.search(file.read(first_byte)[-LONGEST_FRAME_BYTES:]))
    lag = has_header * frame_samples + delay - DROPPED_SAMPLES
    length = (has_header + frames - 1) * frame_samples - DROPPED_SAMPLES  # It never plays the last frame.
    return (lag / rate, length / rate) if length > 0 else None
