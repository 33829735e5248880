"""Learning letter-to-sound from a lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from voxgraph import Array, Range, internal
from voxgraph_nodes.acoustic.neural.descent import descend, schedule
from voxgraph_nodes.acoustic.neural.network import Network, one_hot
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.speller import GAP, Speller, letters_of

LARGEST_ALPHABET = 200  # a script with more signs does not spell sounds
WORDS_PER_STEP = 256
OFFSETS = ((-2, -1, 0, 1, 2), (-1, 0, 1), (-2, 0, 2), (-3, 0, 3))  # 8 letters to either side
PEAK_RATE = 0.04


def pair_up(letters: Array, phones: Array, scores: Array) -> Array:
    """The best way to share each word's phones among its letters: words by letters by two phones.

    Phones count from 1, and 0 is none. The words are all of one length, and so are their pronunciations.

    Args:
        scores: Letters by first phones by second phones.
    """
    words, count = np.arange(len(letters)), phones.shape[1]
    padded = np.pad(phones, ((0, 0), (2, 0)))
    last, before = padded[:, 1:], padded[:, :-1]  # the phones that end at each position
    best = np.tile(np.append(0, np.full(count, -np.inf)), (len(words), 1))
    taken = []
    for letter in letters.T[:, :, None]:
        ways = np.full((3, *best.shape), -np.inf)
        for size, gain in enumerate(
            (scores[letter, 0, 0], scores[letter, last, 0], scores[letter, before, last])
        ):
            ways[size, :, size:] = best[:, : max(count + 1 - size, 0)]
            ways[size] += gain
        best = ways.max(axis=0)
        taken.append(ways.argmax(axis=0))
    position, pairs = np.full(len(words), count), []
    for sizes in reversed(taken):
        size, ending = sizes[words, position], last[words, position]
        pairs.append([np.choose(size, [0, ending, before[words, position]]), ending * (size == 2)])
        position -= size
    return np.array(pairs[::-1]).transpose(2, 0, 1)


def sounds_of(groups: Sequence[tuple[Array, Array]], letters: int, phones: int) -> list[Array]:
    """`pair_up` for every group of words, with scores learnt by hard EM."""
    counts = np.full((letters, phones + 1, phones + 1), 1e-3)
    for spelt, said in groups:  # at first, a letter says the phone that is as far through the word
        level = ((np.arange(spelt.shape[1]) + 0.5) * said.shape[1] / spelt.shape[1]).astype(int)
        np.add.at(counts, (spelt, said[:, level], np.zeros_like(spelt)), 1)
    single = counts[:, 1:, 0] / counts[:, 1:, 0].sum(axis=1, keepdims=True)
    counts[:, 0, 0], counts[:, 1:, 0] = 0.1, single
    counts[:, 1:, 1:] = 0.1 * single[:, :, None] * single[:, None, :]
    for _ in range(4):
        scores = np.log(counts / counts.sum(axis=(1, 2), keepdims=True))
        pairings = [pair_up(spelt, said, scores) for spelt, said in groups]
        counts = np.full(counts.shape, 1e-3)
        for (spelt, _said), pairs in zip(groups, pairings):
            np.add.at(counts, (spelt, pairs[..., 0], pairs[..., 1]), 1)
    return pairings


def batches(words: Sequence[tuple[Array, Array]], letters: int, sounds: int) -> Iterator[tuple[Array, Array]]:
    """Endless batches of words in random order, with gaps between them."""
    random, gap = np.random.default_rng(0), np.array([[0] * len(GAP), [-1] * len(GAP)])
    spaced = [np.hstack([gap, word]) for word in words]
    while True:
        for batch in np.array_split(random.permutation(len(words)), len(words) // WORDS_PER_STEP + 1):
            spelt, said = np.hstack([spaced[number] for number in batch])
            yield one_hot(spelt, letters), one_hot(said, sounds)


@internal
def letter_to_sound(
    lexicon: Lexicon | None = None,
    *,
    epochs: Annotated[int, Range(1, 100)] = 3,
    width: Annotated[int, Range(8, 1024)] = 128,
) -> Lexicon | None:
    """Teach a lexicon to guess the words that it lacks, from the spelling of those that it has.

    With no lexicon there is nothing to do: the bundled English one has been taught.

    Args:
        epochs: Passes over the words.
        width: Of the network's layers.
    """
    if lexicon is None:
        return None
    known_phones, spelt_out = set(lexicon.phones), ((letters_of(word), said) for word, said in lexicon)
    entries = [
        (word, said) for word, said in spelt_out if len(said) <= 2 * len(word) and {*said} <= known_phones
    ]
    alphabet = " " + "".join(sorted({letter for word, _ in entries for letter in word}))
    if not entries or len(alphabet) > LARGEST_ALPHABET:
        return lexicon
    names = ("", *lexicon.phones)
    # Words with the same numbers of letters and of phones are paired up together, as matrices.
    shapes: dict[tuple[int, int], list[list[int]]] = {}
    for word, said in entries:
        numbers = [*map(alphabet.index, word), *map(names.index, said)]
        shapes.setdefault((len(word), len(said)), []).append(numbers)
    groups = [(np.array(rows)[:, :size], np.array(rows)[:, size:]) for (size, _), rows in shapes.items()]
    # A letter's sound is a pair of phones, coded as one number.
    codes = [pairs @ [len(names), 1] for pairs in sounds_of(groups, len(alphabet), len(lexicon.phones))]
    known = np.unique(np.concatenate([[0], *(code.ravel() for code in codes)]))
    words = [word for (spelt, _), code in zip(groups, codes) for word in zip(spelt, known.searchsorted(code))]
    network = Network.random(len(alphabet), width, len(known), OFFSETS)
    rates = schedule(max(epochs * len(words) // WORDS_PER_STEP, 20 * epochs), PEAK_RATE)
    network, _ = descend(network, batches(words, len(alphabet), len(known)), rates)
    sounds = tuple(f"{names[code // len(names)]} {names[code % len(names)]}".strip() for code in known)
    return replace(lexicon, speller=Speller(alphabet, sounds, network.compact()))
