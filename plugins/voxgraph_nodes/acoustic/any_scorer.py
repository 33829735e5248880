"""Any scorer of phones as an acoustic model."""

from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from voxgraph import Array, Scorer
from voxgraph_nodes.acoustic.bundled import Bundled, english_model
from voxgraph_nodes.acoustic.model import STATES, AcousticModel, log_shares, phone_of_state, state_count
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.neural.scorer import NeuralScorer
from voxgraph_nodes.acoustic.scorer_features import ScorerFeatures

LOG_SCALE = 3.0  # log probabilities are divided by this, to be of the size that a network learns from


@dataclass(frozen=True, eq=False)
class PhoneEmissions(NeuralScorer):
    """One linear layer over the log probabilities of phones. Until adapted, it gives a state its phone's."""

    def inputs(self, data: Array) -> Array:
        return data / LOG_SCALE

    def check(self, states: int) -> None:
        super().check(states)
        self.network.check("network", (states - 1) // STATES + 1, states)

    def description(self) -> str:
        return "another model's scores of phones"


@singledispatch
def acoustic_model(model: Scorer | None) -> AcousticModel:
    """What `align` and its kin make of their `model`: any scorer of phones, or None for the English one.

    >>> acoustic_model(None).labels[:3]
    ('AA', 'AE', 'AH')
    """
    if model is None:
        return english_model()
    features = ScorerFeatures(model)
    states, phones = state_count(features.labels), len(features.labels)
    # Every phone is as likely as the next, so the one state of silence counts for three.
    frames = np.append(np.zeros(states - 1, int), STATES - 1)
    weights = np.vstack([LOG_SCALE * phone_of_state(states).T, log_shares(frames)])
    return AcousticModel(
        labels=features.labels,
        trained_on=model.trained_on,
        features=features,
        emissions=PhoneEmissions(Network(((0,),), (weights,)), log_shares(frames)),
        frames=frames,
        pairs=np.zeros((phones, phones), np.int32),
        learnt_boundaries=True,
    )


@acoustic_model.register
def unchanged(model: AcousticModel) -> AcousticModel:
    return model


def given_or_bundled(model: Scorer | None, bundled: Bundled) -> AcousticModel:
    return english_model(bundled) if model is None else acoustic_model(model)
