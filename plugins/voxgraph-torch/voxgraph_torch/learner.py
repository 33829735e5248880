"""The learner and its model, which holds plain arrays."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from voxgraph import Array, Audio, Corpus, Range
from voxgraph_nodes.api import (
    Classifier,
    check_array,
    check_names,
    check_samples,
    digests_of,
    resample,
    targets_of,
    training_weights,
)

RATE = 16000


@dataclass(frozen=True, eq=False, kw_only=True)
class WaveformModel(Classifier):
    """A trained network. Its scores add up to 1, unless it has learnt a number."""

    parameters: dict[str, Array]

    def __post_init__(self) -> None:
        from voxgraph_torch.network import parameter_shapes

        shapes = parameter_shapes(check_names("labels", self.labels))
        if odd := sorted(set(shapes) ^ set(self.parameters)):
            raise ValueError(f"the model's 'parameters' are not the network's: they differ at '{odd[0]}'")
        for name, shape in shapes.items():
            check_array(
                name, self.parameters[name], shape, Range(0) if name.endswith("running_var") else None
            )

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        from voxgraph_torch.network import mean_scores, restored

        network, sounds = restored(self.parameters, len(self.labels)), corpus.map(waveform).load()
        return sounds.holding(mean_scores(network, sound) for sound in sounds)

    def card(self) -> dict[str, str]:
        return {**super().card(), "parameters": f"{sum(array.size for array in self.parameters.values()):,}"}


def end_to_end(
    examples: Corpus[Audio],
    *,
    epochs: Annotated[int, Range(1, 10_000)] = 30,
    seed: Annotated[int, Range(0, 2**32 - 1)] = 0,
    device: Literal["auto", "cpu"] = "auto",
) -> WaveformModel:
    """Learn labels or a number from the raw waveform, with 8 convolutional and 2 LSTM layers.

    Args:
        epochs: How many times the network hears a random 1.5 s of each recording.
        seed: Another number gives other starting weights and excerpts.
        device: `auto` trains on a GPU when there is one.
    """
    from voxgraph_torch.network import train

    digests = digests_of(examples)
    sounds = examples.map(waveform).load()
    labels, targets = targets_of(sounds)
    parameters = train(list(sounds), targets, training_weights(sounds), epochs, seed, device)
    lowest_rate = min(audio.rate for audio in examples)
    return WaveformModel(labels=labels, trained_on=digests, lowest_rate=lowest_rate, parameters=parameters)


def waveform(audio: Audio) -> Array:
    """At 16 kHz with unit variance, in half precision so that a large corpus fits in memory."""
    check_samples(audio, needed=audio.rate // 100)
    samples = resample(audio, rate=RATE).samples
    return np.asarray((samples - samples.mean()) / (samples.std() + 1e-9), np.float16)
