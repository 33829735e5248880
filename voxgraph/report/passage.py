"""Running text, tinted word by word."""

from collections.abc import Iterator

import numpy as np

from voxgraph.report.markup import Html, cue, nth, remainder, tag
from voxgraph.values.figure import Passage

MOST_WORDS = 1500


def words(passage: Passage) -> Iterator[Html]:
    given = np.zeros(len(passage.words)) if passage.shades is None else passage.shades
    shades = np.clip(np.nan_to_num(given), -1, 1).tolist()
    for row, (word, shade) in enumerate(zip(passage.words[:MOST_WORDS], shades)):
        button = tag(
            "button.word",
            word,
            classes_if={"poor": shade < 0},
            style=f"--shade:{abs(shade):.2f}" if shade else None,
            title=nth(passage.notes, row),
            data_cue=cue(passage.cues, row),
        )
        yield tag("span", button, tag("small", words(passage.beneath[row]))) if passage.beneath else button


def draw_passage(passage: Passage) -> Html:
    return tag("div", tag("p.passage", words(passage)), remainder(MOST_WORDS, len(passage.words), "words"))
