import numpy as np
import pytest

from voxgraph import Clock, Corpus, Frames, Measures
from voxgraph.testing import check_node
from voxgraph_nodes.summarize import codebook
from voxgraph_nodes.summarize.description import describe
from voxgraph_nodes.summarize.likelihood_profile import likelihood_profile
from voxgraph_nodes.summarize.words import audio_words, word_statistics


def frames(data, columns=("kind", "colour")):
    return Frames(np.array(data, np.float32), Clock(100, 1, 1, 1.0), columns)


def two_kinds(seed, count=200, share=0.5, tint=0.0):
    """Frames of a low and a high kind. `tint` colours the high kind alone."""
    random, high = np.random.default_rng(seed), np.arange(count) < share * count
    return frames(np.c_[10 * high, 5 * high + tint * high] + random.normal(size=(count, 2)) / 2)


TRAINING = Corpus.of([two_kinds(seed) for seed in range(6)])


def measured(model, sound):
    (found,) = model.apply(Corpus.of([sound]))
    return found


def test_a_bag_counts_the_share_of_each_kind():
    bag = check_node(audio_words, TRAINING, words=2, nearest=1)
    assert sorted(measured(bag, two_kinds(9, share=0.2)).values ** 2) == pytest.approx([0.2, 0.8])


def test_word_statistics_place_a_change_in_the_kind_of_sound_that_has_it():
    model = check_node(word_statistics, TRAINING, words=2, key=["kind"])
    plain, tinted = (measured(model, two_kinds(9, tint=tint)) for tint in (0, 2))
    high, low = (f"words.colour.w{word + 1}_mean" for word in np.argsort(-model.words[:, 0]))
    assert tinted[high] - plain[high] > 0.5 > 0.2 > abs(tinted[low] - plain[low])


@pytest.mark.parametrize("learn", [audio_words, word_statistics])
def test_pooling_is_the_same_in_blocks_and_keeps_the_measures(learn, monkeypatch):
    model, sound = learn(TRAINING, words=12), two_kinds(9)
    whole = measured(model, sound)
    monkeypatch.setattr(codebook, "BLOCK_FRAMES", 7)
    (found,) = model.apply(Corpus.of([describe(sound, [Measures(("own",), np.array([3.0]))])]))
    assert found.names == ("own", *whole.names)
    np.testing.assert_allclose(found.values, [3, *whole.values], atol=1e-5)


def test_missing_values_are_left_out_and_silence_has_no_words():
    model, data = word_statistics(TRAINING, words=2, key=["kind"]), two_kinds(9).data.copy()
    data[::2, 1] = np.nan
    assert np.abs(measured(model, frames(data)).values).max() < 0.15
    assert np.isnan(measured(model, frames(data * np.nan)).values).all()


def test_other_columns_than_those_learnt_are_refused():
    with pytest.raises(ValueError, match="feature 2 should be 'colour' but is 'hue'"):
        measured(audio_words(TRAINING, words=10), frames(np.eye(2), ("kind", "hue")))


def test_the_profile_weighs_recordings_alike_and_marks_the_largest_differences():
    parts = [[[0, 0, 0]] * 9, [[2, 4, 0]], [[2, -3, 0.5]]]
    corpus = Corpus.of([frames(part, ("A", "B", "C")) for part in parts], label=["well", "well", "ill"])
    profile = check_node(likelihood_profile, corpus, top=2)
    assert list(profile.rows()) == [
        ("A", 2, 1, 1, "ill", 2, True),
        ("B", -3, 2, 5, "well", 1, True),
        ("C", 0.5, 0, 0.5, "ill", 3, False),
    ]
