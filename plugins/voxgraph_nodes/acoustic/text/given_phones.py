"""Sharing a given string of phones among the words that it spells out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from voxgraph import flag
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word


def comparable(phone: str) -> str:
    return phone.upper().rstrip("012").replace("AX", "AH")


def with_phones(utterances: Sequence[Utterance], phones: Sequence[str]) -> list[Utterance]:
    """Give each word one pronunciation: the run of `phones` that is most like its usual one.

    A word that gets no phones is left out, and so an utterance may be left with no words.
    """
    words = [word for utterance in utterances for word in utterance.words]
    usual = [comparable(phone) for word in words for phone in word.pronunciations[0]]
    owners = np.repeat(np.arange(len(words)), [len(word.pronunciations[0]) for word in words])
    # A phone with no counterpart goes to the word before.
    places = np.maximum.accumulate(counterparts(list(map(comparable, phones)), usual).clip(0))
    edges = np.searchsorted(owners[places], np.arange(len(words) + 1))
    fixed = [Word(word.label, (tuple(phones[a:b]),)) for word, a, b in zip(words, edges, edges[1:])]
    if lost := [word.label for word in fixed if not word.pronunciations[0]]:
        flag(f"the given phones leave none for: {' '.join(lost)}")
    remaining, changed = iter(fixed), []
    for utterance in utterances:
        own = islice(remaining, len(utterance.words))
        changed.append(replace(utterance, words=tuple(word for word in own if word.pronunciations[0])))
    return changed
