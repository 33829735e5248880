"""Finding the words of a text that the reader left out, so that they take no sound from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np

from voxgraph import Array, Audio, flag, internal
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE, TranscriptGraph, Ways, Written
from voxgraph_nodes.acoustic.recognition import is_steady
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.anchors import PAUSE_COST, pieces, with_open_pauses
from voxgraph_nodes.acoustic.timing.boundaries import fine_bands
from voxgraph_nodes.acoustic.timing.paths import numbered
from voxgraph_nodes.acoustic.timing.scoring import StateScores


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read of a text.

    Args:
        words: All of the text's.
        said: Whether each was said, however badly.
        utterances: With only the words that were said.
    """

    words: tuple[Word, ...]
    said: Array
    utterances: list[Utterance]


@internal
def find_said_words(audio: Audio, utterances: Sequence[Utterance], scores: Sequence[StateScores]) -> Reading:
    """Search for a path that may start late, skip words and stop early, and keep the words that it takes."""
    kept, said = [], []
    for utterance, own in zip(utterances, scores, strict=True):
        ways = {word: list(numbered(word, own.phones.columns)) for word in dict.fromkeys(utterance.words)}
        heard = np.zeros(len(utterance.words), bool)
        if len(own.states) and not is_steady(fine_bands(utterance.sound(audio))):  # as hiss and hum are
            heard = said_among([ways[word] for word in utterance.words], own.states.data)
        kept.append(replace(utterance, words=tuple(compress(utterance.words, heard))))
        said += heard.tolist()
    if sum(said) < len(said) / 2:
        flag(f"only {sum(said)} of the text's {len(said)} words were heard")
    return Reading(tuple(word for utterance in utterances for word in utterance.words), np.array(said), kept)


def said_among(words: Sequence[Ways], evidence: Array) -> Array:
    said = np.zeros(len(words), bool)
    for (start, first), (stop, last) in pairwise(pieces(evidence, words, with_room=False)):
        scores = with_open_pauses(evidence[start:stop], PAUSE_COST)
        # A gap is no more than a pause here, so that a word which was said badly still counts as said.
        graph = TranscriptGraph.of(list(map(Written, words[first:last])), scores.shape[1] - 1, "lenient")
        visited = graph.best(np.column_stack([scores, scores[:, -1]])).words
        said[first + visited[visited != PAUSE]] = True
    return said
