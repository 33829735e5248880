"""A vowel chart for each speaker of a table of vowels, and the tokens that lie furthest from their kind."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array, Axis, Chart, Figure, Marks, Table, internal
from voxgraph_nodes.figures.cards import Card, counted, listed
from voxgraph_nodes.figures.tiers import spans
from voxgraph_nodes.phones import ipa
from voxgraph_nodes.vowels.table import groups

MOST_SPEAKERS, MOST_DOTS, MOST_DOTS_EACH, MOST_ODD = 200, 4000, 400, 6


def described(tokens: Table) -> tuple[str, ...]:
    cells = zip(*(tokens[name].tolist() for name in ("word", "vowel", "f1_hz", "f2_hz")))
    return tuple(
        f"{word} [{ipa(vowel)}]: F1 {f1:.0f} Hz, F2 {f2:.0f} Hz".strip() for word, vowel, f1, f2 in cells
    )


def chart(tokens: Table, medians: Array, gaps: Array, vowels: Sequence[str], most: int) -> Chart:
    """A median plays the token nearest to it. The medians come last, to lie on top."""
    dots, labelled = [], []
    for vowel in vowels:
        if len(rows := np.flatnonzero(tokens["vowel"] == vowel)):
            name, own = ipa(vowel), tokens.take(rows[:: -(-len(tokens) // most)])
            cues, ids = {"": spans(own)}, tuple(own["id"].tolist())
            dots.append(Marks("dots", own["f2_hz"], own["f1_hz"], name, (), described(own), cues, ids))
            (f1, f2), own = medians[rows[0]], tokens.take(rows[[gaps[rows].argmin()]])
            note = f"[{name}], the median of {len(rows):,}: F1 {f1:.0f} Hz, F2 {f2:.0f} Hz."
            note += f" Nearest is {described(own)[0]}"
            cues, ids = {"": spans(own)}, tuple(own["id"].tolist())
            labelled.append(Marks("dots", np.array([f2]), np.array([f1]), name, (name,), (note,), cues, ids))
    return Chart(Axis("F2 (Hz)", reverse=True), Axis("F1 (Hz)", reverse=True), (*dots, *labelled))


@internal
def draw_vowels(vowels: Table) -> Figure:
    """Chart each speaker's vowels at the point nearest their middle, without the rows that have a doubt."""
    if not len(vowels):
        return Figure((), "No vowels were found")
    point = vowels["percent"][np.abs(vowels["percent"] - 50).argmin()]
    every = vowels.take(vowels["percent"] == point)
    tokens = every.take(every["doubt"] == "")
    speakers = np.where(tokens["speaker"] == "", tokens["id"], tokens["speaker"])
    hz = np.column_stack([tokens["f1_hz"], tokens["f2_hz"]])
    medians = np.empty_like(hz)
    for rows in groups(speakers, tokens["vowel"]):
        medians[rows] = np.median(hz[rows], axis=0)
    gaps = np.hypot(*np.log(hz / medians).T)
    # Colours are given out from front to back, so that neighbours differ.
    kinds = list(dict.fromkeys(tokens["vowel"][np.argsort(-medians[:, 1] + medians[:, 0])].tolist()))
    people = groups(speakers)
    charted = people[:MOST_SPEAKERS]
    most = min(MOST_DOTS // max(len(charted), 1), MOST_DOTS_EACH)
    charts = tuple(
        Figure((chart(tokens.take(rows), medians[rows], gaps[rows], kinds, most),), str(speakers[rows[0]]))
        for rows in charted
    )
    furthest = np.argsort(-gaps)[:MOST_ODD]
    odd = tokens.take(furthest)
    cards = [
        Card(
            title,
            f"{speakers[row]}'s median is F1 {medians[row, 0]:.0f} Hz, F2 {medians[row, 1]:.0f} Hz.",
            id,
            (start, end),
        )
        for row, title, id, (start, end) in zip(
            furthest, described(odd), odd["id"].tolist(), spans(odd).tolist()
        )
    ]
    caption = f"Each is drawn at {point:g}% of its length, and each label is at a median. "
    caption += "Click a dot to hear its word and see its formants on the spectrogram."
    if any(len(rows) > most for rows in charted):
        caption += f" About {most} dots are drawn for each speaker, and the medians are of all."
    if len(people) > len(charted):
        caption += f" Only the first {len(charted)} speakers are charted."
    check = Figure(
        (listed(cards),),
        "Furthest from their vowel",
        "Each may be a slip of the tracker, or worth a closer look.",
    )
    if doubtful := len(every) - len(tokens):
        caption += f" Another {doubtful:,} are in doubt and not drawn: the table's column doubt says why."
    title = f"{counted(len(tokens), 'vowel')} by {counted(len(people), 'speaker')}"
    return Figure((Figure(charts, across=True), check), title, caption)
