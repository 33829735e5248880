import numpy as np
import pytest
from parselmouth.praat import call

from voxgraph import Segments, Table
from voxgraph.testing import check_node
from voxgraph_nodes.voice.cepstral_peak import cepstral_peak
from voxgraph_nodes.voice.formants import formants
from voxgraph_nodes.voice.harmonicity import harmonicity
from voxgraph_nodes.voice.intensity import intensity
from voxgraph_nodes.voice.intervals import Grouped
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.voice.statistics import track_statistics
from voxgraph_nodes.voice.tables import as_measures, interval_table

SPANS = Segments.of([(0.3, 2.5, "a"), (3, 4.9, "b")], 5)


@pytest.fixture(scope="module")
def tracks(speech):
    return [track(speech) for track in (pitch, formants, harmonicity, cepstral_peak, intensity)]


def test_grouped_figures_are_numpys_for_each_group():
    rng = np.random.default_rng(0)
    values, owners = rng.random(200), rng.choice([-1, 1, 2, 4], 200)
    values[::7] = np.nan
    grouped = Grouped(6, other=(values[:50] + 1, owners[50:100]), x=(values, owners))
    found = np.c_[grouped.mean()["x"], grouped.deviation()["x"], grouped.quantiles(0, 0.3, 1)["x"]]
    assert np.isnan(found[[0, 3, 5]]).all()
    for owner in (1, 2, 4):
        own = values[(owners == owner) & ~np.isnan(values)]
        wanted = [own.mean(), own.std(ddof=1), *np.quantile(own, [0, 0.3, 1], method="hazen")]
        assert found[owner] == pytest.approx(wanted)


def test_each_span_has_praats_figures(tracks, sound):
    table = track_statistics(*tracks, SPANS)
    f0, hnr, level = sound.to_pitch(0.01), sound.to_harmonicity_cc(), sound.to_intensity(100, 0.01)
    queries = {
        "f0_median_hz": (f0, "Get quantile", 0.5, "Hertz"),
        "f0_p95_hz": (f0, "Get quantile", 0.95, "Hertz"),
        "f0_mean_hz": (f0, "Get mean", "Hertz"),
        "f0_sd_hz": (f0, "Get standard deviation", "Hertz"),
        "f0_sd_semitones": (f0, "Get standard deviation", "semitones"),
        "hnr_db": (hnr, "Get mean"),
        "hnr_sd_db": (hnr, "Get standard deviation"),
        "intensity_db": (level, "Get mean", "energy"),
        "intensity_sd_db": (level, "Get standard deviation"),
    }
    for name, (thing, query, *more) in queries.items():
        wanted = [call(thing, query, start, end, *more) for start, end, _ in SPANS]
        assert table[name] == pytest.approx(wanted, rel=0.002 if name == "intensity_db" else 0.02), name


def test_a_tier_with_no_labels_gives_no_rows(tracks):
    empty = Segments.of([], 5)
    assert len(interval_table(empty, [track_statistics(*tracks, empty)])) == 0


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        (Segments([1], [1], ("H*",), 5, "tones", points=True), "'tones' holds points"),
        (Segments.of([(0, 2, "a"), (1, 3, "b")], 5), "overlap"),
    ],
)
def test_refuses_a_tier_that_is_not_a_row_of_intervals(tracks, spans, message):
    with pytest.raises(ValueError, match=message):
        track_statistics(*tracks, spans)


def test_measures_come_only_from_single_rows():
    assert as_measures([Table({"a": [1.0]}), Table({"b": [2.0]})])["b"] == 2
    with pytest.raises(ValueError, match="use interval_table"):
        as_measures([Table({"a": [1.0, 2.0]})])


def test_conforms(tracks):
    check_node(track_statistics, *tracks)
    check_node(as_measures, [track_statistics(*tracks)])
    check_node(interval_table, SPANS, [track_statistics(*tracks, SPANS)])
