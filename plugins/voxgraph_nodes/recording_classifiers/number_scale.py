"""From estimates for unheard speakers to the scale of the true numbers, which may be skewed or bounded."""

from statistics import NormalDist
from typing import Any

import numpy as np

from voxgraph import Array
from voxgraph_nodes.recording_classifiers.metrics import correlation, mid_ranks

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
    strength = np.fmax(correlation(normal_mixed, normal_numbers, weights), FAINT)
    knots = np.linspace(normal_mixed.min(), normal_mixed.max(), KNOTS)
    return {
        "shares": shares,
        "estimates": np.interp(knots, np.sort(normal_mixed), np.sort(mixed)),
        "numbers": np.interp(strength * knots, np.sort(normal_numbers), np.sort(numbers)),
    }


def _normal_scores(values: Array, weights: Array) -> Array:
    return np.array([NormalDist().inv_cdf(rank) for rank in mid_ranks(values, weights)])
