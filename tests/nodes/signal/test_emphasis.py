import numpy as np
import pytest
from scipy.signal import lfilter

from voxgraph import PipelineError, stage
from voxgraph.testing import check_node, noise
from voxgraph_nodes.signal.emphasis import pre_emphasis


def test_pre_emphasis_is_the_first_order_filter():
    audio = noise()
    expected, _ = lfilter([1, -0.9], [1], audio.samples, zi=-0.9 * audio.samples[:1])
    assert np.allclose(check_node(pre_emphasis, audio, coefficient=0.9).samples, expected, atol=1e-6)


def test_a_coefficient_out_of_range_is_refused():
    with pytest.raises(PipelineError, match="from 0 to 1"):
        stage("pre_emphasis", coefficient=97)
