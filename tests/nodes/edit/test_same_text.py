import numpy as np
import pytest

from voxgraph import Clock, Doubt, Frames
from voxgraph.testing import check_node
from voxgraph_nodes.dtw.matching import dtw
from voxgraph_nodes.edit.same_text import same_text


def reading(text, voice, pace):
    """Forty sounds drawn by `text`, each held for `pace` frames and blurred by `voice`."""
    sounds = np.random.default_rng(text).normal(size=(40, 6)).repeat(pace, axis=0)
    data = sounds + 0.5 * np.random.default_rng(voice).normal(size=sounds.shape)
    return Frames(data, Clock(100, 1, 1, len(data) / 100), tuple("abcdef"))


@pytest.mark.filterwarnings("error::voxgraph.Doubt")
def test_one_text_passes_at_any_pace():
    a, b = reading(0, 10, 4), reading(0, 11, 7)
    warp = dtw(a, b)
    assert same_text(warp, a, b) is warp


def test_two_texts_are_flagged():
    a, b = reading(0, 10, 4), reading(1, 11, 7)
    with pytest.warns(Doubt, match="same text"):
        same_text(dtw(a, b), a, b)


def test_conforms():
    a, b = reading(0, 10, 2), reading(0, 11, 2)
    check_node(same_text, dtw(a, b), a, b)
