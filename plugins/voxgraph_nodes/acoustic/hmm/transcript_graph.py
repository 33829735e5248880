"""The graph of everything that a transcript allows: any pronunciation of each word, and pauses between.

In a lenient graph, a path may also leave the text between any two words, in one or both of two ways. It may
skip, from one word's place to a later one's. And it may enter a gap, which is a node that any sound fits
fairly well. A word that was said badly would need both, and so is seldom left out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.hmm.search import START, Graph, viterbi
from voxgraph_nodes.acoustic.model import STATES

Ways = Sequence[Sequence[int]]  # a word's pronunciations, as numbers of phones

PAUSE = -1
LATE_START_COST = 15.0  # times the root of the words passed over: of repeated text, the first place wins
# With less, a native's weak "to" or "her" and a beginner's mumbled word would count as unsaid.
SKIP_COST = 40.0
SKIPPED_PHONE_COST = 3.0
GAP_COST = 40.0
LIKELY_GAP_COST = 25.0  # after an aside
ASIDE_COST = 4.0  # of taking an aside as said
UNLIKELY_COST = 30.0  # and an unlikely one, which might otherwise be placed on the sound that it describes
LONG_HOP_WORDS = 8
MOST_SOURCES = 64  # for a word after a long row of asides


class Written(NamedTuple):
    """A word as the search sees it. The words of one aside are said all together, or not at all.

    Args:
        aside: Its kind and its text, if the word is part of one.
        is_unlikely: Whether such an aside is seldom said, as `[laughs]` is.
    """

    ways: Ways
    aside: tuple[str, str] | None = None
    is_unlikely: bool = False

    @property
    def is_note(self) -> bool:
        """Whether it is in a note or a false start, either of which may stand for a sound."""
        return self.aside is not None and self.aside[0] in ("note", "false start")


NO_WORD = Written(())  # before the first and after the last


@dataclass(frozen=True, eq=False)
class Visits:
    """State `states[i]`, of word `words[i]` or a `PAUSE`, lasts from frame `edges[i]` until the next edge."""

    states: Array
    words: Array
    edges: Array

    @classmethod
    def join(cls, parts: Sequence["Visits"]) -> "Visits":
        """Each part starts where the one before it ends."""
        states, words, starts = np.hstack([(part.states, part.words, part.edges[:-1]) for part in parts])
        return cls(states, words, np.append(starts, parts[-1].edges[-1]))

    def take(self, kept: Array) -> "Visits":
        """Each visit that is left out goes to the one before it."""
        return Visits(self.states[kept], self.words[kept], self.edges[np.append(kept, True)])

    def spread(self, values: Array) -> Array:
        """A value for each frame, from one for each visit."""
        return np.repeat(values, np.diff(self.edges))

    def along(self, scores: Array) -> Array:
        """Each frame's score for the state that it is in."""
        return np.asarray(scores[np.arange(len(scores)), self.spread(self.states)])


@dataclass(frozen=True, eq=False)
class TranscriptGraph:
    """A graph, and for each of its nodes the number of its word, or `PAUSE`."""

    graph: Graph
    words: Array

    @classmethod
    def of(
        cls,
        words: Sequence[Written],
        silence: int,
        kind: Literal["strict", "lenient", "excerpt"] = "strict",
        states: int = STATES,
    ) -> "TranscriptGraph":
        """Build the graph of some words. A path may leave out any of their asides.

        Args:
            silence: The column of its scores. Gaps read the next.
            kind: A path through an `excerpt` takes any run of the words instead of them all.
            states: Of each phone. A pause between two words has as many.
        """
        graph, ends, before_aside = Graph(), [START], [START]  # `ends` are the nodes that lead on to a word
        owners: list[int] = []  # the word of each node
        skips: list[int] = []  # the node before each word through which a skip passes
        skipped = [0, *accumulate(0 if word.aside else len(word.ways[0]) for word in words)]
        for number, (earlier, word) in enumerate(pairwise([NO_WORD, *words, NO_WORD])):
            if earlier.aside != word.aside:  # What follows an aside may also follow what came before it.
                before_aside = ends = [*before_aside, *ends][:MOST_SOURCES] if earlier.aside else ends
            silences = [silence] * (states if 0 < number < len(words) else 1)
            late_start = {START: LATE_START_COST * number**0.5} if kind == "excerpt" else {}
            pause = graph.add(silences, dict.fromkeys(ends, 0.0) | late_start)
            sources = [*ends, pause]
            if kind == "excerpt":
                graph.exits.append(pause)
            elif kind == "lenient":
                hops = {
                    skips[at]: SKIPPED_PHONE_COST * (skipped[number] - skipped[at]) for at in hops_to(number)
                }
                skips.append(graph.add([silence], dict.fromkeys(ends, SKIP_COST) | hops))
                # Other sound is set off by pauses, unless a note or a false start announces it.
                cost = LIKELY_GAP_COST if earlier.aside else GAP_COST
                costs = dict.fromkeys(sources if earlier.is_note else [pause], cost) | {skips[-1]: GAP_COST}
                sources += [
                    skips[-1],
                    graph.add([silence + 1, *([] if earlier.is_note else silences)], costs),
                ]
            owners += [PAUSE] * (len(graph.states) - len(owners))
            cost = UNLIKELY_COST if word.is_unlikely else ASIDE_COST
            costs = dict.fromkeys(sources, 0.0 if word.aside in (None, earlier.aside) else cost)
            ends = [
                graph.add([states * phone + k for phone in way for k in range(states)], costs)
                for way in word.ways
            ]
            owners += [number] * (len(graph.states) - len(owners))
        graph.exits += [node for node in sources if node != START]
        return cls(graph, np.array(owners))

    def best(self, scores: Array) -> Visits:
        return next(best_paths([self], [scores]))


def best_paths(graphs: Sequence[TranscriptGraph], scores: Iterable[Array]) -> Iterator[Visits]:
    """Several are found much sooner together than one by one."""
    for own, (nodes, edges, _) in zip(graphs, viterbi(zip((own.graph for own in graphs), scores))):
        yield Visits(np.array(own.graph.states)[nodes], own.words[nodes], edges)


def hops_to(place: int) -> list[int]:
    """The places from which a skip reaches this one in a frame. Three such hops cross any passage."""
    last_stop = (place - 1) // LONG_HOP_WORDS * LONG_HOP_WORDS
    if place % LONG_HOP_WORDS:
        return [last_stop, *range(max(place - 2, last_stop + 1), place)]
    return [*range(0, last_stop, LONG_HOP_WORDS), *range(max(last_stop, 0), place)]


def fewest_frames(words: Sequence[Ways]) -> Array:
    """The frames needed by the words before each word, and by them all."""
    return np.cumsum([0, *(STATES * min(map(len, ways)) for ways in words)])


def check_room(words: Sequence[Ways], frames: int, step_seconds: float) -> None:
    if (needed := fewest_frames(words)[-1]) > frames:
        raise ValueError(
            f"the text needs at least {needed * step_seconds:.2f} s to say, but there is only "
            f"{frames * step_seconds:.2f} s of sound. Check that it is this recording's transcript"
        )
