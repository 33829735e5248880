"""Learning to give phones the marks that listeners give them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Corpus, Range, Recording, Scorer, internal
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.neural.descent import descend, schedule
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.pronunciation import phone_evidence
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import own_transcript

WIDTH = 48
OFFSETS = ((0,), (-1, 0, 1))
RECORDINGS_PER_STEP = 64
PEAK_RATE = 0.03
WEIGHT_DECAY = 0.3


def cues_and_marks(
    audio: Recording, model: AcousticModel, lexicon: Lexicon | None, full_marks: float
) -> tuple[Array, Array]:
    """Each phone's cues, and its mark as a share lost and a share won."""
    phones, cells = (audio.columns.get(name, "").split() for name in ("phones", "scores"))
    try:
        marks = np.array([cell.replace(",", ".") for cell in cells], np.float32) / full_marks
    except ValueError:
        raise ValueError(f"the scores are not all numbers: {' '.join(cells)}") from None
    if not phones or len(marks) != len(phones) or not np.all((marks >= 0) & (marks <= 1)):
        raise ValueError(f"the columns phones and scores need a mark from 0 to {full_marks:g} for each phone")
    aligned = align(audio, own_transcript(audio), model, lexicon, phones_column="phones", least_confidence=0)
    return phone_evidence(audio, aligned.phones, model).cues(), np.column_stack([1 - marks, marks])


def batches(examples: Sequence[tuple[Array, Array]]) -> Iterator[tuple[Array, Array]]:
    random = np.random.default_rng(0)
    while True:
        cues, marks = zip(*(examples[n] for n in random.permutation(len(examples))[:RECORDINGS_PER_STEP]))
        yield np.concatenate(cues), np.concatenate(marks)


@internal
def fit_grader(
    audio: Corpus[Recording],
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    full_marks: Annotated[float, Range(above=0, below=np.inf)] = 2.0,
    steps: Annotated[int, Range(1, 100_000)] = 300,
) -> AcousticModel:
    """Teach a model, by default the English one, the marks that listeners give to phones.

    The manifest has the columns `text`, `phones` (those expected) and `scores` (one for each phone).

    Args:
        full_marks: The score of a phone that is said well. The lowest is 0.
        steps: Of gradient descent, each on 64 recordings.
    """
    model = acoustic_model(model)
    examples = list(audio.map(partial(cues_and_marks, model=model, lexicon=lexicon, full_marks=full_marks)))
    network = Network.random(examples[0][0].shape[1], WIDTH, 2, OFFSETS)
    grader, _ = descend(network, batches(examples), schedule(steps, PEAK_RATE), decay=WEIGHT_DECAY)
    return replace(model, grader=grader.compact())
