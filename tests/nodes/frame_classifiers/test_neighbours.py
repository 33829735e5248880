import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from voxgraph_nodes.frame_classifiers import neighbours
from voxgraph_nodes.frame_classifiers.neighbours import Index


def check(points, queries, k):
    rows = Index(points).nearest(queries, k)
    expected = KDTree(points).query(queries, list(range(1, k + 1)))[0]
    found = np.linalg.norm(points[rows] - queries[:, None], axis=2)
    np.testing.assert_allclose(found**2, expected**2, atol=1e-4 * (1 + points.var(axis=0).sum()))
    assert all(len(set(row)) == k for row in rows.tolist())


@pytest.mark.parametrize("pruned", [False, True])
@given(
    count=st.integers(20, 300),
    width=st.integers(1, 13),
    k=st.integers(1, 20),
    rounded=st.booleans(),
    offset=st.sampled_from([0, 1000]),
)
def test_finds_the_neighbours_that_a_kd_tree_does(pruned, count, width, k, rounded, offset):
    values = np.random.default_rng(count).normal(offset, 1, (count + 50, width))
    values = values.round() if rounded else values  # rounding makes many points equal
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "BLOCK_DISTANCES", 256)
        patch.setattr(neighbours, "BLOCK_BOUNDS", 256)
        if pruned:
            patch.setattr(neighbours, "PRUNING_POINTS", 0)
            patch.setattr(neighbours, "PRUNING_QUERIES", 0)
        check(values[:count], values[count:], k)


def test_pruning_is_exact_on_clusters_with_queries_among_and_far_from_them():
    rng = np.random.default_rng(0)
    points = 4 * rng.normal(size=(30, 6))[rng.integers(30, size=9000)] + rng.normal(size=(9000, 6))
    check(points, np.vstack([points[:3000] + rng.normal(size=(3000, 6)), 10 * rng.normal(size=(1500, 6))]), 3)


def test_pruning_survives_points_that_are_all_equal():
    check(np.ones((8000, 2)), np.zeros((4000, 2)), 2)


def test_no_queries_have_no_neighbours():
    assert Index(np.eye(3)).nearest(np.empty((0, 3)), 2).shape == (0, 2)
