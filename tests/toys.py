"""A plugin file of small nodes whose results are easy to work out by hand."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from voxgraph import (
    Audio,
    Corpus,
    Duration,
    Metrics,
    Model,
    Range,
    Recording,
    Table,
    flag,
    hookimpl,
    internal,
    ms,
)


def gain(audio: Audio, *, by: float = 2.0) -> Audio:
    """Louder."""
    return Audio(audio.samples * by, audio.rate)


def mix(parts: list[Audio]) -> Audio:
    """Summed."""
    return Audio(sum(part.samples for part in parts), parts[0].rate)


def add(first: Audio, second: Audio) -> Audio:
    """Two, summed."""
    return mix([first, second])


def peak(audio: Audio) -> Table:
    """The largest sample."""
    return Table({"peak": np.array([audio.samples.max()])})


def total(corpus: Corpus[Audio]) -> Metrics:
    """The sum of the peaks."""
    return Metrics({"total": float(sum(table["peak"][0] for table in corpus.map(peak)))})


def first_two(corpus: Corpus[Audio]) -> Corpus[Audio]:
    """A smaller corpus."""
    return corpus.take([0, 1])


def words(audio: Recording) -> Table:
    """The transcript."""
    if audio.transcript is None:
        raise ValueError("it has no transcript")
    return Table({"text": np.array([audio.transcript.text])})


def options(
    *,
    number: float = 0.0,
    count: int = 0,
    on: bool = False,
    text: str = "",
    hop: Duration = ms(10),
    labels: Sequence[str] = (),
    kind: Literal["no", "yes", "1:30"] = "no",
    limit: int | None = 5,
) -> Metrics:
    """What it was given.

    Args:
        hop: The time
            between frames.
    """
    return Metrics({**locals(), "hop": hop.seconds})


def ranges(
    *,
    share: Annotated[float, Range(0, 1)],
    sizes: Annotated[Sequence[int], Range(above=0)] = (),
    hop: Annotated[Duration, Range(most=ms(1000))] | None = None,
) -> float:
    """Its share."""
    return share


@internal
def samples(audio: Audio) -> Corpus[Audio]:
    """Each sample as a recording of its own."""
    pieces = [Audio([sample], audio.rate) for sample in audio.samples]
    return Corpus.of(pieces, place=[str(place) for place in range(len(pieces))])


@dataclass(frozen=True)
class Halves:
    early: Audio
    late: Audio


def halve(audio: Audio) -> Halves:
    """Two results."""
    return Halves(*(Audio(half, audio.rate) for half in np.array_split(audio.samples, 2)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Remembered(Model):
    stage: Callable[[Audio], Audio]


def remember(*, stage: Callable[[Audio], Audio]) -> Remembered:
    """A model that holds a stage."""
    return Remembered(stage=stage)


def recall(audio: Audio, model: Remembered) -> Audio:
    """Apply a model's stage."""
    return model.stage(audio)


def each(audio: Audio, *, stages: list[Callable[[Audio], Audio]]) -> Audio:
    """Apply stages in turn."""
    for stage in stages:
        audio = stage(audio)
    return audio


def slow(audio: Audio, *, log: str, seconds: float = 0.02, tag: str = "") -> Audio:
    """Worth caching. Each call adds a line to a file: its tag, its item's peak and its process."""
    time.sleep(seconds)
    with Path(log).open("a") as file:
        file.write(f"{tag},{audio.samples.max():.4f},{os.getpid()}\n")
    return audio


def misbehave(audio: Audio, *, how: str, above: float = 0.0) -> Audio:
    """Break a rule on loud items."""
    if audio.samples.max() > above:
        if how == "change":
            audio.samples[0] = 1
        if how == "flag":
            flag("too loud")
        if how == "die":
            os._exit(1)
        return {"type": "text", "flag": audio}[how]
    return audio


@hookimpl
def voxgraph_nodes():
    nodes = (
        gain,
        mix,
        add,
        peak,
        total,
        first_two,
        words,
        options,
        ranges,
        samples,
        halve,
        remember,
        recall,
        each,
        slow,
        misbehave,
    )
    return {f"toy_{node.__name__}": node for node in nodes}


@hookimpl
def voxgraph_types():
    return {"Remembered": Remembered}
