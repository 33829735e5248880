import tracemalloc
from dataclasses import replace

import librosa
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from voxgraph import Audio, Clock, Doubt, Frames, ms
from voxgraph.testing import check_node
from voxgraph_nodes.align import dtw as first_release
from voxgraph_nodes.dtw.coarse_to_fine import coarse_to_fine, in_pieces
from voxgraph_nodes.dtw.corridor import Corridor
from voxgraph_nodes.dtw.matching import best_path, dtw
from voxgraph_nodes.dtw.search import exact_path, exact_paths
from voxgraph_nodes.signal.cepstra import mfcc
from voxgraph_nodes.signal.framing import framing

lengths = st.integers(1, 6) | st.integers(1, 400)


def random_pair(n, m, kind=np.float32):
    return np.split(np.random.default_rng([n, m]).standard_normal((n + m, 5), kind), [n])


def frames(data):
    data = np.reshape(data, (len(data), -1))
    return Frames(data, Clock(16000, 160, 160, len(data) / 100), tuple("abcde"[: data.shape[1]]))


def least_cost(distances):
    """By the textbook's double loop."""
    above = [0] + [np.inf] * distances.shape[1]
    for row in distances.tolist():
        totals = [np.inf]
        for j, distance in enumerate(row):
            totals.append(distance + min(above[j], above[j + 1], totals[j]))
        above = totals
    return above[-1]


def cost_of(path, a, b):
    """Of a path that must join the corners by single steps."""
    assert path[[0, -1]].tolist() == [[0, 0], [len(a) - 1, len(b) - 1]]
    assert set(map(tuple, np.diff(path, axis=0).tolist())) <= {(0, 1), (1, 0), (1, 1)}
    return np.linalg.norm(a[path[:, 0]].astype(float) - b[path[:, 1]], axis=1).sum()


def peak_bytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("options", [{}, {"band": ms(50)}, {"exact": True}])
def test_dtw_keeps_the_rules(options):
    check_node(dtw, *map(frames, random_pair(30, 40)), **options)


def test_a_worked_example():
    warp = dtw(frames([1, 2, 3, 7]), frames([1, 1, 2, 8]))
    assert warp.path.tolist() == [[0, 0], [0, 1], [1, 2], [2, 2], [3, 3]]
    assert warp.costs.tolist() == [0, 0, 0, 1, 1]
    assert warp.cost == 2


@given(lengths, lengths)
def test_the_path_is_the_cheapest(n, m):
    a, b = random_pair(n, m)
    assert cost_of(best_path(a, b), a, b) == pytest.approx(least_cost(cdist(a, b)), rel=1e-6)


def test_searches_side_by_side_may_end_in_different_slabs():
    pairs = [random_pair(n, m) for n, m in [(300, 340), (1, 2), (128, 129), (40, 400), (129, 129)]]
    paths = exact_paths([(a, b, Corridor.whole(len(a), len(b))) for a, b in pairs])
    for (a, b), path in zip(pairs, paths, strict=True):
        assert cost_of(path, a, b) == pytest.approx(least_cost(cdist(a, b)), rel=1e-6)


@pytest.mark.parametrize("length", [127, 128, 129, 130, 256, 257, 258])
@pytest.mark.parametrize("extra", [0, 1])
def test_the_halves_meet_at_the_edges_of_slabs(length, extra):
    a, b = random_pair(length, length + extra)
    assert cost_of(best_path(a, b), a, b) == pytest.approx(least_cost(cdist(a, b)), rel=1e-6)


@pytest.mark.parametrize("shape", [(300, 200), (900, 1300)])
def test_the_path_is_librosas(shape):
    a, b = random_pair(*shape, np.float64)
    assert np.array_equal(best_path(a, b), librosa.sequence.dtw(a.T, b.T)[1][::-1])


def test_a_large_offset_costs_no_accuracy():
    a, b = (side + 10_000 for side in random_pair(200, 250))
    assert cost_of(best_path(a, b), a, b) == pytest.approx(least_cost(cdist(a, b)), rel=1e-6)


