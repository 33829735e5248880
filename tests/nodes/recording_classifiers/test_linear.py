import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from voxgraph.testing import check_node
from voxgraph_nodes.recording_classifiers.hyperplanes import logistic, ridge, svm
from voxgraph_nodes.recording_classifiers.linear import fit_linear
from voxgraph_nodes.recording_classifiers.targets import training_weights

# Exact Hessians, a stored Gram matrix, and products with the data.
SHAPES = [(300, 6), (60, 200), (400, 140)]


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squares"])
def test_each_class_against_the_rest_matches_scikit_learn(blobs, loss, shape, count):
    data, classes = blobs(*shape, count, apart=0.2)
    weights, length = (
        np.random.default_rng(0).uniform(0.5, 2, len(data)),
        np.sqrt(np.sum(data**2) / len(data)),
    )
    coefficients, biases = fit_linear(data.astype(np.float32), classes, weights, cost=0.05, loss=loss)
    peer = {
        "hinge": LinearSVC(C=0.05, fit_intercept=False, dual=False, tol=1e-9),
        "logistic": LogisticRegression(C=0.05, fit_intercept=False, tol=1e-9, max_iter=1000),
        "squares": Ridge(alpha=1 / (2 * 0.05), fit_intercept=False),
    }[loss]
    for number in range(count):
        peer.fit(np.c_[data, np.full(len(data), length)], np.where(classes == number, 1, -1), weights)
        found = np.append(coefficients[:, number], biases[number] / length)
        np.testing.assert_allclose(found, peer.coef_.ravel(), atol=2e-3)


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_a_high_cost_reaches_the_hard_margin(blobs, shape):
    data, classes = blobs(*shape, apart=0.3)
    coefficients, biases = fit_linear(data.astype(np.float32), classes, cost=100)
    margins = (data @ coefficients + biases)[np.arange(len(data)), classes]
    assert margins.min() == pytest.approx(1, abs=0.02)


def test_class_weights_match_scikit_learn(examples):
    classes = np.array([0, 0, 0, 0, 1, 2, 2])
    weights = training_weights(examples(np.eye(7), classes))
    np.testing.assert_allclose(weights, compute_sample_weight("balanced", classes))


def test_the_svm_node_is_a_balanced_linear_svc_with_a_relative_cost(blobs, examples):
    data, classes = blobs(90, 20, 3, apart=0.4)
    classes[:20] = 0
    square = np.sum(data**2) / len(data)
    peer = LinearSVC(C=2 / square, intercept_scaling=square**0.5, dual=False, tol=1e-9)
    peer.fit(data, classes, compute_sample_weight("balanced", classes))
    model = check_node(svm, examples(data, classes), cost=2)
    np.testing.assert_allclose(
        list(model.scores(examples(data, classes))), peer.decision_function(data), atol=2e-3
    )


@pytest.mark.parametrize("learner", [svm, logistic, ridge])
def test_weights_keep_a_rare_class_from_being_ignored(learner, examples):
    classes = np.arange(400) < 20
    corpus = examples(np.random.default_rng(0).normal(size=(400, 1)) + classes[:, None], classes)
    plain, weighted = (
        np.argmax(list(check_node(learner, corpus, balanced=balanced).scores(corpus)), axis=1)[classes].mean()
        for balanced in (False, True)
    )
    assert plain < 0.1 and weighted > 0.6


def test_bad_input_is_explained(examples):
    with pytest.raises(ValueError, match=r"'1' has no value for 'f0'.*standardise"):
        svm(examples([[0], [np.nan]], "ab"))
    with pytest.raises(ValueError, match=r"every recording has the label 'a'.*two classes"):
        svm(examples([[0], [1]], "aa"))
