import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from voxgraph import Corpus
from voxgraph_nodes.acoustic.emissions import LabelledFrames
from voxgraph_nodes.acoustic.hmm.mixtures import Mixtures, expand

FLOOR = np.full(4, 1e-3)


def random_mixtures(states, size, seed=0):
    random = np.random.default_rng(seed)
    means, deviations = random.normal(0, 1, (states, size, 4)), random.uniform(0.5, 2, (states, size, 4))
    return Mixtures(random.dirichlet(np.full(size, 9), states), means, deviations)


@pytest.mark.parametrize(("states", "size", "frames"), [(1, 1, 1), (7, 3, 1100), (3, 256, 300), (2, 2, 0)])
def test_scores_are_log_densities(states, size, frames):
    mixtures, data = random_mixtures(states, size), np.random.default_rng(1).normal(0, 5, (frames, 4))
    each = norm.logpdf(data[:, None, None], mixtures.means, mixtures.deviations).sum(axis=3)
    expected = logsumexp(each + np.log(mixtures.weights), axis=2) if frames else np.empty((0, states))
    np.testing.assert_allclose(mixtures.scores(data), expected, rtol=1e-5, atol=1e-4)


def test_states_of_unequal_size_score_the_same_when_joined():
    parts, data = [random_mixtures(1, 2), random_mixtures(1, 5)], np.random.default_rng(1).normal(size=(9, 4))
    joined = Mixtures.join(parts)
    np.testing.assert_allclose(joined.scores(data), np.hstack([p.scores(data) for p in parts]), rtol=1e-5)
    np.testing.assert_array_equal(joined.state(0).means, parts[0].means)


@pytest.mark.filterwarnings("ignore:.*converge")
def test_an_em_step_is_that_of_scikit_learn():
    start, data = random_mixtures(1, 5), np.random.default_rng(1).normal(0, 2, (2000, 4))
    initial = {"weights_init": start.weights[0], "means_init": start.means[0]}
    peer = GaussianMixture(
        5, covariance_type="diag", max_iter=1, precisions_init=start.deviations[0] ** -2, **initial
    ).fit(data)
    ours = start.em_step(expand(data), np.ones(2000, np.float32), FLOOR)
    np.testing.assert_allclose(ours.weights[0], peer.weights_, atol=1e-5)
    np.testing.assert_allclose(ours.means[0], peer.means_, atol=1e-4)
    np.testing.assert_allclose(ours.deviations[0] ** 2, peer.covariances_, rtol=1e-3)


def test_growing_finds_separate_clusters():
    centres = np.array([-12, -4, 4, 12])
    data = np.random.default_rng(0).normal(size=(800, 4)) + np.outer(centres.repeat(200), [1, 0, 0, 0])
    grown = Mixtures.single(data).grown(data, np.ones(800, np.float32), FLOOR, 4, steps=100)
    np.testing.assert_allclose(np.sort(grown.means[0, :, 0]), centres, atol=0.3)


def test_few_frames_get_few_gaussians_and_no_zero_variance():
    data = np.ones((45, 4))
    grown = random_mixtures(1, 1).grown(data, np.ones(45, np.float32), FLOOR, 256, steps=2)
    assert grown.weights.size <= 2
    assert grown.deviations.min() == pytest.approx(1e-3)


def test_adaptation_moves_a_mean_by_the_share_of_new_frames():
    start = Mixtures(np.ones((2, 1)), np.zeros((2, 1, 4)), np.ones((2, 1, 4)))
    moved = start.adapted(Corpus.of([LabelledFrames(np.full((30, 4), 2.0), np.ones(30, int))]), strength=0.2)
    np.testing.assert_allclose(moved.means[:, 0, 0], [0, 1.5], rtol=1e-5)
