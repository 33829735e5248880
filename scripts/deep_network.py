"""The bundled network in PyTorch, which trains in bfloat16 several times as fast as numpy could."""

import logging
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import Parameter, ParameterList
from torch.nn.functional import cross_entropy, pad

from voxgraph import Array
from voxgraph_nodes.acoustic.model import STATES
from voxgraph_nodes.acoustic.neural.descent import MOMENTUM, schedule
from voxgraph_nodes.acoustic.neural.encoder import LEAST_POWER, NEIGHBOURS, STRIDE, EncodedScorer, Encoder
from voxgraph_nodes.acoustic.neural.network import Network

BLOCKS = 8
WIDTH, HIDDEN_WIDTH = 192, 320  # between the encoder's blocks, and inside them
OUTPUTS = 88  # of the encoder, for each frame
HEAD_WIDTH = 128
PEAK_RATE, WEIGHT_DECAY = 0.03, 0.02
NEIGHBOURS_WEIGHT = 0.4  # of the loss for naming the phones before and after
STEPS_PER_REPORT = 200


def layer(inputs: int, outputs: int, gain: float = 1.0) -> Parameter:
    return Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)


def affine(rows: Tensor, weights: Tensor) -> Tensor:
    weights = weights.to(rows.dtype)
    return torch.addmm(weights[-1], rows, weights[:-1])


def convolved(rows: Tensor, weights: Tensor) -> Tensor:
    padded = pad(rows, (0, 0, 1, 1))
    return affine(torch.cat([padded[:-2], rows, padded[2:]], dim=1), weights)


def normalised(rows: Tensor) -> Tensor:
    return rows * (rows.float().square().mean(dim=1, keepdim=True) + LEAST_POWER).rsqrt().to(rows.dtype)


class DeepNetwork(torch.nn.Module):
    """An `EncodedScorer`, with one more layer for training, which names the phones before and after."""

    def __init__(self, bands: int, states: int) -> None:
        super().__init__()
        self.encoder = ParameterList([layer(3 * STRIDE * bands + 1, WIDTH)])
        for _ in range(BLOCKS):
            self.encoder.extend([layer(3 * WIDTH + 1, HIDDEN_WIDTH), layer(HIDDEN_WIDTH, WIDTH, gain=0.3)])
        self.encoder.append(layer(WIDTH, STRIDE * OUTPUTS))
        self.head = ParameterList([layer(3 * (bands + OUTPUTS) + 1, HEAD_WIDTH)])
        self.head.append(layer(HEAD_WIDTH + 1, states))
        self.neighbours = layer(WIDTH, 2 * (states // STATES + 1))

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of the states at each frame, and of the phone before and the phone after at each step."""
        first, *middle, last = (weights.to(frames.dtype) for weights in self.encoder)
        steps = convolved(frames.view(-1, STRIDE * frames.shape[1]), first)
        for convolution, linear in zip(middle[::2], middle[1::2]):
            hidden = convolved(normalised(steps), convolution).relu()
            steps = torch.addmm(steps, hidden, linear)
        steps = normalised(steps)
        described = torch.cat([frames, (steps @ last).view(len(frames), -1)], dim=1)
        states = affine(convolved(described, self.head[0]).relu(), self.head[1])
        return states.float(), (steps @ self.neighbours.to(steps.dtype)).view(2 * len(steps), -1).float()

    def scorer(self, priors: Array) -> EncodedScorer:
        encoder, head = (tuple(w.detach().half().numpy() for w in part) for part in (self.encoder, self.head))
        return EncodedScorer(Network((NEIGHBOURS, (0,)), head), priors, Encoder(encoder))


def trained(
    batches: Iterator[tuple[Array, Array]], answers: Array, steps: int, bands: int, priors: Array
) -> EncodedScorer:
    """`answers` has rows of probabilities of the states. A row of zeros teaches nothing."""
    torch.manual_seed(0)
    network, losses = DeepNetwork(bands, len(priors)), []
    optimiser = torch.optim.Muon(
        network.parameters(), weight_decay=WEIGHT_DECAY, momentum=MOMENTUM, ns_steps=4
    )
    for rate, (frames, labels) in zip(schedule(steps, PEAK_RATE).tolist(), batches):
        states, neighbours = network(torch.from_numpy(frames).bfloat16())
        targets = torch.from_numpy(labels).long()
        loss = cross_entropy(states, torch.from_numpy(answers)[targets[:, 0]].float())
        around = cross_entropy(neighbours, targets[::STRIDE, 1:].flatten(), ignore_index=-1)
        (loss + NEIGHBOURS_WEIGHT * around).backward()
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if len(losses) % STEPS_PER_REPORT == 0:
            logging.info("step %d of %d, loss %.3f", len(losses), steps, np.mean(losses[-STEPS_PER_REPORT:]))
    return network.scorer(priors)
