"""Gradient descent for a `Network`, with orthogonalised momentum (Muon).

Every direction of a layer's step has about the same length, so a few passes over the data are enough.
"""

from collections.abc import Iterable

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.neural.network import Network

MOMENTUM = 0.9
WARM_UP = 0.02  # the share of the steps over which the rate rises


def schedule(steps: int, peak: float) -> Array:
    """The learning rate at each step: a short rise, then a straight fall to 0."""
    progress = (np.arange(steps) + 0.5) / steps
    return np.asarray(peak * np.minimum(progress / WARM_UP, 1 - progress))


def orthogonalised(matrix: Array) -> Array:
    """The matrix with its singular values brought near 1, by a Newton-Schulz iteration."""
    if matrix.shape[0] < matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    # Muon's coefficients, which pull small singular values up as fast as a quintic can.
    for _ in range(4):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * (gram @ gram) - 4.775 * gram)
    return np.asarray(matrix)


def descend(
    network: Network, batches: Iterable[tuple[Array, Array]], rates: Array, decay: float = 0.03
) -> tuple[Network, float]:
    """Take a step at each rate. Gives the new network and its mean loss on the way.

    Args:
        batches: Rows, and their target probabilities. A row whose targets are all 0 is only context.
        decay: How much of the weights is lost at a step of rate 1.
    """
    network = Network(network.offsets, tuple(matrix.copy() for matrix in network.matrices))
    velocities = [np.zeros_like(matrix) for matrix in network.matrices]
    losses = []
    for rate, (rows, targets) in zip(rates.tolist(), batches):
        loss, gradients = network.gradients(rows, targets)
        losses.append(loss)
        for matrix, velocity, gradient in zip(network.matrices, velocities, gradients):
            velocity *= MOMENTUM
            velocity += gradient
            matrix *= 1 - rate * decay
            matrix -= rate * orthogonalised(gradient + MOMENTUM * velocity)
    return Network(network.offsets, network.weights), float(np.mean(losses))
