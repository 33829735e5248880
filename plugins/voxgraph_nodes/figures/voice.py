"""What `voice` found, in the units that a clinic uses."""

from typing import NamedTuple

import numpy as np

from voxgraph import Array, Axis, Chart, Corpus, Figure, Marks, Measures, Passage, Table, internal
from voxgraph_nodes.figures.cards import Card, counted, listed

MOST_COLOURS = 7
CAVEAT = (
    "Published limits for jitter, shimmer and HNR are for a held vowel, and do not apply to running speech."
)


class Measure(NamedTuple):
    """`sign` is that of the end of its scale which is worth hearing."""

    name: str
    unit: str
    column: str
    factor: int
    sign: int
    meaning: str

    def text(self, value: float) -> str:
        return f"{value:.3g} {self.unit}".replace(" %", "%") if np.isfinite(value) else "not measurable"


MEASURES = (
    Measure("Pitch", "Hz", "f0_median_hz", 1, 1, "How fast the vocal folds usually vibrate."),
    Measure("Jitter", "%", "jitter_local", 100, 1, "How much each cycle differs from the last in length."),
    Measure(
        "Shimmer", "%", "shimmer_local", 100, 1, "How much each cycle differs from the last in strength."
    ),
    Measure("HNR", "dB", "hnr_db", 1, -1, "Harmonics against noise. A hoarse voice has less."),
    Measure("CPPS", "dB", "cpps_db", 1, -1, "How clearly the harmonics stand out. A breathy voice has less."),
    Measure("Speech rate", "syllables/s", "speech_rate_per_s", 1, -1, "Pauses are counted in the time."),
)


@internal
def draw_voices(measures: Corpus[Measures]) -> Figure:
    """Put the main measures of `voice` in words. Of a corpus, name the extremes and chart every recording."""
    loaded = measures.load()
    values = {one: np.array([own[one.column] * one.factor for own in loaded], float) for one in MEASURES}
    pitch = values[MEASURES[0]]
    if not np.isfinite(pitch).any():
        return Figure((), "No voice was found")
    if len(loaded) > 1:
        return corpus_figure(values, tuple(loaded.ids), np.array(loaded.column("speaker")))
    texts = tuple(f"{one.name} {one.text(own[0])}" for one, own in values.items())
    cards = Passage(texts, notes=tuple(one.meaning for one in values), listed=True)
    return Figure((cards,), f"A voice at {pitch[0]:.0f} Hz, with {texts[3]} and {texts[1].lower()}", CAVEAT)


def corpus_figure(values: dict[Measure, Array], ids: tuple[str, ...], speakers: Array) -> Figure:
    cards = []
    for one, own in values.items():
        if np.isfinite(own).any():
            row = int(np.nanargmax(one.sign * own))
            end, name = (
                "Highest" if one.sign > 0 else "Lowest",
                one.name if one.name.isupper() else one.name.lower(),
            )
            title = f"{end} {name}: {one.text(own[row])}"
            cards.append(
                Card(
                    title, f"{ids[row]}\nThe median is {one.text(np.nanmedian(own))}. {one.meaning}", ids[row]
                )
            )
    columns = {f"{one.name} ({one.unit})": own for one, own in values.items()}
    names, people = list(columns), sorted(set(speakers.tolist()))
    colours = speakers if len(people) <= MOST_COLOURS else np.full(len(ids), "")
    groups = {name: tuple(np.flatnonzero(colours == name).tolist()) for name in sorted(set(colours.tolist()))}

    def chart(x: str, y: str) -> Chart:
        dots = []
        for name, rows in groups.items():
            own = tuple(ids[row] for row in rows)
            dots.append(Marks("dots", columns[x].take(rows), columns[y].take(rows), name, ids=own))
        return Chart(Axis(x), Axis(y), tuple(dots))

    charts = Figure(
        (chart(names[0], names[4]), chart(names[1], names[2]), chart(names[5], names[3])), across=True
    )
    low, high = np.nanpercentile(values[MEASURES[0]], [0, 100])
    by = f" by {counted(len(people), 'speaker')}" if all(people) else ""
    return Figure(
        (listed(cards), charts, Table({"id": np.array(ids), **columns})),
        f"{len(ids):,} recordings{by}, pitched from {low:.0f} to {high:.0f} Hz",
        f"Click a card, a dot or a row to hear that recording. {CAVEAT}",
    )
