"""The sounds of English, divided as finely as its accents differ.

Every speaker is labelled from the American dictionary, so a name stands for the same words in all accents:
the vowel of "store" is NORTH whether or not its r is said. Most longer names are Wells's lexical sets.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

import voxgraph
from voxgraph import Array, Segments, internal
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.acoustic.bundled import stressed_lexicon
from voxgraph_nodes.acoustic.neural.network import Network, one_hot
from voxgraph_nodes.acoustic.pronunciation.british import british
from voxgraph_nodes.acoustic.pronunciation.sounds import CONSONANTS, arpabet
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.phones import ARPABET, BRITISH, unstressed

DATA = Path(__file__).parent / "data"
LEAST_PAUSE_SECONDS = 0.03
# The mean log odds above which speech is taken for British. The guesser knows few British voices, so it is
# surer of a new American than of a new English speaker.
BRITISH_ODDS = -0.8
WRONG_R_COST = 1.5  # in log odds: to put an r into "call" is worse than to leave it out of "core"

PHONES = (*sorted(ARPABET), *sorted(CONSONANTS))
# An American vowel with its British counterpart, or with the r after it.
SPLITS = {("AA", "OH"): "LOT", ("AO", "OH"): "CLOTH", ("AE", "AA"): "BATH"}
SPLITS |= {("AH", "OH"): "WHAT", ("AA", "AX"): "WHAT", ("AA", "AO"): "AO"}
BEFORE_R = {"AA": "START", "IH": "NEAR", "IY": "NEAR", "EH": "SQUARE", "EY": "SQUARE", "AE": "SQUARE"}
BEFORE_R |= dict.fromkeys(("AO", "OW", "UH", "UW"), "NORTH")
WEAK = {"ER0": "LETTER", "ER2": "LETTER", "IY0": "HAPPY", "IH0": "ROSES"}
VOWELS = tuple(dict.fromkeys([*sorted(ARPABET), *SPLITS.values(), *BEFORE_R.values(), *WEAK.values()]))
VOWELS += ("NEW", "HAND", "FOREVER")
SOUNDS = (*VOWELS, *sorted(CONSONANTS), "CITY", "LADY", "CAT", "FEEL")
JOINED = "+"  # stands for a phone, such as r, that is part of the vowel before it


@internal
def name_sounds(labels: Labels) -> Segments:
    """Name each phone for its set of words, such as BATH or NORTH, all of which an accent treats alike.

    The words tell which set it is. Without them, a small network guesses from the phones around.
    """
    phones = [BRITISH.get(name, name) for name in map(arpabet, labels.phones.labels)]
    known = np.flatnonzero(np.isin(phones, PHONES))
    if not phones:
        raise ValueError("no speech was heard in the recording. Is it silent, or only noise?")
    if 2 * len(known) <= len(phones):
        raise ValueError("a learnt accent needs English phones, in ARPAbet or IPA, and most of these are not")
    starts, ends = labels.phones.starts[known], labels.phones.ends[known]
    phones, paused = [phones[row] for row in known], before_pauses(starts, ends)
    if labels.has_words:
        owners = labels.words.at((starts + ends) / 2)
        names = from_words(phones, paused, owners, (*labels.words.labels, ""))
    else:
        names = guessed(phones, paused)
    spans: list[tuple[float, float, str]] = []
    for start, end, phone, name in zip(starts, ends, phones, names):
        if name == JOINED and spans and spans[-1][2] in VOWELS and start - spans[-1][1] < LEAST_PAUSE_SECONDS:
            spans[-1] = (spans[-1][0], end, spans[-1][2])
        else:
            spans.append((start, end, phone if name == JOINED else name))
    return Segments.of(spans, labels.phones.duration, "sounds")


def before_pauses(starts: Array, ends: Array) -> Array:
    return np.append(starts[1:] - ends[:-1] >= LEAST_PAUSE_SECONDS, True)


def from_words(phones: Sequence[str], paused: Array, owners: Array, words: Sequence[str]) -> list[str]:
    """The sound of each phone. `owners` are the numbers of their words."""
    marked = [
        pair
        for owner, rows in groupby(range(len(phones)), owners.__getitem__)
        for pair in in_word(words[owner], tuple(phones[row] for row in rows))
    ]
    names = [name for name, _ in marked]
    for row, phone in enumerate(phones):
        before = "" if paused[row - 1] else phones[row - 1]
        after = "" if paused[row] else phones[row + 1]
        is_final = not after or owners[row + 1] != owners[row]
        if phone == "R" and before in ARPABET and after not in ARPABET and owners[row - 1] == owners[row]:
            names[row - 1 : row + 1] = (
                (BEFORE_R[before], JOINED) if before in BEFORE_R else (before, "LETTER")
            )
        elif phone == "ER" and after in ARPABET:
            names[row] = "FOREVER"
        elif names[row] == "AE" and after in ("M", "N"):
            names[row] = "HAND"
        elif phone in ("T", "D") and before in (*ARPABET, "R") and after in ARPABET:
            if is_final or marked[row + 1][1]:  # where Americans have a flap
                names[row] = "CITY" if phone == "T" else "LADY"
        elif phone == "T" and is_final and before in (*ARPABET, "R", "N", "L"):
            names[row] = "CAT"
        elif phone == "L" and before in ARPABET and (is_final or after not in ARPABET):
            names[row] = "FEEL"
    return names


@lru_cache(maxsize=4096)
def in_word(word: str, said: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each phone's sound as far as its word alone tells it, and whether it is an unstressed vowel."""
    stressed = next((way for way in stressed_lexicon()[word] if tuple(map(unstressed, way)) == said), said)
    english = [*map(unstressed, british(word, stressed)), ""]

    marked = []
    for phone, mark, place in zip(said, stressed, counterparts(said, english[:-1])):
        name = phone if english[place] == "UR" else WEAK.get(mark, SPLITS.get((phone, english[place]), phone))
        if phone == "UW" and english[place - 1] == "Y" and "Y" not in said:
            name = "NEW"
        marked.append((name, mark == "AX" or mark.endswith("0")))
    return marked


def guessed(phones: Sequence[str], paused: Array) -> list[str]:
    """Each sound is scored twice: as Americans say it, and as the English do, with no r to hear."""
    rows, places = guesser_rows(phones, paused)
    scores = guesser().scores(rows)[places].reshape(len(phones), 2, -1)
    is_british = np.diff(np.logaddexp.reduce(scores, axis=2)).mean() > BRITISH_ODDS
    names = (*SOUNDS, JOINED)
    own = scores[:, int(is_british)] - is_british * WRONG_R_COST * np.isin(names, [*BEFORE_R.values()])
    return [names[best] for best in own.argmax(axis=1)]


def guesser_rows(phones: Sequence[str], paused: Array) -> tuple[Array, Array]:
    """What the guesser reads, a row for each phone and each pause, and which of the rows are the phones."""
    places = np.arange(len(phones)) + np.cumsum(np.append(1, paused[:-1]))
    numbers = np.full(places[-1] + 2, len(PHONES))
    numbers[places] = [PHONES.index(phone) for phone in phones]
    return one_hot(numbers, len(PHONES) + 1), places


@cache
def guesser() -> Network:
    network: Network = voxgraph.load(DATA / "guesser.npz", Network)
    return network
