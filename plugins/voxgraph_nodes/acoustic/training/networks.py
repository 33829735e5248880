"""A neural scorer from recordings whose phones are known."""

from typing import Annotated

from voxgraph import Corpus, Range, internal
from voxgraph_nodes.acoustic.model import AcousticModel, log_shares
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.neural.scorer import NeuralScorer, levelled
from voxgraph_nodes.acoustic.neural.training import trained
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.training.examples import PhoneExample, labelled_frames, model_fields

OFFSETS = ((-2, -1, 0, 1, 2), (-1, 0, 1), (-2, 0, 2), (-3, 0, 3), (-4, 0, 4))  # 12 frames to either side
PEAK_RATE = 0.03
HIGHEST_LOG_ENERGY = 60


@internal
def fit_network(
    examples: Corpus[PhoneExample],
    lexicon: Lexicon | None = None,
    *,
    epochs: Annotated[int, Range(1, 1000)] = 6,
    width: Annotated[int, Range(8, 1024)] = 160,
    augment: bool = True,
) -> AcousticModel:
    """Train a small convolutional network to tell the states of phones apart, in the place of mixtures.

    The examples' features are log mel energies up to 8 kHz, as from `parts/bands.yaml`. The lexicon, by
    default the English one, is kept in the model.

    Args:
        epochs: Passes over the examples.
        width: Of each of the five layers. Time grows with its square.
        augment: Vary the voice, tempo, room, noise and bandwidth of each recording at each pass.
    """
    examples = examples.load()
    about = model_fields(list(examples), lexicon)
    if max(example.data.max() for example in examples) > HIGHEST_LOG_ENERGY:
        raise ValueError("a network's features must be natural logs of band energies. Use parts/bands.yaml")
    network = Network.random(next(iter(examples)).data.shape[1], width, len(about["frames"]), OFFSETS)
    speech = labelled_frames(examples, about["labels"])
    network = trained(network, speech, levelled, epochs, PEAK_RATE, augment)
    return AcousticModel(emissions=NeuralScorer(network, log_shares(about["frames"])), **about)
