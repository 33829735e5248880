"""What a node returns to have something drawn by `--report`. It is plain data: no markup, no plotting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from voxgraph.values.arrays import Array
from voxgraph.values.audio import Audio
from voxgraph.values.frames import Frames
from voxgraph.values.segments import Segments, Tiers

Cues = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Figure:
    """Values shown together, each drawn by its type. A value with a `figure` property is drawn as that.

    Args:
        title: In place of the step's name.
        across: Side by side, where the screen has room.

    >>> import numpy as np
    >>> vowels = Marks("dots", x=np.array([2290, 1090]), y=np.array([270, 730]), labels=("i", "ɑ"))
    >>> chart = Chart(Axis("F2 (Hz)", reverse=True), Axis("F1 (Hz)", reverse=True), (vowels,))
    >>> Figure((chart, Passage(("heed", "hod"))), title="Vowels").title
    'Vowels'
    """

    parts: tuple[Any, ...]
    title: str = ""
    caption: str = ""
    across: bool = False


@dataclass(frozen=True, eq=False)
class Timeline:
    """A recording to play, over its spectrogram, with tiers and tracks on the same time axis.

    Args:
        name: What cues call it. Marks of the same name take its colour.
    """

    name: str
    audio: Audio | None
    lanes: Mapping[str, Segments | Tiers | Frames] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Passage:
    """Running text, whose words play when clicked.

    Args:
        cues: By the name of a timeline, a row of start and end for each word. They are played in turn.
        shades: A tint for each word, from -1 (red) through 0 or NaN (none) to 1 (blue).
        notes: What each word says when it is pointed at, tapped or reached by the keyboard.
        beneath: A passage to set under each word, such as its phones.
        ids: In a drawing of a corpus, the item that each word is heard in. With no cues, its opening plays.
        listed: Set each word on a card of its own, with its note in view.
    """

    words: tuple[str, ...]
    cues: Cues = field(default_factory=dict)
    shades: Array | None = None
    notes: tuple[str, ...] = ()
    beneath: "tuple[Passage, ...]" = ()
    ids: tuple[str, ...] = ()
    listed: bool = False


@dataclass(frozen=True, eq=False)
class Axis:
    """One side of a chart.

    Args:
        limits: Its least and greatest value. By default it fits the marks.
        names: Labels for the values 0, 1, 2 and so on, in place of numbers.
    """

    label: str = ""
    limits: tuple[float, float] | None = None
    names: tuple[str, ...] = ()
    reverse: bool = False


@dataclass(frozen=True, eq=False)
class Marks:
    """Points of one colour. `bars` run across from 0. For `arrows`, each row is a tail and a head.

    Args:
        name: For the legend.
        labels: Written beside each point. `notes`, `cues` and `ids` are those of a `Passage`.
    """

    kind: Literal["line", "dashes", "dots", "bars", "arrows"]
    x: Array
    y: Array
    name: str = ""
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    cues: Cues = field(default_factory=dict)
    ids: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks on two axes.

    Args:
        image: A matrix to spread behind them, darker where it is greater. Its first row is at the least `y`.
    """

    x: Axis
    y: Axis
    marks: tuple[Marks, ...]
    image: Array | None = None
