"""Finding the words of a text that the reader left out, so that they take no sound from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from voxgraph import Array, Audio, flag, internal
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE, TranscriptGraph, Written
from voxgraph_nodes.acoustic.recognition import is_steady
from voxgraph_nodes.acoustic.text.asides import unlikely_asides
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.anchors import PAUSE_COST, with_open_pauses
from voxgraph_nodes.acoustic.timing.boundaries import fine_bands
from voxgraph_nodes.acoustic.timing.leniency import passages_of
from voxgraph_nodes.acoustic.timing.paths import numbered
from voxgraph_nodes.acoustic.timing.scoring import StateScores


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read of a text.

    Args:
        words: All of the text's, but for the asides that were not read.
        said: Whether each was said, however badly.
        utterances: With only the words that were said.
    """

    words: tuple[Word, ...]
    said: Array
    utterances: list[Utterance]


@internal
def find_said_words(audio: Audio, utterances: Sequence[Utterance], scores: Sequence[StateScores]) -> Reading:
    """Search for a path that may start late, skip words and stop early, and keep the words that it takes."""
    kept, words, said = [], list[Word](), []
    for utterance, own in zip(utterances, scores, strict=True):
        heard = np.zeros(len(utterance.words), bool)
        if len(own.states) and not is_steady(fine_bands(utterance.sound(audio))):  # as hiss and hum are
            heard = said_among(written(utterance.words, own.phones.columns), own.states.data)
        counted = heard | np.array([not word.aside for word in utterance.words], bool)
        plain = [replace(word, aside=None) if word.aside else word for word in utterance.words]
        kept.append(replace(utterance, words=tuple(compress(plain, heard))))
        words += compress(plain, counted)
        said += heard[counted].tolist()
    if not words:
        raise ValueError("the text holds only notes or the like, and none of them was heard")
    if sum(said) < len(said) / 2:
        flag(f"only {sum(said)} of the text's {len(said)} words were heard")
    return Reading(tuple(words), np.array(said), kept)


def written(words: Sequence[Word], labels: tuple[str, ...]) -> list[Written]:
    ways = {word: list(numbered(word, labels)) for word in dict.fromkeys(words)}
    unlikely = unlikely_asides(words)
    return [Written(ways[word], word.aside, word.aside in unlikely) for word in words]


def said_among(words: Sequence[Written], evidence: Array) -> Array:
    said = np.zeros(len(words), bool)
    for frames, first, text in passages_of(evidence, words, with_gaps=True):
        scores = with_open_pauses(evidence[frames], PAUSE_COST)
        # A gap is no more than a pause here, so that a word which was said badly still counts as said.
        graph = TranscriptGraph.of(text, scores.shape[1] - 1, "lenient")
        visited = graph.best(np.column_stack([scores, scores[:, -1]])).words
        said[first + visited[visited != PAUSE]] = True
    return said
