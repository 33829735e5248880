from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Clock, Examples, Frames, Segments


def in_fours(audio):
    """A front end whose features are the samples themselves."""
    return Frames(audio.samples.reshape(-1, 4), Clock(audio.rate, 4, 4, audio.duration), tuple("abcd"))


@pytest.fixture
def examples_of():
    """Measured examples from rows of four numbers, a label for each, and perhaps each one's take."""

    def build(rows, labels, takes=None):
        audio, starts = Audio(np.ravel(rows), 400), np.arange(len(rows)) / 100
        examples = Examples.of([(audio, Segments(starts, starts + 0.01, labels, audio.duration))])
        return (examples if takes is None else replace(examples, takes=takes)).measure(in_fours)

    return build


@pytest.fixture
def clouds(examples_of):
    """Five overlapping phones, each of six takes of four frames that lie close together."""
    rng = np.random.default_rng(0)
    takes = rng.normal(size=(5, 4)).repeat(6, axis=0) + rng.normal(size=(30, 4))
    rows = takes.repeat(4, axis=0) + 0.4 * rng.normal(size=(120, 4))
    return examples_of(rows, np.repeat(["aa", "iy", "m", "s", "uw"], 24), np.arange(120) // 4)


@pytest.fixture(scope="session")
def reading():
    return voxgraph.load(files("voxgraph") / "cli/demo/source.flac", Audio)


@pytest.fixture(scope="session")
def spoken(reading):
    """The phones of the demo's source."""
    return Examples.of([(reading, voxgraph.load(files("voxgraph") / "cli/demo/source.TextGrid", Segments))])
