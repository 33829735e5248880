"""Training a network on frames whose states are known, in rounds that the cache keeps."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil

import numpy as np

from voxgraph import Array, Corpus
from voxgraph_nodes.acoustic.emissions import LabelledFrames
from voxgraph_nodes.acoustic.neural.augment import augmented
from voxgraph_nodes.acoustic.neural.descent import descend, schedule
from voxgraph_nodes.acoustic.neural.network import Network, one_hot

RUN_FRAMES = 64  # in a row, from one recording
RUNS_PER_BATCH = 32
ROUND_FRAMES = 600_000  # between two points from which training can resume
FEWEST_STEPS = 4  # in a round
LOG_TEMPOS = (-0.15, 0.25)  # from 14% slower to 28% faster

Inputs = Callable[[Array], Array]  # from a recording's features to what the network reads


def batches(
    speech: Sequence[LabelledFrames], inputs: Inputs, classes: int, augment: bool, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Endless. Runs of different recordings lie end to end, so the network learns to trust what is near."""
    random = np.random.default_rng(seed)
    while True:
        read, targets = [], []
        for recording in speech:
            bands = augmented(recording.data, random) if augment else recording.data.astype(np.float32)
            tempo = np.exp(random.uniform(*LOG_TEMPOS)) if augment else 1
            rows = np.arange(0, len(bands) - 0.5, tempo).round().astype(int)
            read.append(inputs(bands)[rows])
            targets.append(recording.states[rows])
        data, states = np.concatenate(read), np.concatenate(targets)
        starts = RUN_FRAMES * random.permutation(ceil(len(data) / RUN_FRAMES))
        for batch in np.array_split(starts, ceil(len(starts) / RUNS_PER_BATCH)):
            rows = (batch[:, None] + np.arange(RUN_FRAMES)).ravel() % len(data)
            yield data[rows], one_hot(states[rows], classes)


def train_round(
    speech: Sequence[LabelledFrames], network: Network, inputs: Inputs, rates: Array, augment: bool, seed: int
) -> tuple[Network, float]:
    return descend(network, batches(speech, inputs, network.classes, augment, seed), rates)


def trained(
    network: Network, speech: Corpus[LabelledFrames], inputs: Inputs, epochs: int, rate: float, augment: bool
) -> Network:
    """Each round is one task on a random part of the corpus, so the cache keeps its result."""
    frames, random = sum(len(recording.data) for recording in speech), np.random.default_rng(0)
    count = min(ceil(frames / ROUND_FRAMES), len(speech))
    parts = [part for _ in range(epochs) for part in np.array_split(random.permutation(len(speech)), count)]
    steps = max(frames // (count * RUN_FRAMES * RUNS_PER_BATCH), FEWEST_STEPS)
    schedules = np.split(schedule(steps * len(parts), rate), len(parts))
    for number, (part, rates) in enumerate(zip(parts, schedules)):
        task = partial(train_round, network=network, inputs=inputs, rates=rates, augment=augment, seed=number)
        ((network, loss),) = speech.take(part).batches(len(part)).map(task)
        logging.getLogger("voxgraph").info("network: round %d of %d, loss %.3f", number + 1, len(parts), loss)
    return network.compact()
