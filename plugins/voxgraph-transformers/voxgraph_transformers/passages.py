"""Cutting a recording at its pauses, into passages that Whisper can hear at once. Lengths are in 10 ms."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from voxgraph import Array, Audio, Segments
from voxgraph_nodes.api import english_model

LONGEST_PASSAGE = 2800
SHORTEST_PASSAGE = 10
LONG_PAUSE = 100  # which ends an utterance
SHORTEST_PAUSE = 12  # any less may be the closure of a stop
MARGIN = 30  # of the pause at either end, where the weak edge of a word may lie
CLEAR = 0.7  # the probability of a phone that is heard clearly
RUN_PHONES, RUN_LENGTH = 4, 100  # so many different clear phones in so short a time are surely speech
LONG_DOUBT = 400  # with no such run, as in music
CLEAR_EVERY = 200  # a passage of speech has a phone of such a run at least this often
UNCLEAR = "unclear"


def find_passages(audio: Audio) -> Segments:
    """Cut what may be speech at its pauses, into passages of under 30 s.

    The bundled phone network listens, and labels each `speech` or, as for music and most noise, `unclear`.
    """
    scores = english_model().score(audio)
    pauses, speech = pauses_in(scores.data[:, -1]), clear_speech(scores.data[:, :-1])
    spans = []
    for start, stop in sorted(divided(pauses, claims_of(pauses, speech))):
        count = np.count_nonzero((speech >= start) & (speech < stop))
        label = "speech" if count >= max(RUN_PHONES, (stop - start) / CLEAR_EVERY) else UNCLEAR
        spans.append((max(start / 100, 0), min(stop / 100, audio.duration), label))
    return Segments.of(spans, audio.duration, "passages")


def pauses_in(silence: Array) -> Array:
    """The start and stop of each, with one past either end, and a point wherever they are too far apart."""
    silent = np.pad(silence > 0.5, 2 * MARGIN, constant_values=True)
    runs = np.flatnonzero(np.diff(silent, prepend=False, append=False)).reshape(-1, 2) - 2 * MARGIN
    pauses = runs[runs[:, 1] - runs[:, 0] >= SHORTEST_PAUSE].tolist()
    for (_, start), (stop, _) in pairwise(pauses.copy()):
        while stop - start > LONGEST_PASSAGE:
            earliest = start + LONGEST_PASSAGE // 2
            start = earliest + int(silence[earliest : start + LONGEST_PASSAGE].argmax())
            pauses.append([start, start])
    return np.array(sorted(pauses))


def clear_speech(phones: Array) -> Array:
    """The frames at which clear phones follow each other as fast as only speech makes them."""
    clear = np.flatnonzero(phones.max(axis=1) > CLEAR)
    changes = clear[np.diff(phones[clear].argmax(axis=1), prepend=-1) != 0]
    firsts, lasts = changes[: 1 - RUN_PHONES], changes[RUN_PHONES - 1 :]
    return np.union1d(*(edges[lasts - firsts <= RUN_LENGTH] for edges in (firsts, lasts)))


def claims_of(pauses: Array, speech: Array) -> Array:
    """How good a place each pause is to cut at: its length, except around what is not clearly speech."""
    claims: Array = pauses[:, 1] - pauses[:, 0]
    for start, stop in pairwise([pauses[0, 0], *speech, pauses[-1, 1]]):
        if stop - start > LONG_DOUBT:
            within = np.flatnonzero((pauses[:, 0] >= start) & (pauses[:, 1] <= stop))
            # Each passage costs Whisper as much as 30 s, so noise is not cut at its every lull.
            claims[within] = claims[within].clip(max=LONG_PAUSE - 1)
            claims[within[:1]] = claims[within[-1:]] = LONG_PAUSE
            for edge in (start, stop):  # music may hold a clear run, and so reach to a pause outside
                distances = np.abs(pauses - edge).min(axis=1)
                if not any(distances[within] < CLEAR_EVERY):
                    claims[distances.argmin()] = LONG_PAUSE
    return claims


def divided(pauses: Array, claims: Array) -> Iterator[tuple[int, int]]:
    """The sound between the first pause and the last, cut at the best pause until no cut is called for."""
    margins, waiting = np.minimum((pauses[:, 1] - pauses[:, 0]) // 2, MARGIN), [(0, len(pauses) - 1)]
    while waiting:
        first, last = waiting.pop()
        start, stop, inner = pauses[first, 1], pauses[last, 0], np.arange(first + 1, last)
        if stop - start <= LONGEST_PASSAGE:
            inner = inner[claims[inner] >= LONG_PAUSE]
        if len(inner):
            shorter_part = np.minimum(pauses[inner, 0] - start, stop - pauses[inner, 1])
            best = inner[((claims[inner] + 1) * np.sqrt(shorter_part)).argmax()]
            waiting += [(first, best), (best, last)]
        elif stop - start >= SHORTEST_PASSAGE:
            yield int(start - margins[first]), int(stop + margins[last])
