"""Moving a model towards one speaker."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from voxgraph import Corpus, Range, Recording, Scorer
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.training.examples import PhoneExample, labelled_frames, phone_example


def best_example(audio: Recording, model: AcousticModel, lexicon: Lexicon | None) -> PhoneExample:
    phones = audio.phones
    if phones is None and audio.transcript:
        phones = align(audio, model=model, lexicon=lexicon, for_training=True).phones
    elif phones is None:
        phones = recognise(audio, model)
    return phone_example(audio, phones, model, features=model.features)


def adapt(
    audio: Corpus[Recording],
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    strength: Annotated[float, Range(0.01, 10)] = 1.0,
) -> AcousticModel:
    """Adapt a model, by default the English one, to a few minutes of one speaker or one kind of recording.

    Each recording's phones are its labels, else those of its aligned transcript, else the ones recognised.
    Mixtures have their means moved (maximum a posteriori), and a network is trained a little further. Any
    other scorer of phones stays as it is, and a linear layer after it is trained.

    Args:
        strength: How far to trust the new speech against the old.
    """
    model = acoustic_model(model)
    examples = audio.map(partial(best_example, model=model, lexicon=lexicon)).load()
    emissions = model.emissions.adapted(labelled_frames(examples, model.labels), strength)
    digests = (*model.trained_on, *(example.digest for example in examples))
    return replace(model, emissions=emissions, trained_on=digests)
