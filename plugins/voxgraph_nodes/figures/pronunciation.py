"""What a learner should practise, and their text coloured by how well it was said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated

import numpy as np

from voxgraph import Audio, Figure, Passage, Range, Table, Tiers, Timeline, internal

NAME = "recording"
WRONG_SHADES = (-1.0, -0.6)  # at a score of 0 and just under `fair`, so that whatever is wrong stands out


def scored(rows: Table, text: str, expected: str, fair: float) -> Passage:
    """The column `text` coloured by score, with a note where `heard` differs from the column `expected`."""
    notes = (
        f"{score:.2f}" if heard == wanted else f"{score:.2f}: expected {wanted}, heard {heard}"
        for score, wanted, heard in zip(*(rows[name].tolist() for name in ("score", expected, "heard")))
    )
    cues = {NAME: np.column_stack([rows["start"], rows["end"]])}
    shades = np.where(rows["score"] < fair, np.interp(rows["score"], [0, fair], WRONG_SHADES), 0)
    return Passage(tuple(rows[text].tolist()), cues, shades, tuple(notes))


def with_advice(text: Passage, numbers: Sequence[int], faults: Table) -> Passage:
    """A word that has faults gets the sentences about them as its note."""
    advice = defaultdict(list)
    for number, sentence in zip(faults["word_number"].tolist(), faults["advice"].tolist()):
        advice[number].append(sentence)
    return replace(text, notes=tuple("\n".join(advice[n]) or note for n, note in zip(numbers, text.notes)))


def lessons_in(words: Table, faults: Table, fair: float, practice: Table) -> list[Figure]:
    """Each thing to practise, with the words in which it can be heard."""
    figures = []
    for sound, _, _, advice in practice.rows():
        own = words.take(np.isin(words["word_number"], faults["word_number"][faults["sound"] == sound]))
        examples = with_advice(scored(own, "word", "phones", fair), own["word_number"].tolist(), faults)
        fault, tip = (part[0].upper() + part[1:] for part in advice.rsplit("; ", 1))
        figures.append(Figure((examples,), fault, f"{tip}."))
    return figures


@internal
def draw_pronunciation(
    audio: Audio,
    alignment: Tiers,
    scores: Table,
    words: Table,
    faults: Table | None = None,
    practice: Table | None = None,
    *,
    fair: Annotated[float, Range(above=0, below=1)] = 0.5,
) -> Figure:
    """Show what to practise, and the text of `pronounce` with each word's phones under it.

    Args:
        scores: A row for each phone, and `words` one for each word.
        faults: From `advise`, as is `practice`.
        fair: Lower scores are red.
    """
    numbers, owners = words["word_number"].tolist(), scores["word_number"]
    rows = {number: list(own) for number, own in groupby(range(len(owners)), owners.item)}
    phones = tuple(scored(scores.take(np.array(rows[number])), "phone", "phone", fair) for number in numbers)
    text, lessons = replace(scored(words, "word", "phones", fair), beneath=phones), []
    if faults is not None and practice is not None:
        text, lessons = with_advice(text, numbers, faults), lessons_in(words, faults, fair, practice)
    whole = Figure(
        (text, Timeline(NAME, audio, {"alignment": alignment})),
        "The whole text" if lessons else "Pronunciation",
        f"Scores below {fair:g} are red, the lower the deeper. "
        "Click a word or a phone to hear it, and point at it for what went wrong.",
    )
    return Figure((*lessons, whole), "What to practise") if lessons else whole
