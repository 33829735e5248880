"""A learner's text, coloured by how well it was said."""

from typing import Annotated

import numpy as np

from voxgraph import Audio, Figure, Passage, Range, Table, Tiers, Timeline, internal

NAME = "recording"
WORST_SHADE = -1.2
BEST_SHADE = 0.3  # good scores stay pale, so that the poor ones stand out


def scored(rows: Table, text: str, expected: str, fair: float, beneath: tuple[Passage, ...] = ()) -> Passage:
    """The column `text` coloured by score, with a note where `heard` differs from the column `expected`."""
    notes = (
        f"{score:.2f}" if heard == wanted else f"{score:.2f}: expected {wanted}, heard {heard}"
        for score, wanted, heard in zip(*(rows[name].tolist() for name in ("score", expected, "heard")))
    )
    cues = {NAME: np.column_stack([rows["start"], rows["end"]])}
    shades = np.interp(rows["score"], [0, fair, 1], [WORST_SHADE, 0, BEST_SHADE])
    return Passage(tuple(rows[text].tolist()), cues, shades, tuple(notes), beneath)


@internal
def draw_pronunciation(
    audio: Audio,
    alignment: Tiers,
    scores: Table,
    words: Table,
    *,
    fair: Annotated[float, Range(above=0, below=1)] = 0.85,
) -> Figure:
    """Show the text of `pronounce` with each word's phones under it, all coloured by score.

    Args:
        scores: A row for each phone, and `words` one for each word.
        fair: Lower scores are red, and higher ones blue.
    """
    owners = scores["word_number"]
    phones = tuple(scored(scores.take(owners == n), "phone", "phone", fair) for n in words["word_number"])
    return Figure(
        (scored(words, "word", "phones", fair, phones), Timeline(NAME, audio, {"alignment": alignment})),
        "Pronunciation",
        f"Scores below {fair:g} are red, the lower the deeper, and higher ones blue. "
        "Click a word or a phone to hear it, and point at it for its score and what the model heard.",
    )
