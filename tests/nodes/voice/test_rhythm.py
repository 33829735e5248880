import numpy as np
import pytest

from voxgraph import Audio, PipelineError, Segments, stage
from voxgraph.testing import check_node
from voxgraph_nodes.voice.intensity import intensity
from voxgraph_nodes.voice.pitch import pitch
from voxgraph_nodes.voice.rhythm import sounding, speech_rate, syllable_nuclei

STARTS = np.array([0.5, 0.75, 1.0, 1.4, 2.25, 2.5, 3.55])


@pytest.fixture(scope="module")
def tracks():
    """Seven syllables of 250 ms, with gaps of 150, 600 and 800 ms, a click, and a hiss that ends the last."""
    time = np.arange(72000) / 16000

    def swell(start):
        return np.sqrt(np.sin(np.pi * np.clip((time - start) / 0.25, 0, 1)).clip(0))

    hiss = np.random.default_rng(0).standard_normal(len(time))
    samples = 0.5 * sum(map(swell, STARTS)) * np.sin(2 * np.pi * 150 * time) + 0.2 * hiss * swell(3.8)
    samples[50_000] = 0.9
    audio = Audio(samples + 1e-4 * hiss, 16000)
    return intensity(audio), pitch(audio)


def test_short_gaps_and_clicks_make_no_boundary(tracks):
    found = sounding(tracks[0])
    assert found.starts == pytest.approx([0.5, 2.25, 3.55], abs=0.02)
    assert found.ends == pytest.approx([1.65, 2.75, 4.05], abs=0.02)


def test_each_voiced_swell_is_a_syllable(tracks):
    assert syllable_nuclei(*tracks).starts == pytest.approx(STARTS + 0.125, abs=0.015)


def test_rates_leave_out_the_silence_at_both_ends(tracks):
    (row,) = speech_rate(sounding(tracks[0]), syllable_nuclei(*tracks)).rows()
    assert row == pytest.approx((3.55, 2, 0.7, 1.4 / 3.55, 7, 7 / 3.55, 7 / 2.15), rel=0.05)


def test_each_span_has_its_own_pauses_and_syllables(tracks):
    spans = Segments.of(
        [(0, 0.4, "before"), (0.75, 2.5, "across"), (2.9, 3.4, "pause"), (3.4, 4.5, "last")], 4.5
    )
    table = speech_rate(sounding(tracks[0]), syllable_nuclei(*tracks), spans)
    assert table["speaking_time_s"] == pytest.approx([np.nan, 1.75, np.nan, 0.5], abs=0.02, nan_ok=True)
    assert table["pause_count"] == pytest.approx([np.nan, 1, np.nan, 0], nan_ok=True)
    assert table["syllable_count"] == pytest.approx([np.nan, 4, np.nan, 1], nan_ok=True)


def test_refuses_options_out_of_range():
    with pytest.raises(PipelineError, match="range_db is above 0 and at most 120, not -25"):
        stage("sounding", range_db=-25)
    with pytest.raises(PipelineError, match="dip_db is above 0"):
        stage("syllable_nuclei", dip_db=0)


def test_conforms(tracks):
    check_node(sounding, tracks[0])
    check_node(syllable_nuclei, *tracks)
    check_node(speech_rate, sounding(tracks[0]), syllable_nuclei(*tracks))