@given(lengths, lengths, st.integers(3, 150))
def test_a_banded_path_is_the_cheapest_in_its_band(n, m, radius):
    a, b = random_pair(n, m)
    i, j = np.indices((n, m))
    outside = np.abs(j * (n - 1) - i * (m - 1)) > max(radius * (min(n, m) - 1), (n + m - 1) // 2)
    path = best_path(a, b, radius=radius)
    assert not outside[*path.T].any()
    assert cost_of(path, a, b) == pytest.approx(least_cost(np.where(outside, np.inf, cdist(a, b))), rel=1e-6)


@given(lengths, lengths)
def test_the_thinnest_band_still_joins_the_corners(n, m):
    a, b = random_pair(n, m)
    assert np.isfinite(cost_of(best_path(a, b, radius=0), a, b))


def test_the_band_is_a_duration():
    ramp = np.arange(300.0)
    warp = dtw(frames(ramp), frames(ramp - 50), band=ms(200))
    assert np.ptp(warp.times, axis=1).max() == pytest.approx(0.2)


@pytest.mark.parametrize("silent", [slice(0), slice(100, 400), slice(None)])
def test_a_sequence_matches_itself_frame_for_frame_even_through_silence(silent):
    a, _ = random_pair(500, 1)
    a[silent] = 0
    assert np.array_equal(*best_path(a, a).T)


def test_the_functions_that_the_first_manual_named_are_where_it_said():
    pairs = [random_pair(n, m) for n, m in [(5, 90), (1, 1), (40, 30)]]
    for (a, b), path in zip(pairs, first_release.best_paths(pairs), strict=True):
        assert cost_of(path, a, b) == pytest.approx(least_cost(cdist(a, b)), rel=1e-6)
        assert np.array_equal(path, first_release.best_path(a, b))


@given(lengths, lengths)
def test_coarse_to_fine_joins_the_corners_of_any_grid(n, m):
    a, b = random_pair(n, m)
    assert cost_of(coarse_to_fine(a, b, exact_cells=4), a, b) <= 1.1 * least_cost(cdist(a, b))


def test_coarse_to_fine_recovers_a_warp_far_from_the_diagonal():
    rng = np.random.default_rng(0)
    a = np.cumsum(rng.standard_normal((10_000, 5)), axis=0)
    source = np.repeat(np.arange(len(a)), np.r_[np.ones(5000, int), rng.integers(1, 4, 5000)])
    assert np.array_equal(dtw(frames(a), frames(a[source])).swapped.matches, source)


def repeated(syllable, lengths):
    """The syllable said once at each length, and which saying each frame belongs to."""
    rows = np.concatenate([np.linspace(0, len(syllable) - 1, length).astype(int) for length in lengths])
    noise = np.random.default_rng(len(rows)).normal(0, 0.3, syllable[rows].shape)
    return syllable[rows] + noise, np.repeat(np.arange(len(lengths)), lengths)


@pytest.fixture
def syllables():
    """Two speakers say a syllable 400 times. One keeps his pace, and the other slows down."""
    rng = np.random.default_rng(0)
    syllable = rng.standard_normal((12, 5))
    return repeated(syllable, rng.integers(15, 18, 400)), repeated(
        syllable, np.linspace(12, 21, 400, dtype=int)
    )


def test_coarse_to_fine_keeps_count_of_quick_repetitions(syllables):
    (a, own), (b, other) = syllables
    path = coarse_to_fine(a, b, exact_cells=20_000)
    assert np.mean(own[path[:, 0]] == other[path[:, 1]]) > 0.95


def test_a_path_that_never_settles_is_flagged(syllables, monkeypatch):
    monkeypatch.setattr("voxgraph_nodes.dtw.coarse_to_fine.WIDEST_RADIUS", 40)
    (a, _), (b, _) = syllables
    with pytest.warns(Doubt, match="uncertain"):
        coarse_to_fine(a, b, exact_cells=20_000)


@pytest.mark.parametrize("shape", [(12_000, 15_000), (25_000, 9_000)])
def test_cutting_a_corridor_into_pieces_leaves_no_mark_on_the_path(shape):
    a, b = random_pair(*shape, np.float64)
    guide = np.linspace((0, 0), np.subtract(shape, 1), 2000).round().astype(int)
    corridor = Corridor.around(guide, 10)
    path, uncut = in_pieces(a, b, corridor, guide, 5), exact_path(a, b, corridor)
    assert cost_of(path, a, b) == pytest.approx(cost_of(uncut, a, b), rel=1e-9)


def test_coarse_to_fine_is_as_good_as_exact_between_two_readers(data):
    takes = [sorted((data / "arctic" / name).glob("*.flac"))[:20] for name in ("slt", "bdl")]
    sounds = [Audio(np.concatenate([soundfile.read(path)[0] for path in paths]), 16000) for paths in takes]
    a, b = (mfcc(framing(sound)).data for sound in sounds)
    assert cost_of(coarse_to_fine(a, b, exact_cells=20_000), a, b) < 1.001 * cost_of(best_path(a, b), a, b)


@pytest.mark.parametrize("options", [{}, {"radius": 100}])
def test_memory_is_linear_in_a_band_and_by_default(options):
    a, noise = random_pair(40_000, 40_000)
    b = a + noise / 2
    assert peak_bytes(lambda: best_path(a, b, **options)) < 500 * len(a)


def test_an_exact_search_of_two_hours_is_refused_at_once():
    with pytest.raises(ValueError, match="limit is 4,000,000,000"):
        best_path(*random_pair(360_000, 360_000), exact=True)


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30])
def test_a_missing_or_huge_value_is_refused_with_its_frame(bad):
    a, b = random_pair(10, 10)
    b[7, 2] = bad
    with pytest.raises(ValueError, match="frame 7 of the second sequence"):
        dtw(frames(a), frames(b))


def test_different_features_or_no_frames_are_refused():
    a = frames(np.zeros((5, 2)))
    with pytest.raises(ValueError, match="same features"):
        dtw(a, replace(a, columns=("b", "a")))
    with pytest.raises(ValueError, match="first sequence is empty"):
        dtw(a.take(slice(0)), a)
