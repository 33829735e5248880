from pathlib import Path
from types import SimpleNamespace

import pytest

import voxgraph
from voxgraph import Audio
from voxgraph_nodes.accent.cues import adapt_cues
from voxgraph_nodes.accent.matching import trust_match
from voxgraph_nodes.accent.phrases import find_phrases
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.dtw.matching import dtw

DEMO = Path(voxgraph.__file__).parent / "cli" / "demo"


@pytest.fixture(scope="session")
def demo():
    return DEMO


@pytest.fixture(scope="session")
def source():
    return voxgraph.load(DEMO / "source.flac", Audio)


@pytest.fixture(scope="session")
def accent():
    return voxgraph.load(DEMO / "accent.flac", Audio)


@pytest.fixture(scope="session")
def analyse():
    """parts/reading.yaml, whose outputs are then attributes."""
    return lambda audio: SimpleNamespace(**voxgraph.run("parts/reading.yaml", audio=audio, cache=False))


@pytest.fixture(scope="session")
def mine(analyse, source):
    return analyse(source)


@pytest.fixture(scope="session")
def theirs(analyse, accent):
    return analyse(accent)


@pytest.fixture(scope="session")
def posteriors(source):
    return posteriorgram().score(source)


@pytest.fixture(scope="session")
def matched():
    """The match between two analysed readings."""

    def match(a, b):
        said = find_phrases(a.cues, b.cues)
        adapted = adapt_cues(a.cues, said, dtw(a.cues, said, quick=True))
        return trust_match(dtw(a.cues, adapted, quick=True), a.reading, b.reading)

    return match


@pytest.fixture(scope="session")
def match(matched, mine, theirs):
    return matched(mine, theirs)
