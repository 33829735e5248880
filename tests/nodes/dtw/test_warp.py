import librosa
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from voxgraph import Clock, Frames
from voxgraph_nodes.dtw.matching import dtw


def frames(values, hop=160):
    return Frames(np.array(values, float)[:, None], Clock(16000, hop, hop, len(values) * hop / 16000), ("x",))


@pytest.fixture
def warp():
    """b holds its second value three times as long as a, and a holds its last twice as long as b."""
    return dtw(frames([0, 5, 9, 9]), frames([0, 5, 5, 5, 9]))


def test_each_row_has_a_middle_match(warp):
    assert warp.matches.tolist() == [0, 2, 4, 4]
    assert warp.swapped.matches.tolist() == [0, 1, 1, 1, 2]


def test_times_map_from_start_to_end(warp):
    assert np.allclose(warp.map_times(np.array([0, 0.005, 0.015, 0.04, 9])), [0, 0.005, 0.025, 0.05, 0.05])


def test_times_follow_each_sides_clock_and_selection():
    a, b = frames([7, 0, 7, 5, 9]).take(np.array([1, 3, 4])), frames([0, 5, 9], hop=320)
    table = dtw(a, b).table
    assert np.allclose(table["a_s"], [0.015, 0.035, 0.045])
    assert np.allclose(table["b_s"], [0.01, 0.03, 0.05])


def test_the_pictures_of_short_sequences_are_the_whole_matrices():
    a, b = (frames(np.random.default_rng(n).random(n)) for n in (30, 50))
    warp, distances = dtw(a, b), cdist(a.data, b.data)
    assert np.allclose(warp.picture, distances)
    assert np.allclose(warp.swapped.picture, distances.T)
    assert np.allclose(warp.cumulative, librosa.sequence.dtw(C=distances, backtrack=False))
    assert warp.cumulative[-1, -1] == pytest.approx(warp.cost)


def test_the_pictures_of_long_sequences_are_bounded():
    warp = dtw(frames(np.arange(2000)), frames(np.arange(0, 2000, 2)))
    assert warp.picture.shape == warp.cumulative.shape == (200, 200)
    assert np.array_equal(warp.picture.argmin(axis=1), np.arange(200))
