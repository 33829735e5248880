"""A graph in which a path may pass over sound that is not in the text, and text that was not said.

Between any two words, a path may pause, or leave the text in one or both of two ways. It may skip, from one
word's place to a later one's. And it may enter a gap, which is a node that any sound fits fairly well. A word
that was said badly would need both, and so is seldom left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from voxgraph_nodes.acoustic.hmm.search import START, Graph
from voxgraph_nodes.acoustic.hmm.transcript_graph import (
    PAUSE,
    SHORTEST_PAUSE_FRAMES,
    TranscriptGraph,
    Ways,
    chain,
    states_of,
)

# With less, a native's weak "to" or "her" and a beginner's mumbled word would count as unsaid.
SKIP_COST = 40.0
SKIPPED_PHONE_COST = 3.0
GAP_COST = 45.0
NOTED_GAP_COST = 25.0  # where the transcript has a note or a false start, and so expects some other sound
ASIDE_COST = 4.0  # of taking an aside as said
LONG_HOP_WORDS = 8
MOST_SOURCES = 64  # for a word after a long row of asides


@dataclass(frozen=True)
class Written:
    """A word as the search sees it. The words of one aside are said all together, or not at all.

    Args:
        aside: Its kind and its text, if the word is part of one.
    """

    ways: Ways
    aside: tuple[str, str] | None = None


def lenient_graph(words: Sequence[Written], silence: int, *, with_gaps: bool = True) -> TranscriptGraph:
    """Gaps read the column after that of silence. Without them and skips, only asides may be left out."""
    graph, ends, before_aside = Graph(), [START], [START]
    owners: list[int] = []
    skips: list[int] = []
    phones = [0 if word.aside else len(word.ways[0]) for word in words]
    skipped = (SKIPPED_PHONE_COST * np.cumsum([0, *phones])).tolist()
    for number, (earlier, aside) in enumerate(pairwise([None, *(word.aside for word in words), None])):
        # What may come between two words: nothing, a pause, a skip or a gap.
        if earlier and earlier != aside:
            ends = [*before_aside, *ends][:MOST_SOURCES]
        if aside != earlier:
            before_aside = ends
        pause_frames = SHORTEST_PAUSE_FRAMES if 0 < number < len(words) else 1
        sources = [*ends, chain(graph, [silence] * pause_frames, ends)]
        if with_gaps:
            costs = dict.fromkeys(ends, SKIP_COST)
            costs |= {skips[place]: skipped[number] - skipped[place] for place in hops_to(number)}
            skips.append(graph.add_at_cost(silence, costs))
            is_noted = earlier and earlier[0] in ("note", "false start")
            costs = dict.fromkeys(ends, NOTED_GAP_COST if is_noted else GAP_COST) | {skips[-1]: GAP_COST}
            sources += [skips[-1], graph.add_at_cost(silence + 1, costs)]
        owners += [PAUSE] * (len(graph.states) - len(owners))
        if number < len(words):
            costs = dict.fromkeys(sources, ASIDE_COST if aside and aside != earlier else 0.0)
            ways = map(states_of, words[number].ways)
            ends = [chain(graph, rest, [graph.add_at_cost(first, costs)]) for first, *rest in ways]
            owners += [number] * (len(graph.states) - len(owners))
    graph.exits += [node for node in sources if node != START]
    return TranscriptGraph(graph, np.array(owners))


def hops_to(place: int) -> list[int]:
    """The places from which a skip reaches this one in a frame. Three such hops cross any passage."""
    last_stop = (place - 1) // LONG_HOP_WORDS * LONG_HOP_WORDS
    if place % LONG_HOP_WORDS:
        return [last_stop, *range(max(place - 2, last_stop + 1), place)]
    return [*range(0, last_stop, LONG_HOP_WORDS), *range(max(last_stop, 0), place)]
