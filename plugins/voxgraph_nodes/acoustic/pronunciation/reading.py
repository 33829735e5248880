"""Finding the words of a text that the reader left out, so that they take no sound from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np

from voxgraph import Array, Audio, flag, internal
from voxgraph_nodes.acoustic.hmm.search import START, Graph
from voxgraph_nodes.acoustic.hmm.transcript_graph import (
    PAUSE,
    TranscriptGraph,
    Ways,
    chain,
    fewest_frames,
    states_of,
)
from voxgraph_nodes.acoustic.recognition import is_steady
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.anchors import PAUSE_BONUS, pieces, with_open_pauses
from voxgraph_nodes.acoustic.timing.boundaries import fine_bands
from voxgraph_nodes.acoustic.timing.paths import PAUSE_COST, numbered
from voxgraph_nodes.acoustic.timing.scoring import StateScores

# With less, a native's weak "to" or "her" and a beginner's mumbled word would count as unsaid.
LEAVING_COST = 45.0  # of leaving the text, for a run of words at its start, in its middle or at its end
SKIP_COST = 5.0  # of each word of a run in the middle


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
            heard = said_among([ways[word] for word in utterance.words], own)
        kept.append(replace(utterance, words=tuple(compress(utterance.words, heard))))
        said += heard.tolist()
    if sum(said) < len(said) / 2:
        flag(f"only {sum(said)} of the text's {len(said)} words were heard")
    return Reading(tuple(word for utterance in utterances for word in utterance.words), np.array(said), kept)


def said_among(words: Sequence[Ways], heard: StateScores) -> Array:
    evidence, said = heard.states.data, np.zeros(len(words), bool)
    frames, silence = len(evidence), evidence.shape[1] - 1
    # `pieces` leaves room for every word, which a reader who stopped early has not.
    quiet = np.where(np.arange(silence + 1) == silence, 0, -LEAVING_COST).astype(evidence.dtype)
    room = np.tile(quiet, (fewest_frames(words)[-1], 1))
    for (start, first), (stop, last) in pairwise(pieces(np.concatenate([evidence, room]), words)):
        if start < min(stop, frames) and first < last:
            scores = with_open_pauses(evidence[start:stop], PAUSE_COST)
            # In noise some rare state always fits better than silence, however unlikely it is.
            chances = heard.phones.data[start:stop]
            as_likely = np.log(chances[:, -1] / chances.max(axis=1)) + PAUSE_BONUS
            scores[:, silence] = np.maximum(scores[:, silence], as_likely)
            scores = np.hstack([scores, np.tile([-LEAVING_COST, -SKIP_COST], (len(scores), 1))])
            visited = skipping_graph(words[first:last], silence).best(scores).words
            said[first + visited[visited != PAUSE]] = True
    return said


def skipping_graph(words: Sequence[Ways], silence: int) -> TranscriptGraph:
    """A path pays for leaving and for skipping by spending a frame in one of the two states after silence."""
    graph, leave, skip = Graph(), silence + 1, silence + 2
    opening = graph.add(silence, [START])
    late = graph.add(leave, [START, opening])
    ends, skipped, stops = [START, opening], late, [START, opening]
    owners: list[int] = []
    for number, ways in enumerate(words):
        skipped = graph.add(skip, [graph.add(leave, ends), skipped, late])
        owners += [PAUSE] * (len(graph.states) - len(owners))
        ends = [skipped, *(chain(graph, states_of(phones), ends) for phones in ways)]
        owners += [number] * (len(graph.states) - len(owners))
        ends.append(graph.add(silence, ends.copy()))
        stops.append(ends[-1])
    stopped = graph.add(leave, stops)
    graph.exits += [*ends, stopped, graph.add(silence, [stopped])]
    return TranscriptGraph(graph, np.array(owners + [PAUSE] * (len(graph.states) - len(owners))))
