"""Batches for the bundled network, from recordings that are disguised anew at each pass."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from voxgraph import Array
from voxgraph_nodes.acoustic.model import STATES
from voxgraph_nodes.acoustic.neural.augment import augmented
from voxgraph_nodes.acoustic.neural.scorer import levelled

RUN_FRAMES, RUNS_PER_BATCH = 96, 64
RECORDINGS_PER_SHUFFLE = 600
LOG_TEMPOS = (-0.25, 0.3)
CONTRASTS = (0.8, 1.2)
SWAP_CHANCE = 0.08  # for each phone
BACKGROUND_CHANCE = 0.1
WIDEST_HIDDEN_BANDS = 7


class Lesson(NamedTuple):
    """A recording's bands, its state at each frame or -1, and each frame's row in the table of answers."""

    data: Array
    states: Array
    answers: Array


def phone_rows(states: Array) -> list[Array]:
    """The numbers of the frames of each phone or pause."""
    return np.split(np.arange(len(states)), np.flatnonzero(np.diff(states // STATES)) + 1)


def swapped(states: Array, vowels: Array, random: Generator) -> Array:
    """Frame numbers, with a few phones replaced by others of the recording: a vowel by a vowel, and so on.

    A network that guessed a phone from its word would hear the right one where a learner said another.

    Args:
        vowels: Whether each phone is one. Silence, which is the last, is left out.
    """
    rows = phone_rows(states)
    phones = states[[own[0] for own in rows]] // STATES
    spoken = np.flatnonzero((phones >= 0) & (phones < len(vowels)))
    order = np.arange(len(rows))
    for kind in (spoken[vowels[phones[spoken]]], spoken[~vowels[phones[spoken]]]):
        chosen = kind[random.random(len(kind)) < SWAP_CHANCE]
        order[chosen] = random.choice(kind, len(chosen))
    return np.concatenate([rows[number] for number in order])


def neighbours(states: Array) -> Array:
    """For each frame: the phone before its own, and the phone after. -1 is not known."""
    starts = np.diff(states // STATES, prepend=-2) != 0
    phones, places = np.pad(states[starts] // STATES, 1, constant_values=-1), starts.cumsum()
    return np.column_stack([phones[places - 1], phones[places + 1]])


def with_background(logs: Array, other: Array, random: Generator) -> Array:
    """With another voice 13 to 35 dB below. Slowed down, it holds its notes as music does."""
    rows = np.arange(len(logs)) // random.integers(1, 10)
    background = other.take(rows, axis=0, mode="wrap").astype(np.float32)
    return np.logaddexp(logs, background + float(logs.max() - other.max()) - random.uniform(3, 8))


def disguised(speech: Lesson, other: Array, vowels: Array, random: Generator) -> tuple[Array, Array]:
    """What the network reads, and for each frame the row of its answer and its two `neighbours`."""
    rows = swapped(speech.states, vowels, random)
    logs = speech.data[rows].astype(np.float32)
    if random.random() < BACKGROUND_CHANCE:
        logs = with_background(logs, other, random)
    inputs = levelled(augmented(logs, random)) * random.uniform(*CONTRASTS)
    paced = np.arange(0, len(rows) - 0.5, np.exp(random.uniform(*LOG_TEMPOS))).round().astype(int)
    return inputs[paced], np.column_stack([speech.answers[rows], neighbours(speech.states[rows])])[paced]


def with_bands_hidden(runs: Array, random: Generator) -> Array:
    """Most runs lose a few neighbouring bands. No frames are hidden, since that would teach guessing."""
    bands, shape = np.arange(runs.shape[2]), (len(runs), 1, 1)
    widths = random.integers(-3, WIDEST_HIDDEN_BANDS + 1, shape)
    lowest = random.integers(-WIDEST_HIDDEN_BANDS // 2, len(bands), shape)
    return np.where((bands >= lowest) & (bands < lowest + widths), np.float32(0), runs)


def batches(speech: Sequence[Lesson], vowels: Array) -> Iterator[tuple[Array, Array]]:
    """Endless. Runs of different recordings lie end to end, so the network learns to trust what is near."""
    random = np.random.default_rng(0)
    while True:
        for part in np.array_split(
            random.permutation(len(speech)), 1 + len(speech) // RECORDINGS_PER_SHUFFLE
        ):
            pairs = zip(part, random.permutation(part))
            made = [disguised(speech[own], speech[other].data, vowels, random) for own, other in pairs]
            inputs, targets = map(np.concatenate, zip(*made))
            starts = RUN_FRAMES * random.permutation(len(inputs) // RUN_FRAMES)
            for batch in np.resize(starts, (max(len(starts) // RUNS_PER_BATCH, 1), RUNS_PER_BATCH)):
                rows = batch[:, None] + np.arange(RUN_FRAMES)
                yield with_bands_hidden(inputs[rows], random).reshape(rows.size, -1), targets[rows.ravel()]
