"""Scoring the phones that a model lacks, as mixtures of the nearest that it has.

Each of a phone's three states is mixed on its own, so `ts` starts as a `T` and ends as an `S`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from voxgraph import Array, flag
from voxgraph_nodes.acoustic.inventory import SILENCE, STAND_INS, same_phone
from voxgraph_nodes.acoustic.model import STATES, state_count, state_names
from voxgraph_nodes.acoustic.neural.network import exponentials
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import Phone, alphabet_of, distance, not_understood, phones_in, read_phones
from voxgraph_nodes.signal.blocks import in_blocks

SOFTNESS = 0.4  # a sound that is this much further than the nearest has 1/e of its weight
FEWEST_LENDERS = 20  # a model with fewer phones lacks whole kinds of sound
LENIENCY = 1.5  # for confidence, sounds this many times as far away agree with a borrowed phone
UNKNOWN_CONFIDENCE = 0.25  # of a label that is not understood: low, but not so low that it seems unsaid


@lru_cache(maxsize=4096)
def nearness(phone: Phone, labels: tuple[str, ...]) -> Array:
    """A phone's three states by a model's states, with 1 for the nearest. An unknown phone is near to all."""
    distances = np.full((STATES, state_count(labels)), np.inf, np.float32)
    for number, lender in enumerate(phones_in(labels[:-1])):
        for state, part in enumerate((0, 0, -1) if lender.sounds else ()):
            apart = distance(phone.sounds[part], lender.sounds[part]) if phone.sounds else 0
            distances[state, STATES * number + state] = apart
    if phone.has_release:  # its closure may be silent
        distances[0, -1] = 0
    return np.asarray(np.exp((distances.min(axis=1, keepdims=True) - distances) / SOFTNESS))


def mixing_weights(phones: Sequence[str], labels: tuple[str, ...]) -> Array:
    """The states of some phones by those of a model. Each row adds up to 1."""
    near = np.vstack([nearness(phone, labels) for phone in phones_in(phones)])
    return np.asarray(near / near.sum(axis=1, keepdims=True))


def mixed(logs: Array, weights: Array) -> Array:
    """The logs of weighted sums of each frame's likelihoods."""

    def sums(block: Array) -> Array:
        best = block.max(axis=1, keepdims=True)
        return np.asarray(best + np.log(exponentials(block - best) @ weights.T))

    return in_blocks(sums, logs)


def is_understood(phones: Sequence[str]) -> bool:
    return len(read_phones(phones)) > len(phones) / 2


def phones_of(utterances: Sequence[Utterance]) -> list[str]:
    words = {word for utterance in utterances for word in utterance.words}
    return sorted({phone for word in words for way in word.pronunciations for phone in way})


def lacking_phones(wanted: Sequence[str], labels: tuple[str, ...]) -> list[str]:
    """Those that a model has to borrow. English ones have their stand-ins, or else are refused."""
    if alphabet_of(wanted) == "arpabet":
        foreign = (phone for phone in read_phones(wanted) if not same_phone(phone, STAND_INS))
        return [phone for phone in foreign if not same_phone(phone, labels)]
    if alphabet_of(labels) == "arpabet":  # whose Y and S are not those of IPA and SAMPA
        return list(wanted)
    return [phone for phone in wanted if phone not in labels]


def list_unknown(unknown: Sequence[str], wanted: Sequence[str]) -> None:
    advice = (
        f"{' '.join(unknown)}. Write them in IPA or SAMPA with spaces between phones, or use train-acoustic"
    )
    if not is_understood(wanted):
        raise ValueError(f"these phones were not understood: {advice}")
    flag(f"these phones were not understood, and were taken for any sound: {advice}")


def with_nearest_phones(scores: StateScores, wanted: Sequence[str], *, quiet: bool = False) -> StateScores:
    """The scores with columns for the wanted phones that the model lacks. Silence is still the last.

    Args:
        quiet: Do not list the phones that were not understood.
    """
    labels = scores.phones.columns
    if not (lacking := lacking_phones(wanted, labels)) or len(read_phones(labels)) < FEWEST_LENDERS:
        return scores
    if (unknown := [phone for phone in not_understood(wanted) if phone in lacking]) and not quiet:
        list_unknown(unknown, wanted)
    weights = mixing_weights(wanted, labels).reshape(len(wanted), STATES, -1)[np.isin(wanted, lacking)]
    # Borrowed phones by the model's own, but for silence.
    near = (weights / weights.max(axis=2, keepdims=True))[:, :, :-1].reshape(len(lacking), STATES, -1, STATES)
    kept, own = np.eye(weights.shape[2], dtype=np.float32), scores.phones.data
    posteriors = own[:, :-1] @ near.max(axis=(1, 3)).T ** (1 / LENIENCY)
    posteriors[:, np.isin(lacking, unknown)] = UNKNOWN_CONFIDENCE * own[:, :-1].max(axis=1, keepdims=True)
    if len(lacking) == len(wanted):
        # The search compares each state with the best, so beside the model's own every word would fit badly.
        # They shrink to one phone that no word has, whose probability still lowers the confidence.
        labels, kept = ("other", SILENCE), np.vstack([weights[0], kept[-1]])
        own = np.column_stack([own[:, :-1].max(axis=1), own[:, -1]])
    labels, states = (*lacking, *labels), mixed(scores.states.data, np.vstack([*weights, kept]))
    return StateScores(
        replace(scores.states, data=states, columns=state_names(labels)),
        replace(scores.phones, data=np.hstack([posteriors, own]), columns=labels),
    )
