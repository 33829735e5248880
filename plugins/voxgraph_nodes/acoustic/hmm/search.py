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
BATCH_CELLS = 1 << 22  # frames times nodes, of the utterances that lie side by side


@dataclass(eq=False)
class Graph:
    """Nodes in an order that every path follows. A path spends at least one frame in each node it enters.

    Args:
        states: The column of the scores that each node reads.
        sources: The nodes from which each may be entered, or `START`.
        weights: The log weight of a path that starts in each node.
        exits: The nodes in which a path may end.
        costs: What a path pays to go from a source to a node, for the few arcs that are not free.
    """

    states: list[int] = field(default_factory=list)
    sources: list[list[int]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    exits: list[int] = field(default_factory=list)
    costs: dict[tuple[int, int], float] = field(default_factory=dict)

    def add(self, state: int, sources: list[int], weight: float = 0.0) -> int:
        """Append a node and give its number."""
        self.states.append(state)
        self.sources.append(sources)
        self.weights.append(weight)
        return len(self.states) - 1

    def add_at_cost(self, state: int, costs: Mapping[int, float]) -> int:
        """As `add`, with what a path pays to come from each source."""
        node = self.add(state, list(costs), -costs.get(START, 0.0))
        self.costs |= {(source, node): cost for source, cost in costs.items() if cost and source != START}
        return node

    def mirrored(self) -> "Graph":
        """The same paths, backwards and with no weights."""
        last = len(self.states) - 1
        targets: list[list[int]] = [[] for _ in range(last + 2)]
        for node, sources in enumerate(self.sources):
            for source in sources:
                targets[source].append(last - node)
        for node in self.exits:
            targets[node].append(START)
        costs = {(last - node, last - source): cost for (source, node), cost in self.costs.items()}
        return Graph(self.states[::-1], targets[-2::-1], [0.0] * (last + 1), targets[START], costs)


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
    """For each search, frames by nodes: the score of the paths that are in that node at that frame."""
    firsts = np.cumsum([0, *(len(graph.states) for graph, _ in batch)])
    lattice = np.zeros((max(len(scores) for _, scores in batch), firsts[-1]))
    parts = [lattice[: len(scores), a:b] for (_, scores), (a, b) in zip(batch, pairwise(firsts))]
    for (graph, scores), part in zip(batch, parts):
        part[:] = scores.take(graph.states, axis=1)
    # Every arc, with its nodes numbered across the batch: a start, a shift by one node, or another.
    entries = [sources for graph, _ in batch for sources in graph.sources]
    targets = np.repeat(np.arange(len(entries)), list(map(len, entries)))
    sources = np.array([source for sources in entries for source in sources])
    gains = np.zeros(len(sources))
    first_arcs = np.searchsorted(targets, np.arange(len(entries))).tolist()
    for (graph, _), first in zip(batch, firsts.tolist()):
        for (source, node), cost in graph.costs.items():
            gains[first_arcs[first + node] + graph.sources[node].index(source)] = -cost
    opens = sources == START
    sources += np.repeat(firsts[:-1], np.diff(firsts))[targets]
    shifts = ~opens & (sources == targets - 1)
    # `opening` and `linked` are -inf where no path may start or shift into a node.
    opening, linked, arrive = np.full((3, len(entries)), -np.inf)
    opening[targets[opens]], linked[targets[shifts]] = 0, gains[shifts]
    lattice[0] += opening + [weight for graph, _ in batch for weight in graph.weights]
    sources, targets, gains = (values[~opens & ~shifts] for values in (sources, targets, gains))
    linked, shifted = linked[1:], arrive[1:]
    # The recursion: a node adds its own score to the combination of staying and arriving.
    with np.errstate(invalid="ignore"):
        for (before, now), neighbours in zip(pairwise(lattice), lattice[:, :-1]):
            np.add(neighbours, linked, shifted)
            combine_at(arrive, targets, before[sources] + gains)
            now += combine(before, arrive)
    return parts


def trace(graph: Graph, lattice: Array) -> tuple[Array, Array, float]:
    """The best path, traced back from its exit. Of equals, the one that enters each node earliest."""
    score, node = lattice.data, graph.exits[lattice[-1, graph.exits].argmax()]
    if (total := float(lattice[-1, node])) == -np.inf:
        raise ValueError(NO_PATH)
    nodes, edges = [node], [len(lattice)]
    for frame in range(len(lattice) - 2, -1, -1):
        target, best = node, float(score[frame, node])
        for source in graph.sources[target]:
            if source == START or score[frame, source] <= best:
                continue
            if (paid := score[frame, source] - graph.costs.get((source, target), 0.0)) > best:
                node, best = source, paid
        if node != nodes[-1]:
            nodes.append(node)
            edges.append(frame + 1)
    return np.array(nodes[::-1]), np.array([0, *edges[::-1]]), total


def viterbi(searches: Iterable[Search]) -> Iterator[tuple[Array, Array, float]]:
    """The best path of each search: its nodes, their edges in frames, and its score."""
    for batch in batches(searches, BATCH_CELLS):
        yield from map(trace, (graph for graph, _ in batch), sweep(batch, np.maximum, np.maximum.at))


def forward_backward(searches: Iterable[Search]) -> Iterator[tuple[Array, float]]:
    """For each search, frames by nodes of the chance of being there, and the log sum over all paths."""
    for batch in batches(searches, BATCH_CELLS // 2):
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
