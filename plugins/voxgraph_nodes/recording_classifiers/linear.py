"""Linear SVM, logistic and ridge regression on arrays, each class against the rest, by Newton's method.

All minimise `|w|² / 2 + cost * sum(weight * loss(sign * score))`. The bias is the weight of a constant
column as long as an average row, which leaves it all but free. Arrays are classes by rows throughout.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Literal, TypeAlias

import numpy as np

from voxgraph import Array

Loss: TypeAlias = Literal["hinge", "logistic", "squares"]
Newton: TypeAlias = Callable[[Array, Array, Array], tuple[Array, Array, Array]]

FEW_COLUMNS = 128  # up to here, Hessians are solved exactly
FEW_ROWS = 4000  # up to here, the rows' inner products are worth storing
MOST_STEPS = 100
TOLERANCE = 1e-6  # stop when a step promises less than this share of the objective


def fit_linear(
    data: Array, classes: Array, weights: Array | None = None, *, cost: float = 1.0, loss: Loss = "hinge"
) -> tuple[Array, Array]:
    """Coefficients (columns by classes) and biases, such that the scores are `data @ coefficients + biases`.

    Args:
        data: Rows by columns, finite and best standardised.
        classes: Each row's class, numbered from 0. Floats are numbers to be fitted by least squares.
        weights: How much each row counts.
        loss: `hinge` is the squared hinge of an SVM.
    """
    constant = mean_square_length(data)
    centre = np.average(classes, weights=weights) if classes.dtype.kind == "f" else 0
    classes = classes - centre
    if data.shape[1] <= min(FEW_COLUMNS, len(data) // 4):
        rows = np.column_stack([data, np.full(len(data), constant**0.5)])
        solution = _minimise(partial(_exact_step, rows), rows.shape[1], classes, weights, cost, loss).T
        return solution[:-1], solution[-1] * constant**0.5 + centre
    factors = [data @ data.T] if len(data) <= min(FEW_ROWS, 2 * data.shape[1]) else [data, data.T]
    duals = _minimise(partial(_conjugate_step, factors, constant), len(data), classes, weights, cost, loss)
    return (duals.astype(data.dtype) @ data).T, duals.sum(axis=1) * constant + centre


def mean_square_length(data: Array) -> float:
    """The mean of the rows' squared lengths, or 1 if they are all zeros."""
    return float(np.vecdot(data, data).mean(dtype=np.float64)) or 1.0


def _hinge(margins: Array) -> tuple[Array, Array, Array]:
    """The loss at each margin, with its first and second derivatives."""
    short = np.maximum(1 - margins, 0)
    return short * short, -2 * short, np.where(short > 0, 2.0, 0.0)


def _squares(margins: Array, wanted: Array | float = 1) -> tuple[Array, Array, Array]:
    return np.square(wanted - margins), 2 * (margins - wanted), np.full_like(margins, 2)


def _logistic(margins: Array) -> tuple[Array, Array, Array]:
    losses = np.logaddexp(0, -margins)
    right = np.exp(-losses)
    return losses, right - 1, right * (1 - right)


def _minimise(
    newton: Newton, size: int, classes: Array, weights: Array | None, cost: float, loss: Loss
) -> Array:
    """Damped Newton steps for all classes at once.

    `newton` gives a step, the change that it makes to the scores, and the step under the penalty's metric.
    """
    measure: Callable[[Array], tuple[Array, Array, Array]]
    if classes.dtype.kind == "f":
        count, signs, measure = 1, np.ones((1, len(classes))), partial(_squares, wanted=classes)
    else:
        count = int(classes.max()) + 1
        # Two classes are one problem and its mirror image.
        solved = np.array([1]) if count == 2 else np.arange(count)
        signs = np.where(classes == solved[:, None], 1.0, -1.0)
        measure = _hinge if loss == "hinge" else _logistic if loss == "logistic" else _squares
    costs = cost * (np.ones(len(classes)) if weights is None else weights)
    solution, scores, penalty = np.zeros((len(signs), size)), np.zeros(signs.shape), np.zeros(len(signs))
    losses, slopes, curvatures = measure(scores)
    for _ in range(MOST_STEPS):
        objective, gradient = penalty + losses @ costs, slopes * signs * costs
        step, change, metric = newton(solution, gradient, curvatures * costs)
        along, square = np.vecdot(solution, metric), np.vecdot(step, metric)
        expected_change = along + np.vecdot(gradient, change)
        length = np.where(-expected_change > TOLERANCE * objective, 1.0, 0.0)
        if not length.any():
            break
        for _ in range(MOST_STEPS):  # halve each step until it gives a hundredth of the expected change
            trial = scores + length[:, None] * change
            losses, slopes, curvatures = measure(signs * trial)
            grown = penalty + length * along + length**2 * square / 2
            too_far = grown + losses @ costs > objective + 0.01 * length * expected_change
            if not (too_far & (length > 0)).any():
                break
            length[too_far] /= 2
        solution, scores, penalty = solution + length[:, None] * step, trial, grown
    return np.vstack([-solution, solution]) if count == 2 else solution


def _exact_step(
    rows: Array, solution: Array, gradient: Array, curvatures: Array
) -> tuple[Array, Array, Array]:
    """With few columns, build each class's Hessian from the rows at which its loss still curves."""
    hessians = []
    for curvature in curvatures:
        active = np.flatnonzero(curvature)
        scaled = rows[active] * np.sqrt(curvature[active])[:, None]
        hessians.append(scaled.T @ scaled + np.eye(rows.shape[1]))
    step = -np.linalg.solve(hessians, (solution + gradient @ rows)[..., None])[..., 0]
    return step, step @ rows.T, step


def _conjugate_step(
    factors: list[Array], constant: float, duals: Array, gradient: Array, curvatures: Array
) -> tuple[Array, Array, Array]:
    """With many columns, solve `(I + curvatures K) step = -(duals + gradient)` by conjugate gradients.

    K, the product of `factors`, holds the rows' inner products, and is itself the inner product of the
    method. The coefficients are `duals @ data`.
    Names that start with `k_` are vectors times K, kept by recurrence so that a round costs one product.
    """

    def times_gram(vectors: Array) -> Array:
        product = reduce(np.matmul, factors, vectors.astype(factors[0].dtype))
        return np.asarray(product + constant * vectors.sum(axis=1, keepdims=True))

    step = np.zeros_like(duals)
    direction = residual = -(duals + gradient)
    k_direction = times_gram(residual)
    size = np.vecdot(residual, k_direction)
    enough = np.abs(size) * 1e-3  # the next Newton step mends what this leaves
    for _ in range(duals.shape[1]):
        unfinished = size > enough
        if not unfinished.any():
            break
        curved = direction + curvatures * k_direction
        bend = np.vecdot(curved, k_direction)
        length = np.divide(size, bend, out=np.zeros_like(size), where=unfinished)[:, None]
        step, residual = step + length * direction, residual - length * curved
        k_residual = times_gram(residual)
        size, before = np.where(unfinished, np.vecdot(residual, k_residual), 0), size
        kept = np.divide(size, before, out=np.zeros_like(size), where=unfinished)[:, None]
        direction, k_direction = residual + kept * direction, k_residual + kept * k_direction
    change = times_gram(step)
    return step, change, change
