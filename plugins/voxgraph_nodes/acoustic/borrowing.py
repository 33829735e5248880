"""Scoring the phones that a model lacks, as mixtures of the nearest that it has.

Each of a phone's three states is mixed on its own, so `ts` starts as a `T` and ends as an `S`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from voxgraph import Array, Scores, flag
from voxgraph_nodes.acoustic.inventory import phone_number, same_phone
from voxgraph_nodes.acoustic.model import BLOCK_FRAMES, STATES, phone_of_state, state_count
from voxgraph_nodes.acoustic.neural.network import LOWEST_EXPONENT
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import Phone, alphabet_of, distance, phones_in, read_phones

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


def phones_of(utterances: Sequence[Utterance]) -> list[str]:
    words = {word for utterance in utterances for word in utterance.words}
    return sorted({phone for word in words for way in word.pronunciations for phone in way})


def with_nearest_phones(scores: StateScores, wanted: Sequence[str]) -> StateScores:
    """The scores with columns for the wanted phones that the model lacks. Silence is still the last."""
    labels = scores.phones.columns
    phones, english = read_phones(wanted), alphabet_of(wanted) == "arpabet"
    if english:
        lacking = [phone for phone in phones if phone_number(phone, labels) is None]
    elif alphabet_of(labels[:-1]) == "arpabet":  # whose Y and S are not those of IPA and SAMPA
        lacking = list(wanted)
    else:
        lacking = [phone for phone in wanted if not same_phone(phone, labels)]
    if not lacking or len(read_phones(labels)) < FEWEST_LENDERS:
        return scores
    if unknown := " ".join(phone for phone in lacking if phone not in phones):
        advice = "Write them in IPA or SAMPA with spaces between phones, or use train-acoustic"
        if len(phones) <= len(wanted) / 2:
            raise ValueError(f"these phones were not understood: {unknown}. {advice}")
        flag(f"these phones were not understood, and were taken for any sound: {unknown}. {advice}")
    near = np.array([nearness(phones.get(phone, Phone(phone)), labels) for phone in lacking])
    mixing = (near / near.sum(axis=2, keepdims=True)).reshape(-1, near.shape[2])
    agreeing = (near.max(axis=1)[:, :, None] * phone_of_state(near.shape[2])).max(axis=1) ** (1 / LENIENCY)
    agreeing[:, -1] = 0
    blocks = np.split(scores.states.data, range(BLOCK_FRAMES, len(scores.states), BLOCK_FRAMES))
    states = np.concatenate([mixed(block, mixing) for block in blocks])
    return StateScores(
        preceded(scores.states, states, [f"{phone}_{k + 1}" for phone in lacking for k in range(STATES)]),
        preceded(scores.phones, scores.phones.data @ agreeing.T, lacking),
    )


def mixed(logs: Array, weights: Array) -> Array:
    """The logs of weighted sums of each row's likelihoods."""
    best = logs.max(axis=1, keepdims=True)
    return np.asarray(best + np.log(np.exp((logs - best).clip(LOWEST_EXPONENT)) @ weights.T))


def preceded(scores: Scores, data: Array, names: list[str]) -> Scores:
    """New columns go first, so that they are found before any of the same name."""
    return replace(scores, data=np.hstack([data, scores.data]), columns=(*names, *scores.columns))
