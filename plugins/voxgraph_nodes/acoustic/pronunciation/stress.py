"""Which syllable of each word stood out, and whether it was the right one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voxgraph import Array, Frames, Table, internal
from voxgraph_nodes.acoustic.bundled import Accent, stressed_lexicon
from voxgraph_nodes.acoustic.pronunciation.grader import JUST_WRONG
from voxgraph_nodes.acoustic.pronunciation.sounds import VOWELS, arpabet
from voxgraph_nodes.acoustic.pronunciation.target import stressed_ways
from voxgraph_nodes.phones import is_vowel

# Of `syllable_cues`, from scripts/fit_stress.py. They find the stress of 89% of other readers' words.
WEIGHTS = np.array([3.69, 0.3, 0.1, -0.47, -2.29])
CLEAR_LEAD = 3.0  # in log odds, by which another syllable must stand out: it does in 1% of natives' words
WIDEST_DB = 20  # below the word's loudest vowel
WIDEST_SEMITONES = 6  # below its highest: beyond it lie creak and errors of the tracker


class Syllables(NamedTuple):
    """A word's vowels, as rows of `scores`, and the places among them that may have the main stress."""

    rows: Array
    stressed: list[int]


def words_with_stress(scores: Table, accent: Accent) -> Iterator[Syllables]:
    """The said words that have several syllables, and whose stress is known."""
    vowels = np.flatnonzero(
        [is_vowel(phone) for phone in scores["phone"]] & (scores["end"] > scores["start"])
    )
    for rows in np.split(vowels, np.flatnonzero(np.diff(scores["word_number"][vowels])) + 1):
        if len(rows) < 2:
            continue
        word, ways = scores["word"][rows[0]], [list(scores["phone"][rows])]
        if not any(vowel.endswith("1") for vowel in ways[0]) and stressed_lexicon()[word]:
            # British stress is a guess, and seldom differs, so the American one passes too.
            listed = {*stressed_ways(word, "american"), *stressed_ways(word, accent)}
            ways = [list(filter(is_vowel, way)) for way in listed]
        places = {n for way in ways if len(way) == len(rows) for n in range(len(way)) if way[n].endswith("1")}
        if places and all(arpabet(phone) for phone in scores["phone"][rows]):
            yield Syllables(rows, sorted(places))


def mean_over(phones: Table, track: Frames, column: str) -> Array:
    """A track's mean over each phone, of its values above 0. With none, it is NaN."""
    values, bounds = track.column(column), np.searchsorted(track.times, [phones["start"], phones["end"]])
    totals = np.cumsum(np.pad([np.where(values > 0, values, 0), values > 0], ((0, 0), (1, 0))), 1, float)
    sums, counts = totals[:, bounds[1]] - totals[:, bounds[0]]
    return np.asarray(sums / np.where(counts > 0, counts, np.nan))


def syllable_cues(vowels: Table, decibels: Array, semitones: Array) -> Array:
    """Each vowel's length, loudness and pitch, and two things that lengthen it whatever its stress."""
    quieter = np.fmax(decibels - np.fmax.reduce(decibels), -WIDEST_DB)
    lower = np.fmax(semitones - np.fmax.reduce(semitones), -WIDEST_SEMITONES)
    long = [VOWELS[arpabet(phone)].long for phone in vowels["phone"]]
    last = np.arange(len(vowels)) == len(vowels) - 1
    return np.column_stack([np.log(vowels["end"] - vowels["start"]), quieter, lower, long, last])


@internal
def word_stress(scores: Table, pitch: Frames, intensity: Frames, *, accent: Accent = "american") -> Table:
    """Find the words whose stress was misplaced: another syllable was clearly longer, louder and higher.

    The right syllable is the one whose vowel is marked with a 1, or else any that the bundled lexicon allows.

    Args:
        scores: From `pronounce`.
        accent: The one aimed at.
    """
    decibels = mean_over(scores, intensity, "intensity_db")
    semitones, found = 12 * np.log2(mean_over(scores, pitch, "f0_hz")), []
    for rows, stressed in words_with_stress(scores, accent):
        prominence = syllable_cues(scores.take(rows), decibels[rows], semitones[rows]) @ WEIGHTS
        if (lead := prominence.max() - prominence[stressed].max()) > CLEAR_LEAD:
            score = round(JUST_WRONG * CLEAR_LEAD / lead, 3)
            found.append((scores["word_number"][rows[0]], stressed[0] + 1, prominence.argmax() + 1, score))
    return Table.of(("word_number", "syllable", "heard", "score"), found)
