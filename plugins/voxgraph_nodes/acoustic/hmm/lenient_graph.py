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
GAP_COST = 40.0
LIKELY_GAP_COST = 25.0  # between sentences, and at a note or a false start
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
    ends_sentence: bool = False


NO_WORD = Written(())  # before the first and after the last


def lenient_graph(words: Sequence[Written], silence: int, *, with_gaps: bool = True) -> TranscriptGraph:
    """Gaps read the column after that of silence. Without them and skips, only asides may be left out."""
    graph, ends, before_aside = Graph(), [START], [START]
    owners: list[int] = []
    skips: list[int] = []
    phones = [0 if word.aside else len(word.ways[0]) for word in words]
    skipped = (SKIPPED_PHONE_COST * np.cumsum([0, *phones])).tolist()
    for number, (earlier, word) in enumerate(pairwise([NO_WORD, *words, NO_WORD])):
        if earlier.aside != word.aside:
            before_aside = ends = [*before_aside, *ends][:MOST_SOURCES] if earlier.aside else ends
        pause = [silence] * (SHORTEST_PAUSE_FRAMES if 0 < number < len(words) else 1)
        sources = [*ends, chain(graph, pause, ends)]
        if with_gaps:
            hops = {skips[place]: skipped[number] - skipped[place] for place in hops_to(number)}
            skips.append(graph.add_at_cost(silence, dict.fromkeys(ends, SKIP_COST) | hops))
            # Other sound is set off by pauses, unless a note or a false start announces it.
            is_noted = earlier.aside and earlier.aside[0] in ("note", "false start")
            cost = LIKELY_GAP_COST if earlier.aside or earlier.ends_sentence else GAP_COST
            costs = dict.fromkeys(sources if is_noted else sources[-1:], cost) | {skips[-1]: GAP_COST}
            gap = graph.add_at_cost(silence + 1, costs)
            sources += [skips[-1], gap if is_noted else chain(graph, pause, [gap])]
        owners += [PAUSE] * (len(graph.states) - len(owners))
        costs = dict.fromkeys(sources, ASIDE_COST if word.aside not in (None, earlier.aside) else 0.0)
        ends = [
            chain(graph, rest, [graph.add_at_cost(first, costs)])
            for first, *rest in map(states_of, word.ways)
        ]
        owners += [number] * (len(graph.states) - len(owners))
    graph.exits += [node for node in sources if node != START]
    return TranscriptGraph(graph, np.array(owners))


def hops_to(place: int) -> list[int]:
    """The places from which a skip reaches this one in a frame. Three such hops cross any passage."""
    last_stop = (place - 1) // LONG_HOP_WORDS * LONG_HOP_WORDS
    if place % LONG_HOP_WORDS:
        return [last_stop, *range(max(place - 2, last_stop + 1), place)]
    return [*range(0, last_stop, LONG_HOP_WORDS), *range(max(last_stop, 0), place)]
