"""A deep network at a third of the frame rate, which describes the sound to a small one at the full rate."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.neural.network import gather, log_softmax, rectified
from voxgraph_nodes.acoustic.neural.scorer import NeuralScorer, levelled
from voxgraph_nodes.signal.blocks import in_blocks
from voxgraph_nodes.validation import check_array

STRIDE = 3  # frames to a step
NEIGHBOURS = (-1, 0, 1)  # the steps that a convolution sees
BLOCK_FRAMES = 384 * STRIDE
LEAST_POWER = 1e-5  # keeps a row of zeros from being divided by 0


@dataclass(frozen=True, eq=False)
class Encoder:
    """A convolution, some residual blocks and a linear layer, over steps of `STRIDE` frames side by side.

    Each block normalises its input, and adds to it a rectified convolution followed by a linear layer.

    Args:
        weights: Those of each layer in turn, as inputs by outputs. A convolution's last row is its bias.
    """

    weights: tuple[Array, ...]

    def __post_init__(self) -> None:
        if not self.weights or len(self.weights) % 2:
            raise ValueError("an encoder needs a first and a last matrix of weights, and two for each block")
        _, width = check_array("encoder.weights.0", self.weights[0], (None, None))
        rows = len(NEIGHBOURS) * width + 1
        for number in range(1, len(self.weights) - 1, 2):
            _, hidden = check_array(f"encoder.weights.{number}", self.weights[number], (rows, None))
            check_array(f"encoder.weights.{number + 1}", self.weights[number + 1], (hidden, width))
        check_array(f"encoder.weights.{len(self.weights) - 1}", self.weights[-1], (width, None))

    @cached_property
    def matrices(self) -> list[Array]:
        """The weights in the precision of the arithmetic."""
        return [weights.astype(np.float32) for weights in self.weights]

    @property
    def reach(self) -> int:
        """How many frames to either side of a step bear on it."""
        return STRIDE * len(self.weights) // 2

    def described(self, frames: Array) -> Array:
        """Each frame, followed by what the encoder makes of it."""
        first, *middle, last = self.matrices
        filled = np.pad(frames, ((0, -len(frames) % STRIDE), (0, 0)), mode="edge")
        steps = gather(filled.reshape(-1, STRIDE * frames.shape[1]), NEIGHBOURS) @ first
        for convolution, linear in zip(middle[::2], middle[1::2]):
            steps += rectified(gather(normalised(steps), NEIGHBOURS) @ convolution) @ linear
        return np.hstack([filled, (normalised(steps) @ last).reshape(len(filled), -1)])[: len(frames)]


def normalised(rows: Array) -> Array:
    """Each row over its root mean square."""
    power = np.einsum("ij,ij->i", rows, rows) / rows.shape[1]
    return np.asarray(rows * (power[:, None] + LEAST_POWER) ** -0.5)


@dataclass(frozen=True, eq=False)
class EncodedScorer(NeuralScorer):
    """Its network reads an encoder's output beside the bands. Adapting it leaves the encoder as it is."""

    encoder: Encoder

    # Neighbouring frames share their evidence, so dividing each by the whole prior would favour rare phones.
    prior_weight: ClassVar[float] = 0.5
    # It hears the phones around each frame, and so knows much of which follows which.
    pairs_weight: ClassVar[float] = 0.5

    def inputs(self, data: Array) -> Array:
        return in_blocks(self.encoder.described, levelled(data), reach=self.encoder.reach, size=BLOCK_FRAMES)

    def scores(self, data: Array) -> Array:
        def block(frames: Array) -> Array:
            return log_softmax(self.network.outputs(self.encoder.described(frames))) - self.priors

        # Both networks run on each block, because all the `inputs` would be larger than the scores.
        reach = self.encoder.reach + STRIDE * self.network.reach
        return in_blocks(block, levelled(data), reach=reach, size=BLOCK_FRAMES)

    def evidence(self, data: Array) -> Array:
        scores = self.scores(data)
        scores += (1 - self.prior_weight) * self.priors
        return scores

    def check(self, states: int) -> None:
        super().check(states)
        first, *_, last = self.encoder.weights
        bands, spare = divmod(len(first) - 1, len(NEIGHBOURS) * STRIDE)
        if spare or last.shape[1] % STRIDE:
            raise ValueError(f"the model's 'encoder' must read and describe {STRIDE} frames at a step")
        self.network.check("network", bands + last.shape[1] // STRIDE, states)

    def description(self) -> str:
        count = sum(weights.size for weights in (*self.encoder.weights, *self.network.weights))
        return f"a network of {count:,} weights"
