import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voxgraph import Clock, Corpus, Frames, Recording, Segments, Tiers
from voxgraph.testing import check_node, noise
from voxgraph_nodes.corpus.filtering import select
from voxgraph_nodes.corpus.grouping import group
from voxgraph_nodes.corpus.normalising import normalise_by
from voxgraph_nodes.corpus.splitting import split
from voxgraph_nodes.corpus.tiers import tier

PEOPLE = Corpus.of(
    {"a": 1, "b": 2, "c": 3, "d": 4},
    speaker=["007", "7", "007", "8"],
    sex=["F", "M", "F", "F"],
    age=["20", "35.5", "20", ""],
    vowel=["e", "E", "../x", "e"],
)
GRID = Tiers((Segments.of([(0, 1, "cat")], 1, "Words"), Segments.of([(0, 0.5, ""), (0.5, 1, "k ")], 1)))


def frames(data, columns=("f0", "f1")):
    return Frames(np.array(data, np.float32), Clock(16000, 160, 400, 1), columns)


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"column": "speaker", "keep": ["7", "8"]}, "bd"),
        ({"column": "Sex", "keep": ["f"]}, "acd"),
        ({"column": "vowel", "keep": ["E"]}, "b"),
        ({"column": "id", "drop": ["a"]}, "bcd"),
        ({"column": "age"}, "abc"),
        ({"column": "age", "at_least": 21}, "b"),
        ({"column": "age", "at_least": 20, "at_most": 20}, "ac"),
    ],
)
def test_select_keeps_the_rows_that_fit_and_computes_nothing(options, ids):
    assert select(PEOPLE.map(lambda _: 1 / 0), **options).ids == list(ids)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"column": "dialect"}, "no column 'dialect', only: id, speaker, sex, age, vowel"),
        ({"column": "sex", "drop": ["male"]}, "no item's sex is 'male'. Its values are: F, M"),
        ({"column": "sex", "at_least": 1}, "'F' is not a number"),
        ({"column": "age", "at_least": 99}, "no item's age meets"),
    ],
)
def test_select_refuses_what_is_probably_a_slip(options, cause):
    with pytest.raises(ValueError, match=cause):
        select(PEOPLE, **options)


def test_group_gives_a_result_for_each_value_with_the_columns_it_agrees_on():
    sums = group(PEOPLE, each=sum)
    assert (sums.ids, list(sums)) == (["007", "7", "8"], [4, 2, 4])
    assert sums.items[0].columns == {"speaker": "007", "sex": "F", "age": "20"}


def test_group_ids_are_safe_and_distinct_as_file_names():
    assert group(PEOPLE, each=sum, column="vowel").ids == ["e", "E~2", "%2E.%2Fx"]


def test_an_item_without_the_column_is_named():
    with pytest.raises(ValueError, match="'d' has no age"):
        group(PEOPLE, each=sum, column="age")


@given(st.lists(st.sampled_from("abcdefg")).filter(lambda names: len(set(names)) > 1), st.floats(0.01, 0.99))
def test_a_split_loses_nothing_shares_no_speaker_and_ignores_order(speakers, share):
    corpus = Corpus.of(range(len(speakers)), speaker=speakers)
    parts = split(corpus, test=share)
    assert len(parts.train) and len(parts.test)
    assert sorted([*parts.train, *parts.test]) == list(corpus)
    assert not set(parts.train.column("speaker")) & set(parts.test.column("speaker"))
    assert sorted(split(corpus.take(reversed(range(len(corpus)))), test=share).test) == list(parts.test)


def test_a_balanced_split_takes_its_share_of_each_class_and_follows_the_seed():
    labels = ["cold"] * 20 + ["well"] * 180
    corpus = Corpus.of(range(200), speaker=[str(n // 2) for n in range(200)], label=labels)
    tests = [split(corpus, balance="label", seed=seed).test for seed in range(5)]
    assert all(test.column("label") == ["cold"] * 4 + ["well"] * 36 for test in tests)
    assert len({tuple(test.ids) for test in tests}) == 5


def test_a_split_needs_two_speakers():
    with pytest.raises(ValueError, match="at least two"):
        split(PEOPLE.take([0, 2]))


@pytest.mark.parametrize("variance", [True, False])
def test_normalising_by_speaker_equals_pooling_that_speakers_frames(variance):
    random = np.random.default_rng(0)
    arrays = [random.normal(1000 * n, n + 1, (size, 2)) for n, size in enumerate([50, 7, 20, 0, 9])]
    arrays[0][::3, 0] = np.nan
    corpus = Corpus.of(map(frames, arrays), speaker=list("abaab"))
    normalised = normalise_by(corpus, variance=variance)
    assert normalised.ids == corpus.ids
    for name, members in corpus.groups("speaker").items():
        pooled = np.concatenate([one.data for one in members], dtype=float)
        expected = (pooled - np.nanmean(pooled, 0)) / (np.nanstd(pooled, 0) if variance else 1)
        got = np.concatenate([one.data for one in normalised.groups("speaker")[name]])
        np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-6)


def test_a_constant_feature_becomes_zeros_and_a_missing_one_stays_missing():
    (result,) = normalise_by(Corpus.of([frames([[0.1, np.nan]] * 3)], speaker=["a"]))
    np.testing.assert_array_equal(result.data, [[0, np.nan]] * 3)


def test_normalising_refuses_to_pool_different_features():
    with pytest.raises(ValueError, match="'1' has other features"):
        normalise_by(Corpus.of([frames([[1, 2]]), frames([[1, 2]], ("x", "y"))], speaker=["a", "a"]))


def test_tier_picks_by_name_and_leaves_pauses_as_gaps():
    assert list(tier(GRID)) == [(0.5, 1, "k")]
    assert tier(Recording(np.zeros(8), 8, tiers=GRID), name="words").labels == ("cat",)
    with pytest.raises(ValueError, match="has no labels"):
        tier(Recording(np.zeros(8), 8))


def test_the_nodes_conform():
    sounds = PEOPLE.holding(noise(0.1, 16000, seed) for seed in range(4))
    check_node(select, sounds, column="sex", keep=["F"])
    check_node(group, sounds, each=len)
    check_node(split, sounds)
    check_node(normalise_by, PEOPLE.holding(frames([[n, 1], [2, n]]) for n in range(4)))
    check_node(tier, GRID)
