from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from voxgraph_nodes.acoustic.hmm import search as searching
from voxgraph_nodes.acoustic.hmm.edges import EDGE_SCALE, expected_edges
from voxgraph_nodes.acoustic.hmm.search import START, Graph, forward_backward, viterbi
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE, TranscriptGraph, Written
from voxgraph_nodes.acoustic.recognition import phone_loop

seeds = st.integers(0, 10_000)


def random_problem(seed, nodes=5, frames=6):
    random, graph = np.random.default_rng(seed), Graph()
    for node in range(nodes):
        sources = {node - 1, *random.integers(START, node, 2).tolist()}
        graph.add([int(random.integers(3))], {source: random.normal() for source in sorted(sources)})
    graph.exits = [2, nodes - 1]
    return graph, 2 * random.standard_normal((frames, 3))


def every_path(graph, scores):
    """The node of each frame, and the score."""
    paths = [((START,), 0.0)]
    for frame in scores:
        paths = [
            ((*path, node), score + frame[state] - graph.sources(node).get(path[-1], 0))
            for path, score in paths
            for node, state in enumerate(graph.states)
            if node == path[-1] or path[-1] in graph.sources(node)
        ]
    return {path[1:]: score for path, score in paths if path[-1] in graph.exits}


@given(seeds)
def test_viterbi_finds_the_best_of_all_paths(seed):
    graph, scores = random_problem(seed)
    paths = every_path(graph, scores)
    [(nodes, edges, score)] = viterbi([(graph, scores)])
    assert score == pytest.approx(max(paths.values()))
    assert paths[tuple(np.repeat(nodes, np.diff(edges)))] == pytest.approx(score)


@given(seeds)
def test_forward_backward_sums_over_all_paths(seed):
    graph, scores = random_problem(seed)
    paths = every_path(graph, scores)
    total, expected = logsumexp(list(paths.values())), np.zeros((6, 5))
    for path, score in paths.items():
        expected[range(6), path] += np.exp(score - total)
    [(chances, found)] = forward_backward([(graph, scores)])
    assert found == pytest.approx(total, abs=1e-5)
    np.testing.assert_allclose(chances, expected, atol=1e-5)


@pytest.mark.parametrize("search", [viterbi, forward_backward])
@pytest.mark.parametrize("cells", [1, 1000, 100_000])
def test_searches_side_by_side_give_what_each_gives_alone(monkeypatch, search, cells):
    monkeypatch.setattr(searching, "BATCH_CELLS", cells)
    sizes = np.random.default_rng(0).integers((4, 3), (15, 30), (40, 2)).tolist()
    problems = [random_problem(seed, *size) for seed, size in enumerate(sizes)]
    for problem, together in zip(problems, search(iter(problems)), strict=True):
        [alone] = search([problem])
        for ours, expected in zip(together, alone):
            np.testing.assert_allclose(ours, expected, atol=1e-5)


def test_chances_stay_precise_along_a_long_and_unlikely_path():
    graph = TranscriptGraph.of([Written([(0,), (1,)])] * 50, silence=6).graph
    scores = 20 * np.random.default_rng(0).standard_normal((3000, 7), np.float32) - 100
    [(chances, _)] = forward_backward([(graph, scores)])
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("search", [viterbi, forward_backward])
@pytest.mark.parametrize("frames", [0, 1, 2])
def test_too_few_frames_are_refused(search, frames):
    graph = Graph()
    graph.exits = [graph.add([0, 0, 0], {START: 0})]
    with pytest.raises(ValueError, match="too few frames"):
        list(search([random_problem(0), (graph, np.zeros((frames, 1)))]))


@given(seeds)
def test_expected_edges_are_the_mean_over_every_division(seed):
    scores, states = np.random.default_rng(seed).standard_normal((10, 4)), np.arange(4)
    divisions = np.array([(0, *inner, 10) for inner in combinations(range(1, 10), 3)])
    totals = np.array([scores[range(10), states.repeat(np.diff(edges))].sum() for edges in divisions])
    longer = np.zeros((40, 9)), np.arange(8), np.arange(0, 41, 5)
    found, _ = expected_edges([(scores / EDGE_SCALE, states, divisions[totals.argmax()]), longer])
    np.testing.assert_allclose(found, np.exp(totals - logsumexp(totals)) @ divisions)


def clearly(states, count):
    return np.where(np.repeat(states, 2)[:, None] == np.arange(count), 0.0, -10.0)


def test_a_script_allows_either_pronunciation_and_a_pause():
    script = TranscriptGraph.of([Written([(0,), (1,)]), Written([(0,)])], silence=6)
    assert script.best(clearly([3, 4, 5, 0, 1, 2], 7)).states.tolist() == [3, 4, 5, 0, 1, 2]
    visits = script.best(clearly([6, 0, 1, 2, 6, 6, 0, 1, 2], 7))
    assert visits.spread(visits.words)[::2].tolist() == [PAUSE, 0, 0, 0, PAUSE, PAUSE, 1, 1, 1]


def test_an_excerpt_takes_the_earliest_run_that_fits():
    script = TranscriptGraph.of([Written([(phone,)]) for phone in (0, 1, 0, 1, 0)], 6, "excerpt")
    assert set(script.best(clearly([6, 3, 4, 5, 6, 6], 7)).words) == {PAUSE, 1}


@given(seeds)
def test_the_phone_loop_agrees_with_a_dense_viterbi(seed):
    random = np.random.default_rng(seed)
    scores, follows = 3 * random.standard_normal((30, 3, 4)), random.standard_normal((4, 4))
    moves = np.full((3, 4, 3, 4), -np.inf)
    moves[0, :, 2, :] = follows
    for phone in range(4):
        moves[[0, 1, 2, 1, 2], phone, [0, 1, 2, 0, 1], phone] = 0
    best, paths = np.append(np.full(11, -np.inf), 0), [[] for _ in range(12)]
    for frame in scores:
        ways = moves.reshape(12, 12) + best
        best = ways.max(axis=1) + frame.ravel()
        paths = [[*paths[source], state] for state, source in enumerate(ways.argmax(axis=1))]
    phones, edges = phone_loop(scores, follows.T)
    assert np.repeat(phones, np.diff(edges)).tolist() == [state % 4 for state in paths[8 + best[8:].argmax()]]
