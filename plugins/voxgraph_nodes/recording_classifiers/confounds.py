"""What the labels give away without the voice: how well one column of the manifest predicts them alone."""

from collections import Counter
from collections.abc import Sequence
from math import isfinite

import numpy as np

from voxgraph import Array
from voxgraph_nodes.recording_classifiers.linear import balanced_weights, fit_linear
from voxgraph_nodes.recording_classifiers.moments import present_moments
from voxgraph_nodes.recording_classifiers.rounds import Round

MOST_VALUES = 100  # of a column of text; rarer ones count as unknown
LARGEST_NUMBER = 1e15  # a larger one is a code, not a measurement


def predict_from(cells: Sequence[str], classes: Array, rounds: Sequence[Round]) -> Array:
    """Each tested item's class by logistic regression on one column, fitted anew in each round."""
    predicted = np.zeros_like(classes)
    for each in rounds:
        design, known = _design(cells, each.trained), classes[each.trained]
        coefficients, biases = fit_linear(
            design[each.trained], known, balanced_weights(known), loss="logistic"
        )
        predicted[each.tested] = (design[each.tested] @ coefficients + biases).argmax(axis=1)
    return predicted


def could_predict(cells: Sequence[str]) -> bool:
    """Whether a column holds numbers, or text whose values mostly recur, unlike names and free notes."""
    filled = [cell for cell in cells if cell]
    return _numeric(cells) or 0 < len(set(filled)) <= len(filled) / 2


def _numeric(cells: Sequence[str]) -> bool:
    """Whether most filled cells are numbers. The others, such as 'unknown', then count as missing."""
    return 2 * sum(isfinite(_number(cell)) for cell in cells) > sum(map(bool, cells))


def _design(cells: Sequence[str], trained: Array) -> Array:
    """A number and its square, so that a class may lie in the middle; or a mark for each value of text."""
    if _numeric(cells):
        numbers = np.array([_number(cell) for cell in cells])
        present = np.isfinite(numbers)
        (mean,), (spread,) = present_moments(numbers[trained, None])
        standard = np.where(present, np.nan_to_num((numbers - mean) / (spread or 1)), 0)
        return np.column_stack([standard, standard**2, ~present])
    text = np.array([cell.casefold() for cell in cells])
    common = [value for value, _ in Counter(text[trained].tolist()).most_common(MOST_VALUES)]
    return np.asarray(text[:, None] == common, np.float64)


def _number(cell: str) -> float:
    try:
        return float(cell) if abs(float(cell)) < LARGEST_NUMBER else np.nan
    except ValueError:
        return np.nan
