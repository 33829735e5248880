import csv

import numpy as np
import pytest
from parselmouth.praat import call
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

from voxgraph import Audio, PipelineError, load, stage
from voxgraph.testing import check_node, silence, tone
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.voice.formants import formants, formants_at
from voxgraph_nodes.voice.grid import voiced_at
from voxgraph_nodes.voice.lpc import levinson, poles
from voxgraph_nodes.voice.pitch import pitch


@pytest.fixture(scope="module")
def lags():
    frames = np.random.default_rng(0).standard_normal((300, 40)).cumsum(axis=1)
    return np.array([np.correlate(frame, frame, "full")[39:52] for frame in frames])


def test_levinson_solves_the_normal_equations(lags):
    polynomials, errors = levinson(lags)
    solved = np.array([solve_toeplitz(row[:-1], -row[1:]) for row in lags])
    assert polynomials[:, 1:] == pytest.approx(solved, abs=1e-9)
    assert errors == pytest.approx((polynomials * lags).sum(axis=1))


@pytest.mark.parametrize("order", [1, 2, 7, 12])
def test_poles_are_numpys_roots(lags, order):
    polynomials = levinson(lags[:, : order + 1])[0]
    for ours, polynomial in zip(poles(polynomials), polynomials):
        assert np.abs(np.roots(polynomial)[:, None] - ours).min(axis=1).max() < 2e-3


@pytest.mark.parametrize("ceiling_hz", [5000, 5500, 6123])
def test_agrees_with_praat_in_voiced_frames(speech, sound, ceiling_hz):
    ours = formants(speech, ceiling_hz=ceiling_hz)
    theirs = sound.to_formant_burg(0.01, maximum_formant=ceiling_hz)
    assert ours.times == pytest.approx(theirs.xs(), abs=1e-4)
    voiced = voiced_at(pitch(speech), ours.times)
    for n in (1, 2, 3):
        hz = call(theirs, "To Matrix", n).values[0]
        assert np.isclose(ours.column(f"f{n}_hz"), hz, rtol=0.02)[voiced].mean() > 0.9
    bandwidths = [theirs.get_bandwidth_at_time(1, time) for time in theirs.xs()]
    assert np.isclose(ours.column("b1_hz"), bandwidths, rtol=0.1)[voiced].mean() > 0.85


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 192000])
def test_finds_known_resonances_at_any_rate(voiced, rate):
    vowel = voiced(np.arange(0.005, 0.4, 0.01), rate=10000, bandwidth_hz=80)
    tilted = resample(Audio(lfilter([0.05], [1, -0.97], vowel.samples), 10000), rate=rate)
    found = np.median(formants(tilted, ceiling_hz=4800).data[:, :3], axis=0)
    assert found == pytest.approx([600, 1400, 2500], rel=0.03)


def test_a_pitch_track_leaves_out_unvoiced_frames_and_changes_no_other(speech):
    track = pitch(speech)
    whole, part = formants(speech), formants(speech, track)
    voiced = voiced_at(track, whole.times)
    assert np.isnan(part.data[~voiced]).all()
    assert part.data[voiced, :3] == pytest.approx(whole.data[voiced, :3], abs=1)


def test_silence_has_no_formants():
    assert np.isnan(formants(silence(0.5, 16000)).data).all()


def test_a_pure_tone_is_a_pole():
    assert np.nanmin(np.abs(formants(tone(1000, 0.3, 16000)).data[:, :5] - 1000), axis=1).max() < 30


@pytest.mark.parametrize(
    ("options", "message"), [({"ceiling_hz": 5.5}, "ceiling_hz is from"), ({"count": 0}, "count is from")]
)
def test_refuses_options_out_of_range(options, message):
    with pytest.raises(PipelineError, match=message):
        stage("formants", **options)


def test_conforms(speech):
    check_node(formants, speech)
    check_node(formants, speech, pitch(speech))


def test_f2_of_a_front_vowel_is_found_under_a_ceiling_that_is_a_little_too_low(data):
    """Against Hillenbrand's corrected tracks. Under that one ceiling, F2 is missed in many."""
    with (data / "vowels/manifest.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] == "woman" and row["vowel"] == "IY"]
    errors = []
    for row in (row for row in rows if row["f2_50"]):
        middle = np.array([float(row["vowel_start"]) + float(row["vowel_end"])]) / 2
        found = formants_at(load(data / "vowels" / row["path"], Audio), middle, [5300])
        errors.append(abs(found[0, 0, 1] / float(row["f2_50"]) - 1))
    assert np.mean(np.array(errors) > 0.15) < 0.1
