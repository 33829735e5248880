"""Where a conversion took each vowel, by its formants."""

import numpy as np

from voxgraph import Array, Audio, Frames, Table, internal
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.tables import phone_columns
from voxgraph_nodes.phones import is_vowel
from voxgraph_nodes.voice.formants import formants_at, usual_ceiling_hz

VOWEL_POINTS = np.array([0.35, 0.5, 0.65])  # as shares of its length


@internal
def matched_formants(accent: Audio, pitch: Frames, labels: Labels, match: Frames, ratio: float = 1) -> Frames:
    """The other reader's F1 to F3 in the middle of each vowel of the source, and missing elsewhere.

    They are on the source's clock, and divided by the ratio of the two vocal tracts. `pitch` is the source's.
    """
    rows, hz = rows_near(match, vowel_times(labels)), np.full((len(match), 3), np.nan, np.float32)
    hz[rows] = measured(accent, match.column("accent_s")[rows], pitch, ratio)
    return Frames(hz, match.clock, ("f1_hz", "f2_hz", "f3_hz"))


@internal
def vowel_moves(
    source: Audio,
    accent: Frames | Audio,
    converted: Audio,
    reading: Frames | Reading,
    labels: Labels,
    timing: Table,
    ratio: float = 1,
) -> Table:
    """F1 to F3 in the middle of each vowel, in the source, the target and the result.

    `accent` is the target's formants, from `matched_formants` or a learnt accent, and `reading` is the
    source's pitch. The other recording and the source's whole reading serve too, but take more memory.
    """
    pitch = reading if isinstance(reading, Frames) else reading.frames(f0_hz=reading.f0_hz * reading.voiced)
    times = vowel_times(labels)
    other, result = (
        np.interp(times, timing["source_s"], timing[name]) for name in ("accent_s", "converted_s")
    )
    target = (
        measured(accent, other, pitch, ratio)
        if isinstance(accent, Audio)
        else accent.data[rows_near(accent, times)]
    )
    columns = {name: cells[are_vowels(labels)] for name, cells in phone_columns(labels).items()}
    sides = {
        "source": measured(source, times, pitch),
        "target": target,
        "result": measured(converted, result, pitch),
    }
    for name, hz in sides.items():
        # The median of three, or the larger of two where one is missing.
        middle = np.sort(hz.reshape(-1, len(VOWEL_POINTS), 3), axis=1)[:, 1]
        columns |= {f"{name}_f{n + 1}_hz": middle[:, n].round() for n in range(3)}
    return Table(columns)


def are_vowels(labels: Labels) -> Array:
    return np.array([is_vowel(label) for label in labels.phones.labels], bool)


def vowel_times(labels: Labels) -> Array:
    """The points of one vowel after another, in seconds."""
    starts, ends = (edges[are_vowels(labels), None] for edges in (labels.phones.starts, labels.phones.ends))
    return np.ravel(starts + (ends - starts) * VOWEL_POINTS)


def rows_near(frames: Frames, times: Array) -> Array:
    if not len(frames):
        raise ValueError("there are no frames to find the vowels in")
    return frames.clock.nearest(times).clip(0, len(frames) - 1)


def measured(audio: Audio, times: Array, pitch: Frames, ratio: float = 1) -> Array:
    """Times by F1 to F3. The voice's lie `ratio` times as high as suits the pitch, and are divided by it."""
    return np.asarray(formants_at(audio, times, [ratio * usual_ceiling_hz(pitch.column("f0_hz"))])[0] / ratio)
