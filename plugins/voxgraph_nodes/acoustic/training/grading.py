"""Learning the marks that listeners give to phones, and what a wrong sound is like."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from voxgraph import Array, Corpus, Range, Recording, Scorer, internal
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.bundled import Accent
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.neural.descent import descend, schedule
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.pronunciation.evidence import phone_evidence
from voxgraph_nodes.acoustic.pronunciation.grader import CLASSES, LOST, WON
from voxgraph_nodes.acoustic.pronunciation.target import expect_sounds
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import Utterance, look_up_words, own_transcript
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.paths import search_paths
from voxgraph_nodes.acoustic.timing.refining import refine_boundaries
from voxgraph_nodes.acoustic.timing.scoring import score_states
from voxgraph_nodes.acoustic.training.planting import Text, confusions_of, with_errors

WIDTH = 96
OFFSETS = ((0,), (-1, 0, 1))
TEXTS_PER_STEP = 64
PEAK_RATE = 0.03
WEIGHT_DECAY = 0.3
WRONG_TEXTS_RATED, WRONG_TEXTS_NATIVE = 1, 3  # for each recording
# Of a rated recording's wrong text. With more, the grader fails many accented sounds that listeners pass.
RATED_ERROR_WEIGHT = 0.25

Example = tuple[Array, Array]  # each phone's cues, and the share of each of the grader's classes


def listeners_marks(audio: Recording, full_marks: float) -> Array:
    phones, cells = (audio.columns.get(name, "").split() for name in ("phones", "scores"))
    try:
        marks = np.array([cell.replace(",", ".") for cell in cells], np.float32) / full_marks
    except ValueError:
        raise ValueError(f"the scores are not all numbers: {' '.join(cells)}") from None
    if not phones or len(marks) != len(phones) or not np.all((marks >= 0) & (marks <= 1)):
        raise ValueError(f"the columns phones and scores need a mark from 0 to {full_marks:g} for each phone")
    return marks


def without_schwa(word: Word) -> Word:
    ways = (tuple("AH" if phone == "AX" else phone for phone in way) for way in word.pronunciations)
    return Word(word.label, tuple(ways))


def examples_of(
    audio: Recording,
    model: AcousticModel,
    lexicon: Lexicon | None,
    accent: Accent = "american",
    full_marks: float | None = None,
) -> list[Example]:
    """A recording with its own text, and then with wrong ones. With no `full_marks`, it is a native's."""
    marks = listeners_marks(audio, full_marks) if full_marks else 1.0
    found = look_up_words(audio, own_transcript(audio), model, lexicon)
    expected = expect_sounds(audio, found, model, lexicon, accent=accent)
    whole = Utterance(0, len(audio.samples), tuple(word for part in expected for word in part.words))
    scores = score_states(audio, [whole], model)

    def heard(words: Sequence[Word]) -> tuple[list[Word], Array]:
        """The words as they were aligned, and their phones' cues."""
        paths = search_paths(
            audio, [replace(whole, words=tuple(words))], scores, least_confidence=0, verbatim=True
        )
        aligned = refine_boundaries(audio, paths, model=model)
        ways = [Word(word, (tuple(way.split()),)) for _, _, word, way, *_ in aligned.words.rows()]
        return ways, phone_evidence(scores[0], aligned.phones, paths[0].words[paths[0].words >= 0]).cues()

    random = np.random.default_rng(zlib.crc32(audio.samples.tobytes()))
    # Most lexicons and manifests write AH for AX, which moves boundaries, so half of the recordings do too.
    words, cues = heard(list(map(without_schwa, whole.words)) if random.integers(2) else whole.words)
    true = Text(words, np.zeros((len(cues), len(CLASSES)), np.float32))
    true.targets[:, LOST], true.targets[:, WON] = 1 - marks, marks
    examples = [(cues, true.targets)]
    confusions = confusions_of(model.labels[:-1], tuple(model.pairs.sum(axis=1)[:-1]))
    for _ in range(WRONG_TEXTS_RATED if full_marks else WRONG_TEXTS_NATIVE):
        wrong = with_errors(true, confusions, random)
        with suppress(ValueError):  # it has more phones than there is time for
            examples.append(
                (heard(wrong.words)[1], wrong.targets * (RATED_ERROR_WEIGHT if full_marks else 1))
            )
    return examples


def batches(examples: Sequence[Example]) -> Iterator[Example]:
    random = np.random.default_rng(0)
    while True:
        cues, targets = zip(*(examples[n] for n in random.permutation(len(examples))[:TEXTS_PER_STEP]))
        yield np.concatenate(cues), np.concatenate(targets)


@internal
def fit_grader(
    audio: Corpus[Recording],
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    natives: Corpus[Recording] | None = None,
    *,
    full_marks: Annotated[float, Range(above=0, below=np.inf)] = 2.0,
    steps: Annotated[int, Range(1, 100_000)] = 1000,
    accent: Accent = "american",
) -> AcousticModel:
    """Teach a model, by default the English one, the marks that listeners give to phones.

    The manifest has the columns `text`, `phones` (those expected) and `scores` (one for each phone). Each
    recording is also heard with a text that has errors planted in it.

    Args:
        natives: Recordings with their texts, all of whose sounds count as right.
        full_marks: The score of a phone that is said well. The lowest is 0.
        steps: Of gradient descent, each on 64 texts.
        accent: That of the natives.
    """
    model = acoustic_model(model)
    listen = partial(examples_of, model=model, lexicon=lexicon)
    recordings = list(audio.map(partial(listen, full_marks=full_marks)))
    if natives is not None:
        recordings += natives.map(partial(listen, accent=accent))
    examples = [example for recording in recordings for example in recording]
    network = Network.random(examples[0][0].shape[1], WIDTH, len(CLASSES), OFFSETS)
    grader, _ = descend(network, batches(examples), schedule(steps, PEAK_RATE), decay=WEIGHT_DECAY)
    return replace(model, grader=grader.compact())
