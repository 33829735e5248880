"""The layers, and how they are trained. Sounds are 16 kHz waveforms of unit variance."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from math import ceil

import numpy as np
import torch
from torch import nn

from voxgraph import Array

# Channels, kernel and stride of each convolution. The first is a bank of 4 ms filters, and the strides
# leave one step every 64 ms for the LSTM.
CONVOLUTIONS = (
    (24, 64, 8),
    (24, 5, 4),
    (32, 5, 2),
    (32, 5, 2),
    (48, 3, 2),
    (48, 3, 2),
    (64, 3, 2),
    (64, 3, 1),
)
HIDDEN = 64
EXCERPT = 24_000  # samples that the network hears at a time
BATCH = 16
LEARNING_RATE = 3e-3


class Network(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        before = 1
        for channels, kernel, stride in CONVOLUTIONS:
            convolution = nn.Conv1d(before, channels, kernel, stride, padding=kernel // 2, bias=False)
            layers += [convolution, nn.BatchNorm1d(channels), nn.ReLU(inplace=True)]
            before = channels
        self.convolutions = nn.Sequential(*layers)
        self.recurrent = nn.LSTM(before, HIDDEN, num_layers=2, batch_first=True)
        self.output = nn.Linear(HIDDEN, classes)

    def forward(self, sounds: torch.Tensor) -> torch.Tensor:
        """From excerpts by samples to excerpts by classes."""
        steps, _ = self.recurrent(self.convolutions(sounds[:, None]).transpose(1, 2))
        logits: torch.Tensor = self.output(steps.mean(dim=1))
        return logits


def train(
    sounds: Sequence[Array], truth: Array, shares: Array, epochs: int, seed: int, device: str
) -> dict[str, Array]:
    """The parameters after AdamW on random excerpts. `truth` is each sound's class, or a float to learn."""
    numeric = truth.dtype.kind == "f"
    centre, spread = (truth.mean(), truth.std() or 1) if numeric else (0, 1)
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = Network(1 if numeric else int(truth.max()) + 1).to(device)
    random, batches = np.random.default_rng(seed), ceil(len(sounds) / BATCH)
    targets = torch.tensor(((truth - centre) / spread).astype(np.float32)[:, None] if numeric else truth)
    measure = nn.functional.smooth_l1_loss if numeric else nn.functional.cross_entropy
    weights = torch.tensor(shares, dtype=torch.float32, device=device)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * batches)

    def one_pass() -> Iterator[tuple[torch.Tensor, Array]]:
        for rows in np.array_split(random.permutation(len(sounds)), batches):
            # Polarity depends on the microphone's wiring, so it is flipped at random.
            heard = [_excerpt(sounds[row], random.random()) * random.choice([-1.0, 1.0]) for row in rows]
            yield torch.tensor(np.array(heard, np.float32), device=device), rows

    for epoch in range(1, epochs + 1):
        total = 0.0
        for heard, rows in one_pass():
            losses = measure(network(heard), targets[rows].to(device), reduction="none").flatten()
            loss = (losses * weights[rows]).mean()
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item() / batches
        logging.getLogger("voxgraph").info(f"epoch {epoch} of {epochs} on {device}: loss {total:.3f}")
    # The running statistics of batch normalisation lag behind the weights, most after brief training.
    torch.optim.swa_utils.update_bn(one_pass(), network)
    with torch.no_grad():  # so that a number comes out on its own scale
        network.output.weight.mul_(spread)
        network.output.bias.mul_(spread).add_(centre)
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def parameter_shapes(classes: int) -> dict[str, tuple[int, ...]]:
    with torch.device("meta"):  # which holds no numbers, and draws no random ones
        return {name: tuple(tensor.shape) for name, tensor in Network(classes).state_dict().items()}


def restored(parameters: Mapping[str, Array], classes: int) -> Network:
    with torch.device("meta"):
        network = Network(classes)
    network.load_state_dict({name: torch.tensor(array) for name, array in parameters.items()}, assign=True)
    return network.eval()


def mean_scores(network: Network, sound: Array) -> Array:
    """The mean over excerpts that cover the sound, overlapping by half or more."""
    places = np.linspace(0, 1, 1 + max(0, ceil(2 * len(sound) / EXCERPT - 2)))
    total = torch.zeros(network.output.out_features)
    with torch.no_grad():
        for batch in np.array_split(places, ceil(len(places) / BATCH)):
            heard = torch.tensor(np.array([_excerpt(sound, place) for place in batch]))
            outputs = network(heard)
            total += (outputs.softmax(dim=1) if len(total) > 1 else outputs).sum(dim=0)
    return np.asarray(total.numpy() / len(places))


def _excerpt(sound: Array, place: float) -> Array:
    """From the start at 0 to the end at 1. A short sound is repeated."""
    start = round(place * max(0, len(sound) - EXCERPT))
    return np.resize(sound[start : start + EXCERPT], EXCERPT).astype(np.float32)
