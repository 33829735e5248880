"""Putting a speaker's own takes of vowels in the place of others."""

from typing import Literal

import numpy as np

from voxgraph import Array, Audio, Examples, Frames, Table, internal
from voxgraph_nodes.edit.joins import blend, lengthen, likeness, match_level
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.signal.spans import moving_sums
from voxgraph_nodes.voice.grid import values_at

UNVOICED_HZ = 125.0  # sets the length of a fade where there is no pitch
SHORTEST_GRAFT_SAMPLES = 4  # two fades, and something between them


@internal
def splice(
    audio: Audio, edits: Table, bank: Examples, pitch: Frames, *, join: Literal["smooth", "raw"] = "smooth"
) -> Audio:
    """Replace each edit's stretch by the strongest stretch of that length in the bank's takes of its vowel.

    Samples outside the edits are unchanged. A take that is too short is repeated.

    Args:
        edits: The columns `start` and `end`, in seconds, and `new`.
        pitch: The recording's, with a column `f0_hz`.
        join: `smooth` follows the level of what it replaces and cross-fades over one pitch period at each
            end. `raw` pastes as the study did, and clicks.
    """
    spans = checked_spans(edits, audio)
    middles = spans.mean(axis=1) / audio.rate
    f0_hz = values_at(Frames(pitch.column("f0_hz")[:, None], pitch.clock, ("f0_hz",)), middles)[:, 0]
    periods = np.rint(audio.rate / np.where(f0_hz > 0, f0_hz, UNVOICED_HZ)).astype(int)
    donors = {label: takes_of(bank, label, audio.rate) for label in set(edits["new"].tolist())}
    samples = audio.samples.copy()
    ceiling = max(samples.max(initial=0), -samples.min(initial=0))
    for (start, stop), period, label in zip(spans.tolist(), periods.tolist(), edits["new"].tolist()):
        old = audio.samples[start:stop]
        if join == "raw" and len(old):
            samples[start:stop] = np.resize(strongest(donors[label], len(old)), len(old))
        elif len(old) >= SHORTEST_GRAFT_SAMPLES:
            samples[start:stop] = graft(old, donors[label], max(1, min(period, len(old) // 3)), ceiling)
    return Audio(samples, audio.rate)


def checked_spans(edits: Table, audio: Audio) -> Array:
    """The first and stopping sample of each edit."""
    edges = np.rint(np.column_stack([edits["start"], edits["end"]]).astype(float) * audio.rate)
    before = np.r_[0, edges[:-1, 1]][: len(edges)]
    valid = (before <= edges[:, 0]) & (edges[:, 0] <= edges[:, 1]) & (edges[:, 1] <= len(audio.samples))
    if not valid.all():
        raise ValueError(
            f"edit {valid.argmin() + 1} is out of place. Edits must be in time order, apart, "
            f"and within the recording's {audio.duration:.3f} s"
        )
    return np.asarray(edges, int)


def takes_of(bank: Examples, label: str, rate: int) -> list[Array]:
    """The samples of each take of a phone."""
    own, takes = bank.take(bank.labels == label), []
    for source, start, end in zip(own.sources, own.starts, own.ends):
        recording = bank.recordings[source]
        take = recording.samples[max(0, round(start * recording.rate)) : round(end * recording.rate)]
        takes.append(resample(Audio(take, recording.rate), rate=rate).samples)
    if not any(map(len, takes)):
        raise ValueError(f"the bank has no take of '{label}', only of: {' '.join(bank.names)}")
    return takes


def strongest(takes: list[Array], length: int) -> Array:
    """The stretch of greatest power among the takes. If none is that long, the longest take."""
    length = min(length, max(map(len, takes)))
    best, best_power = takes[0], -1.0
    for take in takes:
        if len(take) >= length:
            powers = moving_sums(take**2, length)
            if powers.max() > best_power:
                best, best_power = take[powers.argmax() :][:length], powers.max()
    return best


def graft(old: Array, takes: list[Array], period: int, ceiling: float) -> Array:
    """A stretch of the takes that starts and ends as `old` does."""
    length = len(old)
    donor = lengthen(strongest(takes, length + period), length + period, period)
    # One period to spare lets the donor slide until its pulses meet the old ones at both joins.
    fit = likeness(donor[: 2 * period], old[:period]) + likeness(donor[-2 * period :], old[-period:])
    new = match_level(donor[fit.argmax() :][:length], old, period)
    peak = np.abs(new).max()
    if peak > ceiling:  # the recording's own peak, so that an edit never causes clipping
        new *= ceiling / peak
    new[:period], new[-period:] = blend(old[:period], new[:period]), blend(new[-period:], old[-period:])
    return new
