"""Running text, tinted word by word, or a list of words with their notes."""

from collections.abc import Iterator

import numpy as np

from voxgraph.report.cues import CARD_RANK, CueSheet
from voxgraph.report.markup import Html, nth, remainder, tag
from voxgraph.values.figure import Passage

MOST_WORDS = 1500


def words(passage: Passage, sheet: CueSheet) -> Iterator[Html]:
    given = np.zeros(len(passage.words)) if passage.shades is None else passage.shades
    shades = np.clip(np.nan_to_num(given), -1, 1).tolist()
    for row, (word, shade) in enumerate(zip(passage.words[:MOST_WORDS], shades)):
        note = nth(passage.notes, row)
        button = tag(
            "button.word",
            (tag("b", word), " ", tag("span", note)) if passage.listed else word,
            classes_if={"poor": shade < 0},
            style=f"--shade:{abs(shade):.2f}" if shade else None,
            title=None if passage.listed else note,
            **sheet.cue(passage.cues, passage.ids, row, rank=CARD_RANK if passage.listed else row),
        )
        beneath = passage.beneath and tag("small", words(passage.beneath[row], sheet))
        yield tag("span", button, beneath) if beneath else button


def draw_passage(passage: Passage, sheet: CueSheet) -> Html:
    text = tag("p.listed" if passage.listed else "p.passage", words(passage, sheet))
    return tag("div", text, remainder(MOST_WORDS, len(passage.words), "words"))
