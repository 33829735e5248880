"""Print the weights by which `word_stress` finds the syllable that stood out, and how often they are right.

    python scripts/fit_stress.py LIBRISPEECH

They are fitted by softmax regression to the first readings of half of the speakers, and tried on the others.
"""

import sys
from collections.abc import Iterator

import numpy as np
from train_grader import by_speaker

import voxgraph
from voxgraph import Array, Recording, Table
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.neural.network import log_softmax
from voxgraph_nodes.acoustic.pronunciation.stress import mean_over, syllable_cues, words_with_stress

READINGS_PER_SPEAKER = 5
NEWTON_STEPS = 10


def words_of(audio: Recording) -> Iterator[tuple[Array, int]]:
    """The cues of each word that has only one right stress, and which of its syllables that is."""
    words, phones = (tiers := align(audio).tiers)["words"], tiers["phones"]
    owners = words.at((phones.starts + phones.ends) / 2).tolist()
    rows = ((*span, number, words.labels[number]) for span, number in zip(phones, owners))
    table = Table.of(("start", "end", "phone", "word_number", "word"), rows)
    decibels = mean_over(table, voxgraph.stage("intensity")(audio), "intensity_db")
    semitones = 12 * np.log2(mean_over(table, voxgraph.stage("pitch")(audio), "f0_hz"))
    for own, stressed in words_with_stress(table, "american"):
        if len(stressed) == 1:
            yield syllable_cues(table.take(own), decibels[own], semitones[own]), stressed[0]


def fitted(words: list[tuple[Array, int]]) -> Array:
    weights = np.zeros(words[0][0].shape[1])
    for _ in range(NEWTON_STEPS):
        gradient, curvature = np.zeros_like(weights), np.zeros((len(weights),) * 2)
        for cues, stressed in words:
            chances = np.exp(log_softmax((cues @ weights)[None]))[0]
            centred = cues - chances @ cues
            gradient += centred[stressed]
            curvature += centred.T * chances @ centred
        weights += np.linalg.solve(curvature, gradient)
    return weights


def main(librispeech: str) -> None:
    speakers = by_speaker(librispeech, READINGS_PER_SPEAKER)
    learnt, tried = (
        [word for own in speakers[half::2] for one in own for word in words_of(one)] for half in (0, 1)
    )
    weights = fitted(learnt)
    right = np.mean([(cues @ weights).argmax() == stressed for cues, stressed in tried])
    print(f"{weights.round(2).tolist()} from {len(learnt):,} words")
    print(f"right on {right:.0%} of {len(tried):,} others")


if __name__ == "__main__":
    main(*sys.argv[1:])
