"""The graph of everything that a transcript allows: any pronunciation of each word, and pauses between."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.hmm.search import START, Graph, viterbi
from voxgraph_nodes.acoustic.model import STATES

Ways = Sequence[Sequence[int]]  # a word's pronunciations, as numbers of phones

PAUSE = -1
SHORTEST_PAUSE_FRAMES = 3  # between two words
SKIP_WEIGHT = -15.0  # times the root of the words passed over: where a text repeats, the earlier place wins


@dataclass(frozen=True, eq=False)
class Visits:
    """State `states[i]`, of word `words[i]` or a `PAUSE`, lasts from frame `edges[i]` until the next edge."""

    states: Array
    words: Array
    edges: Array

    def take(self, kept: Array) -> "Visits":
        """Each visit that is left out goes to the one before it."""
        return Visits(self.states[kept], self.words[kept], self.edges[np.append(kept, True)])

    def spread(self, values: Array) -> Array:
        """A value for each frame, from one for each visit."""
        return np.repeat(values, np.diff(self.edges))


@dataclass(frozen=True, eq=False)
class TranscriptGraph:
    """A graph, and for each of its nodes the number of its word, or `PAUSE`."""

    graph: Graph
    words: Array

    @classmethod
    def of(cls, words: Sequence[Ways], silence: int, *, excerpt: bool = False) -> "TranscriptGraph":
        """With `excerpt`, a path may take any run of the words instead of them all."""
        graph, ends = Graph(), [START]
        owners: list[int] = []
        for number, ways in enumerate(words):
            pause = chain(graph, [silence] * (SHORTEST_PAUSE_FRAMES if number else 1), ends)
            ends = [*ends, pause]
            if excerpt:
                graph.exits.append(pause)
                ends.append(graph.add(silence, [START], SKIP_WEIGHT * number**0.5))
            owners += [PAUSE] * (len(graph.states) - len(owners))
            ends = [chain(graph, states_of(phones), ends) for phones in ways]
            owners += [number] * (len(graph.states) - len(owners))
        graph.exits += [*ends, graph.add(silence, ends)]
        return cls(graph, np.array([*owners, PAUSE]))

    def best(self, scores: Array) -> Visits:
        [(nodes, edges, _)] = viterbi([(self.graph, scores)])
        return Visits(np.array(self.graph.states)[nodes], self.words[nodes], edges)


def states_of(phones: Sequence[int]) -> list[int]:
    return [STATES * phone + k for phone in phones for k in range(STATES)]


def chain(graph: Graph, states: Sequence[int], sources: list[int]) -> int:
    """Add nodes in a row, and give the last."""
    for state in states:
        sources = [graph.add(state, sources)]
    return sources[0]


def fewest_frames(words: Sequence[Ways]) -> Array:
    """The frames needed by the words before each word, and by them all."""
    return np.cumsum([0, *(STATES * min(map(len, ways)) for ways in words)])


def check_room(words: Sequence[Ways], frames: int, step_seconds: float) -> None:
    if (needed := fewest_frames(words)[-1]) > frames:
        raise ValueError(
            f"the text needs at least {needed * step_seconds:.2f} s to say, but there is only "
            f"{frames * step_seconds:.2f} s of sound. Check that it is this recording's transcript"
        )
