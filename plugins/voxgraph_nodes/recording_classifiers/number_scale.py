"""Calibrating a model of a number, whose true values may be skewed, bounded or mostly equal."""

from statistics import NormalDist
from typing import Any

import numpy as np

from voxgraph import Array
from voxgraph_nodes.recording_classifiers.metrics import mid_ranks

KNOTS = 41
FAINT = 0.01  # estimates that did no better than chance keep their order, but hardly leave the median


def fit_scale(estimates: Array, numbers: Array, weights: Array) -> dict[str, Any]:
    """A `NumberFusion`'s fields, from estimates that are items by members.

    Ranks make both the estimates and the numbers normal. There, the median number for an estimate is that
    estimate times their correlation (a Gaussian copula). The median has the least absolute error.
    """
    centred = (estimates - np.average(estimates, 0, weights)) * np.sqrt(weights)[:, None]
    shares = np.maximum(np.linalg.lstsq(centred, (numbers - numbers.mean()) * np.sqrt(weights))[0], FAINT)
    shares /= shares.sum()
    mixed = estimates @ shares
    normal_mixed, normal_numbers = (_normal_scores(values, weights) for values in (mixed, numbers))
    # Ties narrow the numbers' normal scores, which weakens their correlation but not this slope.
    slope = np.polyfit(normal_numbers, normal_mixed, 1, w=np.sqrt(weights))[0] if np.ptp(numbers) else 0
    knots, order = np.linspace(normal_mixed.min(), normal_mixed.max(), KNOTS), np.argsort(numbers)
    wanted = np.clip(slope, FAINT, 1) * knots
    medians = np.interp(wanted, _normal_scores(np.arange(len(order)), weights[order]), numbers[order])
    # Where many numbers are equal, so are the medians. A trace of a curve with no steps keeps them in order.
    sloping = np.interp(wanted, normal_numbers[order], numbers[order])
    return {
        "shares": shares,
        "estimates": np.interp(knots, np.sort(normal_mixed), np.sort(mixed)),
        "numbers": medians + FAINT * (sloping - medians),
    }


def _normal_scores(values: Array, weights: Array) -> Array:
    return np.array([NormalDist().inv_cdf(rank) for rank in mid_ranks(values, weights)])
