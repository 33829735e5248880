import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.preprocessing import StandardScaler

from voxgraph.testing import check_node
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.feature_selection import keep_features, select_features
from voxgraph_nodes.recording_classifiers.scaling import standardise


def test_standardising_matches_scikit_learn_up_to_the_limit(blobs, examples):
    (data, classes), (new, _) = blobs(600, 5), blobs(9, 5, seed=5)
    data[:, 2], new[0, 0] = 7, 1000
    found = FeatureMatrix.of(
        check_node(standardise, examples(data, classes)).apply(examples(new, classes[:9]))
    ).data
    expected = StandardScaler().fit(data).transform(new).clip(-4, 4) * [1, 1, 0, 1, 1]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_missing_measure_takes_the_mean_and_is_marked_once(examples):
    corpus = examples([[100, 1, 5], [200, 3, 6], [np.nan, np.nan, 7]], "aab")
    matrix = FeatureMatrix.of(standardise(corpus).apply(corpus))
    assert matrix.names == ("f0", "f1", "f2", "missing.f0")
    np.testing.assert_allclose(matrix.data[:, [0, 1, 3]], [[-1, -1, 0], [1, 1, 0], [0, 0, 1]])


def test_groups_get_their_shares_of_the_variance(blobs, examples):
    names = tuple(f"{group}.{n}" for group, size in {"a": 50, "b": 400, "c": 60}.items() for n in range(size))
    corpus = examples(*blobs(40, 510), names)
    variances = FeatureMatrix.of(standardise(corpus, shares={"c": 3}).apply(corpus)).data.var(axis=0)
    totals = np.add.reduceat(variances, [0, 50, 450])
    np.testing.assert_allclose(totals / totals[0], [1, 1, 3], rtol=0.01)
    with pytest.raises(ValueError, match="the groups are: a, b, c"):
        standardise(corpus, shares={"d": 1})


def test_single_features_are_those_that_scikit_learn_selects(blobs, examples):
    data, classes = blobs(90, 40, 3, apart=0.3)
    found = check_node(select_features, examples(data, classes), count=7)
    assert found.chosen.tolist() == SelectKBest(k=7).fit(data, classes).get_support(indices=True).tolist()


@pytest.mark.parametrize(("by", "kept"), [("feature", [1]), ("state", [2, 3]), ("group", [4, 5, 6, 7])])
def test_states_and_groups_are_kept_whole(by, kept, examples):
    names = tuple(f"{g}.{c}.{s}" for g in "xy" for c in "ab" for s in ("mean", "sd"))
    classes, apart = np.arange(4000) % 2, np.array([0, 3, 2.6, 2.6, 2.4, 2.4, 2.4, 2.4])
    corpus = examples(
        np.random.default_rng(0).normal(size=(4000, 8)) + np.outer(classes, apart), classes, names
    )
    first = next(iter(select_features(corpus, by=by, count=1).apply(corpus)))
    assert first.names == tuple(names[place] for place in kept)


def test_features_are_kept_by_name_and_others_are_refused(examples):
    corpus = examples([[1, 2, 3]], "a", ("x.mean", "x.sd", "y.mean"))
    model = check_node(keep_features, corpus, keep=["*.mean"])
    assert next(iter(model.apply(corpus))).values.tolist() == [1, 3]
    with pytest.raises(ValueError, match=r"feature 1 should be 'x\.mean' but is 'f0'"):
        model.apply(examples([[1, 2, 3]], "a"))
