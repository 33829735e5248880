from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import voxgraph
from voxgraph import Model
from voxgraph.testing import check_node
from voxgraph_nodes.frame_classifiers.gaussian import gaussian
from voxgraph_nodes.frame_classifiers.knn import knn
from voxgraph_nodes.frame_classifiers.svm import frame_svm
from voxgraph_nodes.frame_classifiers.tandem import tandem
from voxgraph_nodes.signal.resampling import resample

QUERIES = 1.5 * np.random.default_rng(1).normal(size=(600, 4)).astype(np.float32)
LEARNERS = [knn, gaussian, frame_svm, tandem]


def guesses(model, rows=QUERIES):
    return np.array(model.labels)[model.score_rows(rows).argmax(axis=1)]


def plain_vote(points, labels, query, k):
    voters = labels[np.argsort(np.linalg.norm(points - query, axis=1))[:k]].tolist()
    return max(voters, key=Counter(voters).get)  # of equals, max gives the first, which is the nearest


@pytest.mark.parametrize("k", [1, 2, 3, 4, 7])
def test_knn_votes_as_a_plain_loop_does(clouds, k):
    expected = [plain_vote(clouds.data, clouds.labels, query, k) for query in QUERIES]
    assert guesses(knn(clouds, k=k)).tolist() == expected


def test_a_tie_goes_to_the_nearest_of_the_tied_classes_and_not_to_the_nearest_of_all(examples_of):
    line = examples_of(np.outer([1, 2, 3, 4, 5], [1, 0, 0, 0]), ["m", "z", "a", "a", "z"])
    assert guesses(knn(line, k=5), np.zeros((1, 4))) == ["z"]


def test_knn_compares_only_the_coefficients_named(clouds):
    expected = [plain_vote(clouds.data[:, [0, 3]], clouds.labels, query[[0, 3]], 3) for query in QUERIES]
    model = knn(clouds, coefficients=[4, 1])
    assert guesses(model).tolist() == expected
    assert model.card()["coefficients"] == "1 4"


def test_an_unpooled_gaussian_scores_the_density_of_its_class(clouds):
    own = clouds.data[clouds.labels == "iy"]
    density = multivariate_normal(own.mean(axis=0), np.cov(own.T, bias=True)).logpdf(QUERIES)
    np.testing.assert_allclose(gaussian(clouds, pooling=0).score_rows(QUERIES)[:, 1], density, rtol=1e-3)


def test_pooled_gaussians_are_linear_discriminants(clouds):
    expected = LinearDiscriminantAnalysis().fit(clouds.data, clouds.labels).predict(QUERIES)
    assert (guesses(gaussian(clouds, pooling=1)) == expected).all()


def test_the_svm_agrees_with_scikit_learn_whatever_the_scale_of_the_features(clouds):
    scale, shift = np.float32([1, 100, 0.01, 5]), np.float32(3)
    rows, queries = clouds.data * scale + shift, QUERIES * scale + shift
    peer = make_pipeline(StandardScaler(), LinearSVC(intercept_scaling=2)).fit(rows, clouds.labels)
    ours = frame_svm(replace(clouds, data=rows)).score_rows(queries)
    np.testing.assert_allclose(ours, peer.decision_function(queries), atol=0.03)


def test_a_tandem_asks_the_kind_and_then_only_the_phones_of_that_kind(clouds):
    vowel = np.isin(clouds.labels, ["aa", "iy", "uw", "m"])
    kinds = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(clouds.data, vowel).predict(QUERIES)
    expected = [
        plain_vote(clouds.data[vowel == kind], clouds.labels[vowel == kind], query, 3)
        for query, kind in zip(QUERIES, kinds)
    ]
    assert guesses(tandem(clouds, kind=partial(gaussian, pooling=1), vowels=["m"])).tolist() == expected


@pytest.mark.parametrize("learner", LEARNERS)
def test_one_example_of_each_phone_is_enough(examples_of, learner):
    rows, labels = (
        np.float32([[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1]]),
        ["aa", "iy", "m", "s"],
    )
    assert guesses(learner(examples_of(rows, labels)), rows).tolist() == labels


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_saved_model_scores_alike_through_its_own_front_end(learner, spoken, reading, tmp_path):
    model = learner(spoken, features=voxgraph.stage("parts/cepstra.yaml"))
    voxgraph.save(model, tmp_path / "model.npz")
    loaded = voxgraph.load(tmp_path / "model.npz", Model)
    assert loaded.trained_on == (reading.digest,)
    np.testing.assert_array_equal(loaded.score(reading).data, model.score(reading).data)
    assert np.mean(loaded.score(resample(reading, rate=44100)).labels == model.score(reading).labels) > 0.9


@pytest.mark.parametrize("learner", LEARNERS)
def test_conforms(learner, spoken):
    check_node(learner, spoken.take(slice(30)), features=voxgraph.stage("parts/cepstra.yaml"))


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        (knn, {"coefficients": [1, 5]}, "numbered from 1 to 4"),
        (tandem, {"vowels": ["m", "s"]}, "both vowels and consonants"),
    ],
)
def test_bad_options_are_refused(clouds, learner, options, message):
    with pytest.raises(ValueError, match=message):
        learner(clouds, **options)


def test_a_tandem_refuses_a_second_front_end(spoken):
    other = partial(knn, features=voxgraph.stage("parts/cepstra.yaml", hop="20ms"))
    with pytest.raises(ValueError, match="share its front end"):
        tandem(spoken, features=voxgraph.stage("parts/cepstra.yaml"), phone=other)
