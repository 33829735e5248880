"""Training a network of one hidden layer to name the class of each row."""

from math import ceil

import numpy as np
import torch

from voxgraph import Array

WIDTH = 384
BATCH = 1024
FEWEST_STEPS = 100
PEAK_RATE = 4e-3
WEIGHT_DECAY = 0.2


def trained(rows: Array, classes: Array, count: int, epochs: int) -> tuple[Array, Array]:
    """Both layers as inputs (and last the bias) by outputs. Rows of the class -1 are left out."""
    known, random = np.flatnonzero(classes >= 0), np.random.default_rng(0)
    sample = rows[:: ceil(len(rows) / 20_000)].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(1e-3)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        layers = torch.nn.Linear(rows.shape[1], WIDTH), torch.nn.Linear(WIDTH, count)
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    steps = max(epochs * len(known) // BATCH, FEWEST_STEPS)
    for progress in (np.arange(steps) + 0.5) / steps:
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(30 * progress, 1 - progress)
        batch = random.choice(known, min(BATCH, len(known)))
        logits = network(torch.from_numpy((rows[batch] - mean) / spread))
        optimiser.zero_grad()
        torch.autograd.backward(torch.nn.functional.cross_entropy(logits, torch.from_numpy(classes[batch])))
        optimiser.step()
    hidden, output = (torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in layers)
    hidden[:-1] /= spread[:, None]  # so that the network takes rows as they come
    hidden[-1] -= mean @ hidden[:-1]
    return hidden, output
