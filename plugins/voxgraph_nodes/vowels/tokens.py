"""Pitch and formants through each vowel of a labelled recording, under each of several formant ceilings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Frames, Range, Segments, Table, Tiers, flag, internal, note_rate
from voxgraph_nodes.voice.formants import WINDOW_SECONDS, FormantCeiling, formants_and_bandwidths_at
from voxgraph_nodes.voice.grid import values_at
from voxgraph_nodes.vowels.contexts import labelled_vowels
from voxgraph_nodes.vowels.speakers import in_register, speakers_tiers, speech

CEILINGS_HZ = (4250, 4500, 4750, 5000, 5250, 5500, 5750, 6000, 6500, 7000, 7500, 8000)
POINTS = (20.0, 35.0, 50.0, 65.0, 80.0)
SMOOTHING = (-7.5, 0, 7.5)  # A point is the median of the frames that lie these percentages from it.
MISSING_ROUGHNESS = 0.3  # A formant that was not found counts as a jump of about 30%.
LENGTH_SLACK_SECONDS = 0.5  # by which a tier and its recording may differ
BLOCK_TOKENS = 1000


@dataclass(frozen=True, eq=False)
class VowelTokens:
    """Vowels, each measured under several formant ceilings until the choice is made.

    Args:
        table: A row for each token.
        formants_hz: Tokens by ceilings by `measured_percents` by F1 to F3 and B1 to B3.
        roughness: Tokens by ceilings by F1 to F3: how much each track zigzags before it is smoothed.
        f0_hz: Tokens by `measured_percents`.
        points: Those that were asked for, in per cent.
    """

    table: Table
    ceilings_hz: Array
    formants_hz: Array
    roughness: Array
    f0_hz: Array = field(default_factory=lambda: np.empty((0, len(POINTS))))
    points: tuple[float, ...] = POINTS


@internal
def vowel_tokens(
    audio: Audio,
    tiers: Tiers,
    pitch: Frames,
    speaker: str | None = None,
    aligned_words: Table | None = None,
    *,
    points: Annotated[Sequence[float], Range(0, 100)] = POINTS,
    ceiling_hz: FormantCeiling | None = None,
    phone_tier: str = "phones",
    word_tier: str = "words",
    vowels: Sequence[str] = (),
) -> VowelTokens:
    """Find each vowel with its word and neighbours, and measure F0 and F1 to F3 at points through it.

    Args:
        speaker: Measure only the tiers that are named after this one.
        aligned_words: The words' confidences, from `align`.
        points: Where to measure, in per cent of the vowel's duration.
        ceiling_hz: One ceiling for everybody, and Praat's analysis. By default 4250 to 8000 Hz are tried.
        phone_tier: The name of the tier of phones, if it is not `phones`, `phone` or either after `NAME - `.
        word_tier: The same for words. Without such a tier, words are left empty.
        vowels: Labels to take as vowels, besides those of ARPAbet, TIMIT, IPA, SAMPA and Praat's trigraphs.
    """
    if not 0 < len(points) <= 101:
        raise ValueError(f"points is 1 to 101 percentages, not {len(points)}")
    found = speakers_tiers(in_register(audio, tiers), phone_tier, word_tier)
    if not found:
        raise ValueError(
            f"there is no tier '{phone_tier}', only: {', '.join(tiers.names) or 'none'}. "
            "Name the tier of phones in this step's option `phone_tier`"
        )
    table = joined([labelled_vowels(name, found, vowels, aligned_words) for name in found])
    table = table.take(np.flatnonzero((table["speaker"] == speaker) | (speaker is None)))
    check_labels(table, next(iter(found.values())).phones, audio)

    ceilings, percents = CEILINGS_HZ if ceiling_hz is None else (ceiling_hz,), measured_percents(points)
    spans = np.column_stack([table["start"], table["end"]])
    blocks = np.split(spans, range(BLOCK_TOKENS, len(spans), BLOCK_TOKENS))
    hz, roughness = zip(*(smooth_tracks(audio, block, percents, ceilings) for block in blocks))
    f0_hz = values_at(pitch, times_at(spans, percents))[..., 0].astype(np.float32)
    return VowelTokens(
        table, np.array(ceilings, float), np.concatenate(hz), np.concatenate(roughness), f0_hz, tuple(points)
    )


def measured_percents(points: Sequence[float]) -> list[float]:
    """The standard points come first. They alone guide the choice, so that it does not depend on `points`."""
    return list(dict.fromkeys([*POINTS, *points]))


def times_at(spans: Array, percents: Array | Sequence[float]) -> Array:
    return np.asarray(spans[:, :1] + np.diff(spans) * percents / 100)


def joined(tables: Sequence[Table]) -> Table:
    return Table({name: np.concatenate([table[name] for table in tables]) for name in tables[0].columns})


def smooth_tracks(
    audio: Audio, spans: Array, percents: Sequence[float], ceilings: Sequence[float]
) -> tuple[Array, Array]:
    """The `formants_hz` and `roughness` of the vowels that have these starts and ends."""
    note_rate(round(min(audio.rate, 2 * max(ceilings))))
    around = np.add.outer(percents, SMOOTHING)
    frames = np.unique(around)
    hz = formants_and_bandwidths_at(
        audio, times_at(spans, frames).ravel(), ceilings, free_tilt=len(ceilings) > 1
    )
    hz = hz.reshape(len(ceilings), len(spans), len(frames), 6).swapaxes(0, 1)
    places = np.searchsorted(frames, around)
    zigzag = np.abs(np.diff(np.log(hz[:, :, np.unique(places[: len(POINTS)]), :3]), 2, axis=2))
    medians = np.sort(hz[:, :, places], axis=3)[:, :, :, 1]  # A missing value sorts last.
    return medians, np.nan_to_num(zigzag, nan=MISSING_ROUGHNESS).mean(axis=2)


def check_labels(table: Table, phones: Segments, audio: Audio) -> None:
    if not len(table):
        flag("the tier of phones has no known vowel. List your labels in this step's option `vowels`")
    elif (last := table["end"].max()) > audio.duration + WINDOW_SECONDS:
        raise ValueError(
            f"a vowel ends at {last:g} s, but the recording at {audio.duration:g} s. Are these its labels?"
        )
    elif abs(phones.duration - audio.duration) > LENGTH_SLACK_SECONDS and ends_in_pause(phones):
        flag(
            f"the phones' tier lasts {phones.duration:.2f} s, and the recording {audio.duration:.2f} s. "
            "Are these its labels?"
        )


def ends_in_pause(phones: Segments) -> bool:
    """A tier that does not tells nothing of its recording's length, since ELAN's ends with its last label."""
    return bool(speech(phones).ends.max(initial=0) < phones.duration)
