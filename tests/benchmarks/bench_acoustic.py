"""Gaussian mixtures, and the searches through utterances' graphs of states."""

from functools import cache

import numpy as np
from harness import Race, close, row, speech

import voxgraph
from voxgraph_nodes.acoustic.bundled import english_lexicon, english_model
from voxgraph_nodes.acoustic.hmm.mixtures import expand
from voxgraph_nodes.acoustic.hmm.search import START, forward_backward, viterbi
from voxgraph_nodes.acoustic.hmm.transcript_graph import TranscriptGraph, Written


def cepstra(seconds):
    return voxgraph.stage("parts/hmm-cepstra.yaml")(speech(seconds)).data


@row("GMM scores, 121 x 256 x 39, 10 s", target=2.5)
def gmm_scores():
    mixtures, data, more = english_model("mixtures").emissions, cepstra(10), cepstra(100)

    @cache
    def parameters():
        import torch

        weights, means, deviations = (
            torch.tensor(array.astype(np.float32))
            for array in (mixtures.weights, mixtures.means, mixtures.deviations)
        )
        precisions = deviations**-2
        constant = weights.log() - 0.5 * (means**2 * precisions + torch.log(2 * np.pi / precisions)).sum(2)
        return torch.cat([-0.5 * precisions, means * precisions], 2).flatten(0, 1).T, constant.flatten()

    def with_torch():
        import torch

        (matrix, constant), frames = parameters(), torch.tensor(data)
        blocks = torch.cat([frames**2, frames], 1).split(128)
        joints = (torch.addmm(constant, block, matrix).view(len(block), 121, -1) for block in blocks)
        return torch.cat([joint.logsumexp(2) for joint in joints]).numpy()

    return Race(
        lambda: mixtures.scores(data), {"torch": with_torch}, close(0.01), lambda: mixtures.scores(more)
    )


@row("GMM EM step, 256 x 39, 30,000 frames", target=3)
def em_step():
    start, data = english_model("mixtures").emissions.state(-1), cepstra(300)
    data = np.random.default_rng(0).permuted(data, axis=0) * 0.1 + np.resize(start.means[0], data.shape)
    data += start.deviations[0].mean(axis=0) * np.random.default_rng(1).standard_normal(
        data.shape, np.float32
    )

    def with_scikit_learn():
        from sklearn.mixture import GaussianMixture

        # `fit` would add a second E step, so the two halves of one iteration are called directly.
        peer = GaussianMixture(start.weights.size, covariance_type="diag")
        peer.weights_, peer.means_ = start.weights[0], start.means[0].astype(np.float32)
        peer.precisions_cholesky_ = 1 / start.deviations[0].astype(np.float32)
        peer._m_step(data, peer._e_step(data)[1])
        return peer.means_[peer.weights_ * len(data) >= 5]

    def ours():
        return start.em_step(expand(data), np.ones(len(data), np.float32), np.full(39, 1e-3)).means[0]

    return Race(ours, {"scikit-learn": with_scikit_learn}, close(0.01))


def utterances(count, shortest, longest):
    """Graphs and scores in order of length, as in training: 2.7 words a second, with variants and pauses."""
    random, model = np.random.default_rng(0), english_model()
    evidence, listed = model.evidence(speech(60)).data.astype(float), list(english_lexicon())
    for seconds in np.linspace(shortest, longest, count):
        entries = random.integers(len(listed), size=int(2.7 * seconds))
        said = [[model.labels.index(phone) for phone in listed[n][1][:4]] for n in entries]
        words = [[phones, phones[::-1]][: 1 + (random.random() < 0.3)] for phones in said]
        scores = evidence[random.integers(3000) :][: int(100 * seconds)]
        yield TranscriptGraph.of(list(map(Written, words)), model.silence).graph, scores


def dense(graph, scores):
    """The start, moves and log scores of a general HMM."""
    moves = np.eye(len(graph.states) + 1, len(graph.states))
    for node in range(len(graph.states)):
        moves[list(graph.sources(node)), node] = 1
    heard = scores[:, graph.states].astype(np.float64, order="C")
    heard[-1, np.setdiff1d(range(len(graph.states)), graph.exits)] = -np.inf
    return moves[START], moves[:START], heard


@row("Viterbi, 16 utterances of 2 to 15 s", target=50, count=16, shortest=2, longest=15)
@row("Viterbi, 16 utterances of 2 to 4 s", target=50, count=16, shortest=2, longest=4)
@row("Viterbi, one utterance of 10 s", count=1, shortest=10, longest=10)
def best_path(**sizes):
    searches = list(utterances(**sizes))
    general = [dense(*search) for search in searches]

    def states(paths):
        """Paths through a run of silences tie, so the nodes themselves may differ."""
        return np.concatenate([np.take(graph.states, path) for (graph, _), path in zip(searches, paths)])

    def ours():
        return [nodes.repeat(np.diff(edges)) for nodes, edges, _ in viterbi(searches)]

    def with_hmmlearn():
        from hmmlearn import _hmmc

        return [_hmmc.viterbi(*hmm)[1] for hmm in general]

    return Race(ours, {"hmmlearn": with_hmmlearn}, lambda a, b: np.array_equal(states(a), states(b)))


@row("Baum-Welch, 8 utterances of 2 to 8 s", target=50, count=8, shortest=2, longest=8)
@row("Baum-Welch, 16 utterances of 2 to 4 s", target=50, count=16, shortest=2, longest=4)
def state_posteriors(**sizes):
    searches = list(utterances(**sizes))
    general = [dense(*search) for search in searches]

    def with_hmmlearn():
        from hmmlearn import _hmmc

        forwards = ((hmm, *_hmmc.forward_log(*hmm)) for hmm in general)
        return [np.exp(ahead + _hmmc.backward_log(*hmm) - total) for hmm, total, ahead in forwards]

    def agree(*answers):
        return close(1e-4)(*(np.concatenate(answer, axis=None) for answer in answers))

    return Race(
        lambda: [chances for chances, _ in forward_backward(searches)], {"hmmlearn": with_hmmlearn}, agree
    )
