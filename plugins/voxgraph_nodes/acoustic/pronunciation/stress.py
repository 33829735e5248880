"""Which syllable of each word stood out, and whether it was the right one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voxgraph import Array, Frames, Table, internal
from voxgraph_nodes.acoustic.bundled import Accent, stressed_lexicon
from voxgraph_nodes.acoustic.pronunciation.grades import JUST_WRONG
from voxgraph_nodes.acoustic.pronunciation.sounds import VOWELS, arpabet
from voxgraph_nodes.acoustic.pronunciation.target import stressed_ways
from voxgraph_nodes.phones import is_vowel

# Of `syllable_cues`, by softmax regression on 1,100 words of LibriSpeech. They find the stress of 87%.
WEIGHTS = np.array([3.71, 0.26, 0.03, -0.66, -2.42])
CLEAR_LEAD = 3.0  # in log odds, by which another syllable must stand out: it does in 1% of natives' words
WIDEST_SEMITONES = 6  # from the word's middle pitch: beyond it lie creak and errors of the tracker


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
            ways = [list(filter(is_vowel, way)) for way in stressed_ways(word, accent)]
        places = {n for way in ways if len(way) == len(rows) for n in range(len(way)) if way[n].endswith("1")}
        if places and all(arpabet(phone) for phone in scores["phone"][rows]):
            yield Syllables(rows, sorted(places))


def middle(track: Frames, column: str, starts: Array, ends: Array) -> Array:
    """The median of a track over each span, or NaN where it has no values above 0."""
    values, bounds = track.column(column), np.searchsorted(track.times, [starts, ends]).T
    spans = (values[first:stop][values[first:stop] > 0] for first, stop in bounds)
    return np.array([np.median(span) if len(span) else np.nan for span in spans])


def syllable_cues(vowels: Table, pitch: Frames, intensity: Frames) -> Array:
    """Each vowel's length, loudness and pitch, and two things that lengthen it whatever its stress."""
    starts, ends = vowels["start"], vowels["end"]
    tracks = (
        middle(intensity, "intensity_db", starts, ends),
        12 * np.log2(middle(pitch, "f0_hz", starts, ends)),
    )
    decibels, semitones = (np.nan_to_num(track - np.fmax.reduce(track), nan=-np.inf) for track in tracks)
    long = [VOWELS[arpabet(phone)].long for phone in vowels["phone"]]
    last = np.arange(len(vowels)) == len(vowels) - 1
    return np.column_stack(
        [np.log(ends - starts), decibels.clip(-20), semitones.clip(-WIDEST_SEMITONES), long, last]
    )


@internal
def word_stress(scores: Table, pitch: Frames, intensity: Frames, *, accent: Accent = "american") -> Table:
    """Find the words whose stress was misplaced: another syllable was clearly longer, louder and higher.

    The right syllable is the one whose vowel is marked with a 1, or else any that the bundled lexicon allows.

    Args:
        scores: From `pronounce`.
        accent: The one aimed at.
    """
    found = []
    for rows, stressed in words_with_stress(scores, accent):
        prominence = syllable_cues(scores.take(rows), pitch, intensity) @ WEIGHTS
        if (lead := prominence.max() - prominence[stressed].max()) > CLEAR_LEAD:
            score = round(JUST_WRONG * CLEAR_LEAD / lead, 3)
            found.append((scores["word_number"][rows[0]], stressed[0] + 1, prominence.argmax() + 1, score))
    return Table.of(("word_number", "syllable", "heard", "score"), found)
