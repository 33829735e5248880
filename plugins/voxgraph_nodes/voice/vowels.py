"""Pitch and formants through each vowel of a labelled recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from unicodedata import normalize

import numpy as np

from voxgraph import Array, Audio, Frames, Range, Segments, Table, Tiers, flag, internal
from voxgraph_nodes.phones import is_pause, is_vowel, unstressed
from voxgraph_nodes.voice.formants import WINDOW_SECONDS, FormantCeiling, formants_at
from voxgraph_nodes.voice.grid import values_at

CEILINGS_HZ = (4250, 4500, 4750, 5000, 5250, 5500, 5750, 6000, 6500, 7000, 7500, 8000)
POINTS = (20.0, 35.0, 50.0, 65.0, 80.0)
MISSING_ROUGHNESS = 0.3  # A formant that was not found counts as a jump of about 30%.
LENGTH_SLACK_SECONDS = 0.5  # by which a tier and its recording may differ


@dataclass(frozen=True, eq=False)
class VowelTokens:
    """A recording's vowels, measured under each of several formant ceilings until one is chosen.

    Args:
        table: A row for each point of each vowel.
        formants_hz: Ceilings by rows by F1 to F3.
        roughness: For each ceiling, how much the formants zigzag, summed over the vowels.
    """

    table: Table
    ceilings_hz: Array
    formants_hz: Array
    roughness: Array


@internal
def vowel_tokens(
    audio: Audio,
    tiers: Tiers,
    pitch: Frames,
    *,
    points: Annotated[Sequence[float], Range(0, 100)] = POINTS,
    ceiling_hz: FormantCeiling | None = None,
    phone_tier: str = "phones",
    word_tier: str = "words",
    vowels: Sequence[str] = (),
) -> VowelTokens:
    """Find each vowel with its word and neighbours, and measure F0 and F1 to F3 at points through it.

    Args:
        points: Where to measure, in per cent of the vowel's duration.
        ceiling_hz: One formant ceiling for everybody. By default several are tried, from 4250 to 8000 Hz.
        phone_tier: The name of the tier of phones.
        word_tier: The name of the tier of words. Without such a tier, words are left empty.
        vowels: Labels to take as vowels, besides those of ARPAbet, TIMIT and the IPA.
    """
    if not 0 < len(points) <= 101:
        raise ValueError(f"points is 1 to 101 percentages, not {len(points)}")
    ceilings = CEILINGS_HZ if ceiling_hz is None else (ceiling_hz,)
    phones = tiers[phone_tier]
    known = {label for label in set(phones.labels) if is_vowel(label, vowels)}
    chosen = np.flatnonzero([label in known for label in phones.labels])
    if not len(chosen):
        flag(f"the tier '{phones.name}' has no known vowel. List your labels in this step's option `vowels`")
    elif phones.ends[chosen[-1]] > audio.duration + WINDOW_SECONDS:
        raise ValueError(
            f"a vowel ends at {phones.ends[chosen[-1]]:g} s, but the recording at {audio.duration:g} s. "
            "Are these its labels?"
        )
    elif abs(phones.duration - audio.duration) > LENGTH_SLACK_SECONDS:
        flag(
            f"the phones' tier lasts {phones.duration:.2f} s, and the recording {audio.duration:.2f} s. "
            "Are these its labels?"
        )
    # Roughness is always taken at the standard points, so that the ceiling does not depend on `points`.
    percents = np.union1d(points, POINTS)
    wanted, standard = np.searchsorted(percents, points), np.searchsorted(percents, POINTS)
    times = phones.starts[chosen, None] + (phones.ends - phones.starts)[chosen, None] * percents / 100
    hz = formants_at(audio, times.ravel(), ceilings).reshape(len(ceilings), *times.shape, 3)
    zigzag = np.abs(np.diff(np.log(hz[:, :, standard]), 2, axis=2))
    words = tiers[word_tier] if word_tier in tiers else Segments.of([], phones.duration)
    columns = {name: np.repeat(cells, len(points)) for name, cells in contexts(phones, chosen, words).items()}
    columns["percent"] = np.tile(percents[wanted], len(chosen))
    columns["time"] = times[:, wanted].ravel()
    columns["f0_hz"] = values_at(pitch, columns["time"])[:, 0].astype(np.float32)
    return VowelTokens(
        Table(columns),
        np.array(ceilings, float),
        hz[:, :, wanted].reshape(len(ceilings), -1, 3),
        np.nan_to_num(zigzag, nan=MISSING_ROUGHNESS).mean(axis=(2, 3)).sum(axis=1),
    )


def contexts(phones: Segments, chosen: Array, words: Segments) -> dict[str, Array]:
    """What is known of each chosen phone from the labels alone. A pause as a neighbour is empty."""
    starts, ends = phones.starts[chosen], phones.ends[chosen]
    labels = [normalize("NFC", phones.labels[index].strip()) for index in chosen]
    # One past either end, and the -1 of a gap, all land on the empty label at the end.
    spoken = np.array([*("" if is_pause(label) else unstressed(label) for label in phones.labels), ""])
    touches = np.append(phones.starts[1:] - phones.ends[:-1] < 0.001, False)
    return {
        "token": np.arange(1, len(chosen) + 1),
        "word": np.array([*words.labels, ""])[words.at((starts + ends) / 2)],
        "vowel": spoken[chosen],
        "stress": np.array([label[len(unstressed(label)) :] for label in labels], str),
        "previous": np.where(touches[chosen - 1], spoken[chosen - 1], ""),
        "following": np.where(touches[chosen], spoken[chosen + 1], ""),
        "start": starts,
        "end": ends,
    }
