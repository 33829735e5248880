"""Wrong texts for right speech, from which a grader learns what a wrong sound is like."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.inventory import phone_numbers
from voxgraph_nodes.acoustic.pronunciation.grader import ADDED, CLASSES, OTHER
from voxgraph_nodes.acoustic.pronunciation.sounds import arpabet
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.phones import distance, phones_in

ERROR_SHARES = (0.03, 0.2)  # of a text's phones are replaced: each text gets a share between these
RARER = 0.15  # relative to that, how often a phone is put in or taken out, or a whole word changed
BALANCING_STEPS = 50
NEARNESS = 0.7  # the log of the chance of a confusion falls by this for each unit of `distance`


class Text(NamedTuple):
    """Words with one pronunciation each, and for each of their phones what a grader should answer."""

    words: Sequence[Word]
    targets: Array


class Confusions(NamedTuple):
    """Which phones are planted, how common each is, and the chance of each (column) for each true one."""

    phones: tuple[str, ...]
    shares: Array
    chances: Array


@cache
def confusions_of(phones: tuple[str, ...], counts: tuple[int, ...]) -> Confusions:
    """Near phones are confused most. Each is planted as often as it is said, or the rare would be suspect."""
    names = [arpabet(phone).replace("AX", "AH") or phone for phone in phones]
    # A diphthong's start and end are compared apart. A label that is no known sound is near to all.
    ends = [phone.sounds[:1] + phone.sounds[-1:] for phone in phones_in(phones)]
    nearness = np.exp(-NEARNESS * np.array([[sum(map(distance, a, b)) for b in ends] for a in ends]))
    nearness[np.equal.outer(names, names)] = 1e-12
    scales = shares = np.add(counts, 1) / np.add(counts, 1).sum()
    for _ in range(BALANCING_STEPS):  # Sinkhorn's iteration
        scales = np.sqrt(scales * shares / (nearness @ scales))
    return Confusions(phones, shares, nearness * scales / (nearness @ scales)[:, None])


def with_errors(text: Text, confusions: Confusions, random: np.random.Generator) -> Text:
    """The text with some of its phones replaced, put in or taken out."""
    share, true, certain = random.uniform(*ERROR_SHARES), iter(text.targets), np.eye(len(CLASSES))
    phones, words, targets = confusions.phones, [], []
    for word in text.words:
        way: list[str] = []
        another_word = random.random() < share * RARER
        for phone, target in zip(word.pronunciations[0], true):
            if another_word or random.random() < share:
                chances = confusions.chances[phone_numbers((phone,), phones)]
                way.append(phones[random.choice(len(phones), p=chances)])
                targets.append(certain[OTHER])
            elif way and not targets[-1][OTHER] and random.random() < share * 2 * RARER:
                targets[-1] = certain[ADDED]
            else:
                way.append(phone)
                targets.append(target)
            if random.random() < share * RARER:
                way.append(phones[random.choice(len(phones), p=confusions.shares)])
                targets.append(certain[OTHER])
        words.append(Word(word.label, (tuple(way),)))
    return Text(words, np.array(targets, np.float32))
