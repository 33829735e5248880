from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, signal, stats

from voxgraph import Clock, Frames
from voxgraph.testing import check_node
from voxgraph_nodes.summarize.functionals import FUNCTIONALS, functionals


def described(*contours, dtype=np.float64):
    data = np.array(contours, dtype).T
    return functionals(Frames(data, Clock(100, 1, 1, 1.0), tuple("abcdef"[: len(contours)])))


def by_scipy(x):
    count, position, steps = len(x), np.linspace(0, 1, len(x)), np.diff(x)
    p1, p25, p50, p75, p99 = stats.scoreatpercentile(x, [1, 25, 50, 75, 99])
    line, parabola = stats.linregress(position, x), np.polyfit(position, x, 2)
    runs = [len(list(run)) for above, run in groupby(x > x.mean()) if above]
    peaks = x[signal.find_peaks(x)[0]]
    lagged = signal.correlate(x - x.mean(), x - x.mean())[count - 1 :][:5] / (count * x.var())
    weights = linalg.solve_toeplitz(lagged[:4], lagged[1:])
    return {
        "mean": x.mean(),
        "sd": x.std(),
        "skewness": stats.skew(x),
        "kurtosis": stats.kurtosis(x),
        "p1": p1,
        "p25": p25,
        "p50": p50,
        "p75": p75,
        "p99": p99,
        "p25_to_p50": p50 - p25,
        "p50_to_p75": p75 - p50,
        "p25_to_p75": stats.iqr(x),
        "p1_to_p99": p99 - p1,
        "min": x.min(),
        "max": x.max(),
        "range": np.ptp(x),
        "min_position": position[x.argmin()],
        "max_position": position[x.argmax()],
        "slope": line.slope,
        "offset": line.intercept,
        "linear_error": np.std(x - line.slope * position),
        "curvature": parabola[0],
        "quadratic_error": np.std(x - np.polyval(parabola, position)),
        **{f"above_{n}": np.mean(x > x.min() + n / 100 * np.ptp(x)) for n in (25, 50, 75, 90)},
        "rising": np.mean(steps > 0),
        "convex": np.mean(np.diff(steps) > 0),
        "segment_rate": len(runs) / count,
        "segment_mean": np.mean(runs),
        "segment_max": max(runs),
        "peak_rate": len(peaks) / count,
        "peak_mean": peaks.mean(),
        "peak_sd": peaks.std(),
        "peak_height": peaks.mean() - x.mean(),
        "mean_rise": steps[steps > 0].mean(),
        "mean_fall": -steps[steps < 0].mean(),
        **{f"lp{n}": weight for n, weight in enumerate(weights, 1)},
        "lp_error": 1 - weights @ lagged[1:],
    }


@given(st.integers(0, 10_000), st.integers(25, 400))
def test_all_43_match_scipy(seed, count):
    contours = np.random.default_rng(seed).normal(size=(3, count)).cumsum(axis=1) - [[0], [90], [0]]
    expected = [by_scipy(contour) for contour in contours]
    assert tuple(expected[0]) == FUNCTIONALS and len(FUNCTIONALS) == 43
    flat = [value for row in expected for value in row.values()]
    np.testing.assert_allclose(described(*contours).values, flat, rtol=1e-6, atol=1e-6)


def test_single_precision_holds_over_an_hour():
    contour = (np.random.default_rng(0).normal(size=360_000) * 9 - 100).astype(np.float32)
    found = described(contour, dtype=np.float32).values
    np.testing.assert_allclose(found, described(contour).values, rtol=1e-3, atol=1e-3)


def test_missing_frames_are_skipped_contour_by_contour():
    whole, gappy = np.random.default_rng(1).normal(size=(2, 60))
    gappy[[0, 7, 8, 40]] = np.nan
    found = described(whole, gappy, whole * np.nan).values.reshape(3, 43)
    np.testing.assert_allclose(found[0], described(whole).values)
    np.testing.assert_allclose(found[1], described(gappy[np.isfinite(gappy)]).values)
    assert np.isnan(found[2]).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_what_a_constant_leaves_undefined_is_missing(dtype):
    found = described([0.1] * 37, dtype=dtype)
    assert found["a.sd"] == found["a.range"] == found["a.slope"] == found["a.peak_rate"] == 0
    for name in ("skewness", "kurtosis", "peak_mean", "segment_max", "mean_rise", "mean_fall", "lp1"):
        assert np.isnan(found[f"a.{name}"]), name


def test_the_node_keeps_the_rules():
    frames = Frames(np.random.default_rng(0).normal(size=(30, 2)), Clock(100, 1, 1, 1.0), ("x", "y"))
    assert check_node(functionals, frames).names[43] == "y.mean"


@pytest.mark.parametrize("rounding", [-1e-7, 0, 1e-7])
def test_frames_that_lie_at_the_mean_start_no_segment_however_it_is_rounded(rounding):
    rate_of_change = np.array([0, 0, 0, 0.25, 0.25 + rounding, -0.5, 0, 0, 0, 0], np.float32)
    found = functionals(Frames(rate_of_change[:, None], Clock(100, 1, 1, 0.1), ("d",)))
    assert (found["d.segment_rate"], found["d.segment_max"]) == pytest.approx((0.1, 2))
