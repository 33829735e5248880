import numpy as np
import pytest
from scipy.signal import savgol_filter

from voxgraph import PipelineError, stage
from voxgraph.testing import check_node
from voxgraph_nodes.signal.deltas import deltas, slopes


def test_a_parabola_has_a_straight_velocity_and_a_constant_acceleration(frames_of):
    frames = check_node(deltas, frames_of(x=np.arange(20.0) ** 2))
    assert frames.columns == ("x", "d_x", "dd_x")
    assert np.allclose(frames.column("d_x")[2:-2], 2 * np.arange(2, 18))
    assert np.allclose(frames.column("dd_x")[4:-4], 2)


@pytest.mark.parametrize("reach", [1, 2, 5])
@pytest.mark.parametrize("length", [1, 3, 50])
def test_slopes_are_savitzky_and_golays(length, reach):
    data = np.random.default_rng(0).random((length, 3))
    expected = savgol_filter(data, 2 * reach + 1, 1, deriv=1, axis=0, mode="nearest")
    assert np.allclose(slopes(data, reach), expected)


def test_selected_frames_are_refused_unless_they_are_one_run(frames_of):
    frames = frames_of(x=np.arange(10.0))
    assert np.array_equal(deltas(frames.take(slice(3, 8))).times, frames.times[3:8])
    with pytest.raises(ValueError, match="Take deltas first"):
        deltas(frames.take(np.array([0, 1, 5])))


@pytest.mark.parametrize("options", [{"order": -1}, {"order": 4}, {"reach": 0}, {"reach": 10**9}])
def test_options_out_of_range_are_refused(options):
    with pytest.raises(PipelineError, match="is from"):
        stage("deltas", **options)
