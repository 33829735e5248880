"""Features by which two voices can be matched in time."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from voxgraph import Array, Frames, Range, Scores, Segments, internal
from voxgraph_nodes.accent.envelope import to_db, to_power
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.tracks import blur, in_pieces, median, percentiles, rows_at, sampled, widened
from voxgraph_nodes.dtw.warp import Warp
from voxgraph_nodes.phones import plain
from voxgraph_nodes.signal.cepstra import dct_matrix
from voxgraph_nodes.signal.deltas import slopes

CEPSTRA = 13
BANDS = slice(2, 76)  # 50 Hz to 7 kHz
DEPTH_DB = 30  # of the floor under each band's loud frames
SLOPE_WEIGHT = 2
VOICE_WEIGHT = 1.5  # A filter cannot turn noise into voice, so voice had best be matched with voice.
LABEL_SHARE = 0.35  # of a frame's probability, moved to its label. With more, a wrong text would match.
LEAST_MOVEMENT = 0.3  # frames of speech lie about 0.7 from their mean
RIDGE_FRAMES = 4000
RIDGE = 0.004


@internal
def cues(
    reading: Reading,
    posteriors: Scores,
    phones: Segments,
    *,
    phone_weight: Annotated[float, Range(0, 10)] = 1.5,
) -> Frames:
    """What a reading says, every 10 ms of its speech: cepstra, their slopes, voicing and phone posteriors.

    Two frames taken at random lie about 1 apart. Pauses are left out, since two readers seldom pause alike.
    At their edges stands the mean frame, which is nearer to any sound than a wrong sound is: `dtw` matches
    words that only the other reader said to it, and not to their neighbours.

    Args:
        phone_weight: Of the posteriors against the cepstra.
    """
    if not len(posteriors) or not posteriors.data.min() >= 0:
        raise ValueError("posteriors are probabilities, from 0 to 1, for at least one frame")
    # Every second frame of the speech, and of the few frames around it.
    rows = 2 * np.flatnonzero(blur(reading.speech, 2)[::2] > 0.01)
    times = reading.envelope.times[rows]
    positions = np.interp(times, posteriors.times, np.arange(len(posteriors)))

    def heard(positions: Array, times: Array) -> Array:
        """Between square roots, Euclidean distance is Hellinger's."""
        likely = guided(rows_at(posteriors.data, positions), posteriors.columns, phones, times)
        return np.asarray(phone_weight * np.sqrt(likely))

    shape, voice = cepstra(reading), VOICE_WEIGHT * blur(reading.sonorant, 1)[rows, None]
    shape = np.hstack([shape, SLOPE_WEIGHT * slopes(shape)])[rows // 2]
    data = np.hstack([shape, voice, in_pieces(heard, positions, times)], dtype=np.float32)
    data -= data.mean(axis=0)
    data = unit_apart(data)
    if median(np.vecdot(data, data)) < LEAST_MOVEMENT**2:
        raise ValueError("the sound hardly changes, so it is not running speech. Record a whole sentence")
    after_pause, before_pause = np.diff(rows, prepend=-4) > 2, np.diff(rows, append=rows[-1] + 4) > 2
    data[after_pause | before_pause] = 0
    names = (f"{kind}{n}" for kind in ("c", "d_c") for n in range(CEPSTRA))
    return Frames(data, reading.envelope.clock, (*names, "voice", *posteriors.columns), rows)


def guided(posteriors: Array, classes: tuple[str, ...], phones: Segments, times: Array) -> Array:
    """Posteriors that lean toward the labelled phones, so that a text or a correction steers the match."""
    numbers = {name.casefold(): number for number, name in enumerate(classes)}
    columns = [numbers.get(plain(label).casefold(), -1) for label in phones.labels]
    named = np.array([*columns, -1])[phones.at(times)]
    rows = np.flatnonzero(named >= 0)
    posteriors[rows] *= 1 - LABEL_SHARE
    posteriors[rows, named[rows]] += LABEL_SHARE
    return posteriors


def cepstra(reading: Reading) -> Array:
    """The cepstra of every second frame, centred and of unit size. A floor under each band hides the room."""
    bands = reading.envelope.data[:, BANDS]
    floor = percentiles(bands[sampled(reading.speech)], 95) - DEPTH_DB
    transform = dct_matrix(len(floor), CEPSTRA)
    shape = widened(in_pieces(lambda db: to_db(blur(to_power(db - floor), 1) + 1) @ transform, bands)[::2])
    spoken = shape[reading.speech[::2]]
    spread = spoken.std(axis=0) + 1e-3
    # Whitened only in part: the higher coefficients hold more of the voice and less of the words.
    return np.asarray((shape - spoken.mean(axis=0)) / (spread**0.6 * np.linalg.norm(spread**0.4)))


@internal
def adapt_cues(a: Frames, b: Frames, warp: Warp) -> Frames:
    """Make `b` resemble `a`, by the linear map that best fits a first match of the two."""
    if (len(a), len(b)) != tuple(warp.path[-1] + 1) or a.columns != b.columns:
        raise ValueError("the warp must come from dtw of these same frames")
    steps = warp.path[sampled(np.ones(len(warp.path), bool))]
    wanted, given = a.data[steps[:, 0]].astype(float), b.data[steps[:, 1]].astype(float)
    # The ridge pulls toward leaving `b` as it is, the more so the shorter the readings.
    ridge = RIDGE * (len(steps) + RIDGE_FRAMES) * np.eye(len(a.columns))
    mapping = np.linalg.solve(given.T @ given + ridge, given.T @ wanted + ridge)
    # Least squares shrinks what it predicts, which would make any match look good.
    return replace(b, data=unit_apart(b.data @ mapping.astype(np.float32)))


def unit_apart(data: Array) -> Array:
    """Scale centred frames, in place, so that two taken at random lie about 1 apart."""
    data /= np.sqrt(2 * np.vecdot(data, data).mean()) or 1
    return data
