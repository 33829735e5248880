"""Linear prediction of many frames at once."""

import numpy as np

from voxgraph import Array

# Convergence is cubic, so after a step this small only nearly equal roots are still 0.1% out.
SETTLED_STEP = 0.01
FEWEST_ROUNDS, MAX_ROUNDS = 4, 30
FEW_FRAMES = 2


def levinson(autocorrelation: Array) -> tuple[Array, Array]:
    """Prediction polynomials `[1, a1, ...]`, frames by order + 1, and the energy of each one's residual.

    Args:
        autocorrelation: Frames by lags from 0 to the order. A silent frame gives `[1, 0, ...]`.
    """
    lags = np.array(autocorrelation.T, np.float64, order="C")
    polynomial = np.zeros_like(lags)
    polynomial[0] = 1
    error = lags[0] + 1e-300
    for order in range(1, len(lags)):
        reflection = np.add.reduce(polynomial[:order] * lags[order:0:-1]) / error
        # Rounding can take the reflection of a pure tone past one, which would make the filter unstable.
        reflection[np.abs(reflection) >= 1] = 0
        polynomial[1 : order + 1] -= reflection * polynomial[order - 1 :: -1]
        error *= 1 - reflection * reflection
    return polynomial.T, error


def poles(polynomials: Array) -> Array:
    """The roots of each prediction polynomial, frames by order, by Aberth's simultaneous iteration.

    Frames drop out as they settle. The last few go to `eigvals`, which is then quicker than another round.
    """
    order = polynomials.shape[1] - 1
    # An uneven start: a set that mirrors itself about the real axis can never split into real roots.
    ring = 0.9 * np.exp(2j * np.pi * (np.arange(order) + 0.4) / order)
    found = np.empty((order, len(polynomials)), np.complex64)
    guesses = np.repeat(ring.astype(np.complex64)[:, None], len(polynomials), axis=1)
    coefficients, active = np.array(polynomials.T, np.complex64, order="C"), np.arange(len(polynomials))
    with np.errstate(all="ignore"):
        for done in range(1, MAX_ROUNDS if order > 1 else 0):
            correction = aberth_step(coefficients, guesses)
            guesses -= correction
            if done >= FEWEST_ROUNDS:
                found[:, active] = guesses
                (moving,) = (~(np.abs(correction).max(axis=0) < SETTLED_STEP)).nonzero()
                active = active[moving]
                if len(active) <= FEW_FRAMES:
                    break
                guesses, coefficients = guesses.take(moving, 1), coefficients.take(moving, 1)
    if len(active):
        companions = np.eye(order, k=-1) + np.zeros((len(active), 1, 1))
        companions[:, 0] = -polynomials[active, 1:]
        found[:, active] = np.linalg.eigvals(companions).T
    return found.T


def aberth_step(coefficients: Array, guesses: Array) -> Array:
    """Newton's step for each guess (roots by frames), with the other guesses pushing it away."""
    # Horner's rule, for the polynomial's value and its derivative together.
    slope = guesses + coefficients[1]
    value, slope = slope * guesses + coefficients[2], slope + guesses
    for coefficient in coefficients[3:, None].repeat(len(guesses), axis=1):
        slope *= guesses
        slope += value
        value *= guesses
        value += coefficient
    # The sum of 1 / (guess - other) is kept as one fraction, since complex division is slow.
    places = np.arange(len(guesses))
    gaps = guesses - guesses.take(places - places[1:, None], axis=0)
    numerator, denominator = np.ones_like(guesses), gaps[0]
    for gap in gaps[1:]:
        numerator *= gap
        numerator += denominator
        denominator *= gap
    return np.asarray(value * denominator / (slope * denominator - value * numerator))
