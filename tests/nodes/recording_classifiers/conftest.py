import numpy as np
import pytest

from voxgraph import Audio, Corpus, Measures


@pytest.fixture
def examples():
    """Makes a corpus of measures from rows and classes. Each row is its own speaker unless told otherwise."""

    def make(data, classes, names=None, **columns):
        names = names or tuple(f"f{n}" for n in range(len(data[0])))
        columns = {"label": classes, "speaker": range(len(data)), **columns}
        cells = {name: list(map(str, column)) for name, column in columns.items()}
        return Corpus.of([Measures(names, np.array(row, float)) for row in data], **cells)

    return make


@pytest.fixture
def blobs():
    """Makes rows around a centre for each class, and their classes."""

    def make(rows, columns, count=2, apart=1.0, seed=0):
        classes = np.random.default_rng(seed).permutation(np.arange(rows) % count)
        centres = np.random.default_rng(99).normal(size=(count, columns)) * apart
        return centres[classes] + np.random.default_rng(seed + 1).normal(size=(rows, columns)), classes

    return make


@pytest.fixture
def sounds():
    """Makes recordings whose samples are their features, for the front end `samples` to read off."""

    def make(data, **columns):
        cells = {name: list(map(str, column)) for name, column in columns.items()}
        return Corpus.of([Audio(row, 100) for row in data], **cells)

    return make


@pytest.fixture
def samples():
    return read_samples


def read_samples(audio):
    return Measures(tuple(f"g{n % 2}.f{n}" for n in range(len(audio.samples))), audio.samples)
