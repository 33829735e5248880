"""Searching a long or untidy transcript, so that what has no counterpart does not move its neighbours.

The first search leaves the text only where it fits very badly. It shows how well this recording's words fit
as a rule. Where there are asides, or some other sound would be the better account, the search is repeated
with that in mind. So a foreign accent or a poor recording loses no words, although it fits worse throughout.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.hmm.edges import expected_edges
from voxgraph_nodes.acoustic.hmm.transcript_graph import (
    GAP_COST,
    PAUSE,
    TranscriptGraph,
    Visits,
    Written,
    best_paths,
)
from voxgraph_nodes.acoustic.timing.anchors import PAUSE_COST, SILENT_FIT, pieces, with_open_pauses
from voxgraph_nodes.signal.spans import runs

# A frame in a gap costs this much, and so many times what a frame of a typical word does.
LEAST_GAP_FRAME_COST = 1.0
TIMES_TYPICAL = 2.3
LONGEST_REMAINDER_FRAMES = 80
MANY_WORDS = 200
BATCH_PASSAGES = 32  # so many of like length are searched side by side
HELD_FRAMES = 40  # no phone of running speech lasts so long, but a note of music does


class Passage(NamedTuple):
    """What lies between two cuts of an utterance."""

    frames: slice
    first_word: int
    text: Sequence[Written]


class Piece(NamedTuple):
    """The best path through a passage, with its frames and words counted as in the whole utterance.

    Args:
        expected: The expected frame at which each visit starts.
        costs: Of each frame.
    """

    visits: Visits
    expected: Array
    costs: Array
    has_gaps: bool


def timed_visits(
    evidence: Array, words: Sequence[Written], *, with_gaps: bool, trust: float = 1.0
) -> tuple[Visits, Array]:
    """The best path, with each pause or gap as a single visit, and the expected frame of each edge.

    Args:
        trust: The weight of the evidence against the costs of leaving the text.
    """

    def search(wanted: Mapping[int, Passage], frame_cost: float) -> Iterator[tuple[int, Piece]]:
        order = sorted(wanted, key=lambda number: len(evidence[wanted[number].frames]))
        for start in range(0, len(order), BATCH_PASSAGES):
            batch = [wanted[number] for number in order[start : start + BATCH_PASSAGES]]
            yield from zip(order[start:], best_pieces(evidence, batch, frame_cost, with_gaps, trust))

    passages = dict(enumerate(passages_of(evidence, words, with_gaps)))
    found = dict(sorted(search(passages, PAUSE_COST)))
    if with_gaps:
        typical = typical_cost(found.values(), words)
        frame_cost = min(LEAST_GAP_FRAME_COST + TIMES_TYPICAL * typical, PAUSE_COST)
        doubted = {}
        for number, piece in found.items():
            # Where there is other sound, such as music, a part of it may fit an aside by chance.
            passage = passages[number] if piece.has_gaps else with_asides_said(passages[number], piece.visits)
            if any(word.aside for word in passage.text) or largest_run(piece.costs - frame_cost) > GAP_COST:
                doubted[number] = passage
        found.update(search(doubted, frame_cost))
    whole = Visits.join([piece.visits for piece in found.values()])
    changes = np.diff(whole.states, prepend=-1) != 0
    expected = np.concatenate([piece.expected for piece in found.values()])
    return whole.take(changes), np.append(expected[changes], len(evidence))


def passages_of(evidence: Array, words: Sequence[Written], with_gaps: bool) -> Iterator[Passage]:
    """What the `pieces` hold. Asides are no anchors, unless they are most of the text."""
    sure = [number for number, word in enumerate(words) if not word.aside]
    if len(words) > 2 * len(sure) + MANY_WORDS:
        sure = [number for number, word in enumerate(words) if word.ways]
    cuts = pieces(evidence, [words[number].ways for number in sure], with_room=not with_gaps)
    cuts = [(0, 0), *((frame, sure[word]) for frame, word in cuts[1:-1]), (len(evidence), len(words))]
    for (start, first), (stop, last) in pairwise(cuts):
        yield Passage(slice(start, stop), first, words[first:last])


def best_pieces(
    evidence: Array, batch: Sequence[Passage], frame_cost: float, with_gaps: bool, trust: float
) -> Iterator[Piece]:
    """Search some passages side by side. A frame of a gap costs `frame_cost`."""
    silence, paths = evidence.shape[1] - 1, []
    scores = [with_gap_column(evidence[passage.frames], frame_cost) for passage in batch]
    graphs = [TranscriptGraph.of(one.text, silence, "lenient" if with_gaps else "strict") for one in batch]
    firsts = best_paths(graphs, (trust * own for own in scores))
    for passage, own, graph, path in zip(batch, scores, graphs, firsts):
        while path.states.max() > silence and (closed := remainders(path, own, passage.text)).any():
            own[closed, -1] = own[closed, silence]
            path = graph.best(trust * own)
        paths.append(path.take(np.diff(path.states, prepend=-1) != 0))
    expected = expected_edges([(own, path.states, path.edges) for own, path in zip(scores, paths)])
    for (frames, first_word, _), own, path, edges in zip(batch, scores, paths, expected):
        owners = np.where(path.words == PAUSE, PAUSE, path.words + first_word)
        visits = Visits(np.minimum(path.states, silence), owners, path.edges + frames.start)
        yield Piece(visits, edges[:-1] + frames.start, -path.along(own), path.states.max() > silence)


def with_gap_column(evidence: Array, frame_cost: float) -> Array:
    """`with_open_pauses`, and a last column for gaps. Holding one state over music gains nothing on it."""
    scores = with_open_pauses(evidence, PAUSE_COST)
    gap = np.maximum(scores[:, -1], -frame_cost)
    sums = np.cumsum(scores, axis=0)
    held = (sums[HELD_FRAMES:] - sums[:-HELD_FRAMES]).max(axis=1) / HELD_FRAMES
    middle = gap[HELD_FRAMES // 2 :][: len(held)]
    np.maximum(middle, held, out=middle)
    return np.column_stack([scores, gap])


def typical_cost(found: Collection[Piece], words: Sequence[Written]) -> float:
    """The mean cost of a typical word's frames. Most of the words may be wrong, but not the best third."""
    owners = np.concatenate([piece.visits.spread(piece.visits.words) for piece in found])
    costs, spoken = np.concatenate([piece.costs for piece in found]), owners != PAUSE
    sums, frames = np.bincount(owners[spoken], costs[spoken]), np.bincount(owners[spoken])
    placed = sorted(
        sums[word] / frames[word] for word in np.flatnonzero(frames).tolist() if not words[word].aside
    )
    return float(placed[len(placed) // 3]) if placed else 0.0


def with_asides_said(passage: Passage, visits: Visits) -> Passage:
    """The asides that were placed become ordinary words, unless they are unlikely ones."""
    placed = set(visits.words.tolist())
    text = [
        word._replace(aside=None) if word.aside and number in placed and not word.is_unlikely else word
        for number, word in enumerate(passage.text, passage.first_word)
    ]
    return passage._replace(text=text)


def remainders(path: Visits, scores: Array, text: Sequence[Written]) -> Array:
    """Where a gap beats a pause, in each short sound that is joined to a word but was left to a gap.

    Such a sound is the rest of a word that was said slowly or in another accent, as in an English "bath",
    unless a note announces it in that very place.
    """
    pause, gap = scores[:, -2:].T
    # A visit is announced by the notes of a sound that stand between the words on either side of it.
    notes = np.cumsum([0, *(word.is_note and (word.is_unlikely or not word.ways) for word in text)])
    is_word = path.words != PAUSE
    following = np.minimum.accumulate(np.where(is_word, path.words, len(text))[::-1])[::-1]
    is_announced = notes[following] > notes[np.maximum.accumulate(path.words) + 1]
    in_word, in_gap = path.spread(is_word), path.spread((path.states == scores.shape[1] - 1) & ~is_announced)
    found = np.zeros(len(scores), bool)
    for start, stop in zip(*runs(~in_word & (pause < SILENT_FIT))):
        if stop - start < LONGEST_REMAINDER_FRAMES and in_word[max(start - 1, 0) : stop + 1].any():
            found[start:stop] = in_gap[start:stop].any()
    return np.asarray(found & (gap > pause))


def largest_run(gains: Array) -> float:
    """The largest sum of neighbouring values."""
    sums = np.append(0, np.cumsum(gains, dtype=np.float64))
    return float((sums - np.minimum.accumulate(sums)).max())
