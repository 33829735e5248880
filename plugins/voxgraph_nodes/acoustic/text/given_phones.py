"""Sharing a given string of phones among the words that it spells out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from voxgraph import flag
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.acoustic.text.lexicon import Pronunciation
from voxgraph_nodes.acoustic.text.other_languages import by_word
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.phones import alphabet_of, phones_in


def comparable(phone: str) -> str:
    return phone.upper().rstrip("012").replace("AX", "AH")


def broadly(phones: Sequence[str]) -> list[str]:
    """So broad a transcription that it is the same in every alphabet, and much the same in every accent."""
    kinds = ((phone.manner, phone.voiced) for phone in phones_in(phones))
    return [f"{'approximant' if manner in ('trill', 'tap') else manner} {voiced}" for manner, voiced in kinds]


def shared_out(phones: Sequence[str], words: Sequence[Word]) -> list[Pronunciation]:
    """For each word, the run of `phones` that is most like its usual pronunciation."""
    usual = [phone for word in words for phone in word.pronunciations[0]]
    if alphabet_of(phones) == alphabet_of(usual):
        places = counterparts(list(map(comparable, phones)), list(map(comparable, usual)))
    else:
        places = counterparts(broadly(phones), broadly(usual))
    owners = np.repeat(np.arange(len(words)), [len(word.pronunciations[0]) for word in words])
    # A phone with no counterpart goes to the word before.
    edges = np.searchsorted(owners[np.maximum.accumulate(places.clip(0))], np.arange(len(words) + 1))
    return [tuple(phones[start:stop]) for start, stop in pairwise(edges)]


def with_phones(utterances: Sequence[Utterance], phones: Sequence[str]) -> list[Utterance]:
    """Give each word one pronunciation: its own run of `phones`, which may have `|` between words.

    A word that gets no phones is left out, and so an utterance may be left with no words.
    """
    words = [word for utterance in utterances for word in utterance.words]
    if len(runs := by_word(phones)) != len(words):
        runs = shared_out(list(chain(*runs)), words)
    fixed = [replace(word, pronunciations=(run,), guessed=False) for word, run in zip(words, runs)]
    if lost := [word.label for word in fixed if not word.pronunciations[0]]:
        flag(f"the given phones leave none for: {' '.join(lost)}")
    remaining, changed = iter(fixed), []
    for utterance in utterances:
        own = islice(remaining, len(utterance.words))
        changed.append(replace(utterance, words=tuple(word for word in own if word.pronunciations[0])))
    return changed
