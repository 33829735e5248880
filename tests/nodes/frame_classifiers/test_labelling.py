from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import voxgraph
from voxgraph import Clock, Scores
from voxgraph.testing import check_node
from voxgraph_nodes.frame_classifiers.knn import knn
from voxgraph_nodes.frame_classifiers.labelling import classify, smooth

NAMES = ("l", "oy", "uh")


def scores_of(labels):
    data = np.array([[label == name for name in NAMES] for label in labels], np.float32).reshape(-1, 3)
    return Scores(data, Clock(100, 1, 1, len(labels) / 100), NAMES)


def smoothed(labels, **options):
    scores = scores_of(labels)
    segments = smooth(scores, **options)
    return [segments.labels[row] for row in segments.at(scores.times)]


def test_the_studys_example():
    assert list(smooth(scores_of("uh l l uh l l oy l l l l l l".split()))) == [  # noqa: SIM905
        (0, 0.01, "uh"),
        (0.01, 0.13, "l"),
    ]


@given(
    labels=st.lists(st.sampled_from(NAMES + NAMES[:1] * 3), max_size=40),
    window=st.integers(1, 12),
    share=st.sampled_from([0.5, 0.6, 0.75, 1]),
    passes=st.integers(0, 3),
)
def test_smoothing_matches_a_plain_loop(labels, window, share, passes):
    expected = labels
    for _ in range(passes):
        around = [expected[max(0, n - (window - 1) // 2) : n + window // 2 + 1] for n in range(len(labels))]
        modes = [Counter(near).most_common(1)[0] for near in around]
        expected = [mode if count / window > share else own for own, (mode, count) in zip(expected, modes)]
    assert smoothed(labels, window=window, share=share, passes=passes) == expected


def test_a_segment_does_not_bridge_frames_that_were_selected_away():
    assert list(smooth(scores_of(["l"] * 5).take(np.array([0, 1, 4])))) == [(0, 0.02, "l"), (0.04, 0.05, "l")]


def test_a_frame_that_is_an_example_gets_its_own_label(spoken, reading):
    frames = spoken.measure(voxgraph.stage("parts/cepstra.yaml"))
    scores = classify(reading, knn(frames, k=1))
    assert (scores.labels[scores.clock.nearest((frames.starts + frames.ends) / 2)] == frames.labels).all()


def test_conforms(spoken, reading):
    check_node(classify, reading, knn(spoken, features=voxgraph.stage("parts/cepstra.yaml")))
    check_node(smooth, scores_of(["l", "uh", "l"]))
