"""Viterbi and forward-backward through graphs in which every node has a self-loop.

Each step of the recursion is too small to be worth a call to numpy. So the nodes of many utterances lie side
by side in one vector, which moves on a frame at a time. Most nodes are entered from the one before, which is
a shift of that vector; the few other arcs are listed. Utterances of like length share the work best.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from voxgraph import Array

START = -1
NO_PATH = "there are too few frames for any path through the states"
FILLED_FRAMES = 256  # at a time, so that a large lattice is not held twice
BATCH_CELLS = 1 << 22  # frames times nodes, of the utterances that lie side by side


@dataclass(eq=False)
class Graph:
    """Nodes in an order that every path follows. A path spends at least one frame in each node it enters.

    Args:
        states: The column of the scores that each node reads.
        entries: For some nodes, those from which they are entered, or `START`, with what a path pays to come
            so. Any other node is entered from the one before it, at no cost.
        exits: The nodes in which a path may end.
    """

    states: list[int] = field(default_factory=list)
    entries: dict[int, Mapping[int, float]] = field(default_factory=dict)
    exits: list[int] = field(default_factory=list)

    def add(self, states: Sequence[int], sources: Mapping[int, float]) -> int:
        """Append nodes in a row, of which the first is entered from `sources`. Give the last one's number."""
        self.entries[len(self.states)] = sources
        self.states += states
        return len(self.states) - 1

    def sources(self, node: int) -> Mapping[int, float]:
        """Those from which any node is entered, with their costs."""
        return self.entries.get(node, {node - 1: 0.0})

    def mirrored(self) -> "Graph":
        """The same paths backwards, without the costs of starting."""
        last = len(self.states) - 1
        targets: list[dict[int, float]] = [{} for _ in range(last + 2)]
        for node in range(last + 1):
            for source, cost in self.sources(node).items():
                targets[source][last - node] = cost
        for node in self.exits:
            targets[node][START] = 0.0
        return Graph(self.states[::-1], dict(enumerate(targets[-2::-1])), list(targets[START]))


Search = tuple[Graph, Array]  # with its log scores, frames by states


def batches(searches: Iterable[Search], cells: int) -> Iterator[list[Search]]:
    """Runs of searches that fit in so many cells. A larger one goes alone."""
    batch: list[Search] = []
    frames = nodes = 0
    for graph, scores in searches:
        if not len(scores):
            raise ValueError(NO_PATH)
        frames, nodes = max(frames, len(scores)), nodes + len(graph.states)
        if batch and frames * nodes > cells:
            yield batch
            batch, frames, nodes = [], len(scores), len(graph.states)
        batch.append((graph, scores))
    if batch:
        yield batch


def log_add(first: Array, second: Array) -> Array:
    """`np.logaddexp`, but faster: the small correction to the larger is found in single precision."""
    larger: Array = np.maximum(first, second)
    gap = (np.minimum(first, second) - larger).astype(np.float32)
    np.exp(np.fmax(gap, np.float32(-20), out=gap), out=gap)  # the gap between two impossible paths is NaN
    gap += np.float32(1)
    larger += np.log(gap, out=gap)
    return larger


def sweep(
    batch: Sequence[Search], combine: Callable[[Array, Array], Array], combine_at: Callable[..., None]
) -> list[Array]:
    """For each search, frames by nodes: the score of the paths that are in that node at that frame.

    The sums have the precision of the scores. Single precision is enough where the best are near 0.
    """
    firsts = np.cumsum([0, *(len(graph.states) for graph, _ in batch)])
    lattice = np.zeros((max(len(scores) for _, scores in batch), firsts[-1]), batch[0][1].dtype)
    parts = [lattice[: len(scores), a:b] for (_, scores), (a, b) in zip(batch, pairwise(firsts))]
    for (graph, scores), part in zip(batch, parts):
        for start in range(0, len(scores), FILLED_FRAMES):
            part[start : start + FILLED_FRAMES] = scores[start : start + FILLED_FRAMES].take(graph.states, 1)
    # The listed arcs, with their nodes numbered across the batch: a start, a shift by one node, or a jump.
    entered = [first + node for first, (graph, _) in zip(firsts.tolist(), batch) for node in graph.entries]
    entries = [sources for graph, _ in batch for sources in graph.entries.values()]
    targets = np.repeat(entered, list(map(len, entries)))
    sources = np.array([source for sources in entries for source in sources])
    gains = -np.array([cost for sources in entries for cost in sources.values()], lattice.dtype)
    opens = sources == START
    sources += np.repeat(firsts[:-1], np.diff(firsts))[targets]
    shifts = ~opens & (sources == targets - 1)
    # `opening` and `linked` are -inf where no path may start or shift into a node.
    opening, arriving = np.full((2, firsts[-1]), -np.inf, lattice.dtype)
    linked = np.zeros_like(opening)
    linked[entered] = -np.inf
    opening[targets[opens]], linked[targets[shifts]] = gains[opens], gains[shifts]
    lattice[0] += opening
    sources, targets, gains = (values[~opens & ~shifts] for values in (sources, targets, gains))
    linked, shifted = linked[1:], arriving[1:]
    # The recursion: a node adds its own score to the combination of staying and arriving.
    with np.errstate(invalid="ignore"):
        for (before, now), neighbours in zip(pairwise(lattice), lattice[:, :-1]):
            np.add(neighbours, linked, shifted)
            combine_at(arriving, targets, before[sources] + gains)
            now += combine(before, arriving)
    return parts


def trace(graph: Graph, lattice: Array) -> tuple[Array, Array, float]:
    """The best path, traced back from its exit. Of equals, the one that enters each node earliest."""
    score, node = lattice.data, graph.exits[lattice[-1, graph.exits].argmax()]
    if (total := float(lattice[-1, node])) == -np.inf:
        raise ValueError(NO_PATH)
    nodes, edges, arcs = [node], [len(lattice)], graph.sources(node).items()
    for frame in range(len(lattice) - 2, -1, -1):
        best: float = score[frame, node]
        for source, cost in arcs:
            if source != START and (paid := score[frame, source] - cost) > best:
                node, best = source, paid
        if node != nodes[-1]:
            nodes.append(node)
            edges.append(frame + 1)
            arcs = graph.sources(node).items()
    return np.array(nodes[::-1]), np.array([0, *edges[::-1]]), total


def viterbi(searches: Iterable[Search]) -> Iterator[tuple[Array, Array, float]]:
    """The best path of each search: its nodes, their edges in frames, and its score."""
    for batch in batches(searches, BATCH_CELLS):
        yield from map(trace, (graph for graph, _ in batch), sweep(batch, np.maximum, np.maximum.at))


def forward_backward(searches: Iterable[Search]) -> Iterator[tuple[Array, float]]:
    """For each search, frames by nodes of the chance of being there, and the log sum over all paths."""
    for batch in batches(((graph, scores.astype(float)) for graph, scores in searches), BATCH_CELLS // 2):
        mirrored = [(graph.mirrored(), scores[::-1]) for graph, scores in batch]
        lattices = sweep(batch + mirrored, log_add, np.logaddexp.at)
        for (graph, scores), ahead, behind in zip(batch, lattices, lattices[len(batch) :]):
            total = float(np.logaddexp.reduce(ahead[-1, graph.exits]))
            if total == -np.inf:
                raise ValueError(NO_PATH)
            ahead += behind[::-1, ::-1]
            ahead -= total
            both = ahead.astype(np.float32)
            both -= scores.take(graph.states, axis=1)  # which each sweep has counted
            yield np.exp(np.maximum(both, np.float32(-80), out=both), out=both), total
