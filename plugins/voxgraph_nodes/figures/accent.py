"""What `accent` did, word by word and vowel by vowel."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Audio, Figure, Frames, Passage, Segments, Table, Tiers, Timeline, internal
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.figures.tiers import TimeMap, carried, spans
from voxgraph_nodes.figures.vowel_chart import vowel_charts
from voxgraph_nodes.phones import ipa, is_vowel

CLOCKS = {"source": "source_s", "teacher": "accent_s", "result": "converted_s"}
SHORTEST_STRETCH_SECONDS = 0.3
PAUSE_SECONDS = 0.05
DEEPEST_SHADE_DB = 9
POOR_SHADE = -0.5


def stretches(phones: Segments) -> Segments:
    """What stands in for words when there is no text: a syllable or two, spelt as its phones."""
    found: list[tuple[float, float, str]] = []
    vowels, has_vowel = [*map(is_vowel, phones.labels), False], False
    for number, (start, end, label) in enumerate(phones):
        after_pause = not found or start - found[-1][1] > PAUSE_SECONDS
        starts_syllable = has_vowel and vowels[number + 1] and not vowels[number]
        if after_pause or (starts_syllable and start - found[-1][0] > SHORTEST_STRETCH_SECONDS):
            found.append((start, end, ipa(label)))
            has_vowel = False
        else:
            found[-1] = (found[-1][0], end, found[-1][2] + ipa(label))
        has_vowel |= vowels[number]
    return Segments.of(found, phones.duration, "words")


def verdict(edits: Table) -> tuple[float, str]:
    """A word's shade and note, from the edits of its phones."""
    lengths = edits["end"] - edits["start"]
    changed, poor = (lengths[edits["status"] == status].sum() for status in ("changed", "poor match"))
    if poor > changed:
        return POOR_SHADE, "mostly left alone: the match is poor here"
    if not changed:
        return 0.0, "not changed"
    spectrum_db = np.average(np.nan_to_num(edits["spectrum_db"]), weights=lengths)
    stretch = np.average(np.nan_to_num(edits["stretch"], nan=1), weights=lengths)
    return spectrum_db / DEEPEST_SHADE_DB, f"spectrum changed by {spectrum_db:.1f} dB, length ×{stretch:.2f}"


def clock_of(timing: Table, column: str) -> TimeMap:
    return lambda seconds: np.asarray(np.interp(seconds, timing["source_s"], timing[column]))


def passage(words: dict[str, Segments], edits: Table) -> Passage:
    bounds = np.searchsorted((edits["start"] + edits["end"]) / 2, spans(words["source"]))
    verdicts = [verdict(edits.take(slice(*rows))) for rows in bounds]
    shades, notes = np.array([shade for shade, _ in verdicts]), tuple(note for _, note in verdicts)
    return Passage(words["source"].labels, {name: spans(tier) for name, tier in words.items()}, shades, notes)


@internal
def draw_accent(
    sounds: Sequence[Audio],
    pitches: Sequence[Frames],
    labels: Labels,
    timing: Table,
    edits: Table,
    vowels: Table,
) -> Figure:
    """Show source, teacher and result side by side, under words that play all three, and chart the vowels.

    Args:
        sounds: Those three recordings, in that order, and `pitches` the pitch of each. A learnt accent
            has no teacher's.
        timing: From `time_map`, as `edits` is from `list_edits` and `vowels` from `vowel_moves`.
    """
    if not len(sounds) == len(pitches) in (2, 3):
        raise ValueError(f"give a sound and a pitch for each of: {', '.join(CLOCKS)}")
    own = labels.words if labels.has_words else stretches(labels.phones)
    words, timelines = {}, []
    for name, audio, pitch in zip(CLOCKS if len(sounds) == 3 else ("source", "result"), sounds, pitches):
        clock = clock_of(timing, CLOCKS[name])
        words[name] = carried(own, clock, audio)
        tiers = Tiers(tuple(carried(tier, clock, audio) for tier in labels.tiers))
        timelines.append(Timeline(name, audio, {"labels": tiers, "pitch": pitch}))
    matched = vowels.take(~np.isin(vowels["start"], edits["start"][edits["status"] == "poor match"]))
    charts = vowel_charts(matched, words, named=labels.has_words)
    caption = "Click a word to compare it. Deeper blue changed more, and red was left alone as a poor match."
    if not labels.has_words:
        caption += " These are the phones that were heard: give text= to see the words."
    parts = passage(words, edits), Figure(tuple(timelines), across=True), charts
    return Figure(parts, "Word by word", caption)
