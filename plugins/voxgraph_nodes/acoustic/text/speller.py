"""Letter-to-sound: a network reads a word and gives each letter none, one or two phones."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.neural.network import Network, one_hot

GAP = "  "  # around each word, so that the network knows where it starts and ends


def letters_of(word: str) -> str:
    """With accents and Hangul syllables taken apart, so that each part is learnt once."""
    return unicodedata.normalize("NFD", word)


@dataclass(frozen=True, eq=False)
class Speller:
    """Guesses pronunciations.

    Args:
        alphabet: The network's inputs.
        sounds: Its classes: phones with spaces between them.
    """

    alphabet: str
    sounds: tuple[str, ...]
    network: Network

    def __post_init__(self) -> None:
        self.network.check("speller", len(self.alphabet), len(self.sounds))

    def encode(self, letters: str) -> Array:
        return one_hot(np.array([self.alphabet.find(letter) for letter in letters]), len(self.alphabet))

    def guess(self, word: str) -> tuple[str, ...]:
        """The likeliest phones of a headword: none if it is written in another script."""
        letters = "".join(letter for letter in letters_of(word) if letter in self.alphabet)
        if 2 * len(letters) < len(word):
            return ()
        scores = self.network.scores(self.encode(GAP + letters + GAP))[len(GAP) : -len(GAP)]
        best = scores.argmax(axis=1)
        if not best.any():  # class 0 is the silent letter, and a word has some sound
            best = np.array([1 + scores[:, 1:].max(axis=0).argmax()])
        return tuple(" ".join(self.sounds[sound] for sound in best).split())
