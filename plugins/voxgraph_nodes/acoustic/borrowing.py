"""Scoring the phones that a model lacks, as mixtures of the nearest that it has.

Each of a phone's three states is mixed on its own, so `ts` starts as a `T` and ends as an `S`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from voxgraph import Array, flag
from voxgraph_nodes.acoustic.inventory import SILENCE, phone_number, same_phone
from voxgraph_nodes.acoustic.model import BLOCK_FRAMES, STATES, state_count, state_names
from voxgraph_nodes.acoustic.neural.network import LOWEST_EXPONENT
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import Phone, alphabet_of, distance, not_understood, phones_in, read_phones

SOFTNESS = 0.4  # a sound that is this much further than the nearest has 1/e of its weight
FEWEST_LENDERS = 20  # a model with fewer phones lacks whole kinds of sound
LENIENCY = 2.0  # for confidence, sounds this many times as far away agree with a borrowed phone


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
    sums = []
    for block in np.split(logs, range(BLOCK_FRAMES, len(logs), BLOCK_FRAMES)):
        best = block.max(axis=1, keepdims=True)
        sums.append(best + np.log(np.exp((block - best).clip(LOWEST_EXPONENT)) @ weights.T))
    return np.concatenate(sums)


def is_understood(phones: Sequence[str]) -> bool:
    return len(read_phones(phones)) > len(phones) / 2


def phones_of(utterances: Sequence[Utterance]) -> list[str]:
    words = {word for utterance in utterances for word in utterance.words}
    return sorted({phone for word in words for way in word.pronunciations for phone in way})


def lacking_phones(wanted: Sequence[str], labels: tuple[str, ...]) -> list[str]:
    """Those that a model has to borrow. An English phone has its stand-in, and a mistyped one is refused."""
    if alphabet_of(wanted) == "arpabet":
        return [phone for phone in read_phones(wanted) if phone_number(phone, labels) is None]
    if alphabet_of(labels) == "arpabet":  # whose Y and S are not those of IPA and SAMPA
        return list(wanted)
    return [phone for phone in wanted if not same_phone(phone, labels)]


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
    if not quiet and (unknown := [phone for phone in not_understood(wanted) if phone in lacking]):
        list_unknown(unknown, wanted)
    weights = mixing_weights(wanted, labels).reshape(len(wanted), STATES, -1)[np.isin(wanted, lacking)]
    states = mixed(scores.states.data, np.vstack(list(weights)))
    # Borrowed phones by the model's own, but for silence.
    near = (weights / weights.max(axis=2, keepdims=True))[:, :, :-1].reshape(len(lacking), STATES, -1, STATES)
    agreeing = near.max(axis=(1, 3)) ** (1 / LENIENCY)
    posteriors = scores.phones.data[:, :-1] @ agreeing.T
    own_states, own_posteriors = scores.states.data, scores.phones.data
    if len(lacking) == len(wanted):
        # The search compares each state with the best, so the model's own would make all the words fit badly.
        # They shrink to one phone, which no word has, and which only shows in the confidence.
        labels = ("other", SILENCE)
        own_states = np.column_stack([*[states.min(axis=1)] * STATES, own_states[:, -1]])
        own_posteriors = np.column_stack([own_posteriors[:, :-1].max(axis=1), own_posteriors[:, -1]])
    labels = (*lacking, *labels)
    return StateScores(
        replace(scores.states, data=np.hstack([states, own_states]), columns=state_names(labels)),
        replace(scores.phones, data=np.hstack([posteriors, own_posteriors]), columns=labels),
    )
