"""A network in the place of Gaussian mixtures."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from voxgraph import Array, Corpus
from voxgraph_nodes.acoustic.emissions import Emissions, LabelledFrames
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.neural.training import trained
from voxgraph_nodes.signal.spans import means
from voxgraph_nodes.validation import check_array

MAX_LOUD_FRAMES = 40  # the most frames that may be louder than the speech, however much silence surrounds it
SPEECH_RANGE = 7.0  # in natural logs of power: frames within 30 dB of the loud ones are taken for speech
DEPTH = 9.0  # nothing counts as further than this (39 dB) below a band's mean, not even digital silence
BAND_RANGE = 9.0  # and no band's mean as further than this below the strongest band's
SPREAD = 3  # about the deviation of a band's log power, so that the network's inputs are near 1
ADAPTATION_EPOCHS = 4
ADAPTATION_RATE = 0.01


def speech_mean(data: Array, log_power: Array) -> Array:
    """The mean of the frames that are loud enough to be speech. A click does not set the standard."""
    loud = np.sort(log_power)[-1 - min(len(log_power) // 100, MAX_LOUD_FRAMES)]
    return np.asarray(data[log_power >= loud - SPEECH_RANGE].mean(axis=0, dtype=np.float64))


def levelled(logs: Array) -> Array:
    """Log band energies less their mean over the speech, which removes the gain and the microphone."""
    mean = speech_mean(logs, means(logs)[:, 0])
    mean = np.maximum(mean, mean.max() - BAND_RANGE).astype(np.float32)
    inputs = logs - mean
    inputs /= SPREAD
    return np.asarray(inputs.clip(-DEPTH / SPREAD, np.inf, out=inputs))


@dataclass(frozen=True, eq=False)
class NeuralScorer(Emissions):
    """Reads log mel energies.

    Args:
        priors: Each state's log share of the training frames.
    """

    network: Network
    priors: Array

    def inputs(self, data: Array) -> Array:
        """What the network reads."""
        return levelled(data)

    def scores(self, data: Array) -> Array:
        """Frames by states: posteriors over priors, which are likelihoods up to a constant for each frame."""
        scores = self.network.scores(self.inputs(data))
        scores -= self.priors
        return scores

    def check(self, states: int) -> None:
        check_array("priors", self.priors, (states,))
        self.network.check("network", None, states)

    def description(self) -> str:
        return f"a network of {sum(weights.size for weights in self.network.weights):,} weights"

    def adapted(self, speech: Corpus[LabelledFrames], strength: float) -> Self:
        """With the network trained a little further."""
        rate = ADAPTATION_RATE * strength
        network = trained(self.network, speech, self.inputs, ADAPTATION_EPOCHS, rate, augment=False)
        return replace(self, network=network)
