"""The last step of alignment: from the search's paths to tiers with boundaries as phoneticians place them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Audio, Segments, Table, Tiers, internal
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE
from voxgraph_nodes.acoustic.timing.boundaries import fine_bands, sharpened, spaced
from voxgraph_nodes.acoustic.timing.paths import PhonePath, word_slices
from voxgraph_nodes.acoustic.timing.short_silences import PhoneTimes, assign_short_silences
from voxgraph_nodes.phones import alphabet_of

MODEL_SHARE = 0.4  # the weight of the search's boundary against that of the change of sound
DECIMALS = 4  # of a second


@dataclass(frozen=True, eq=False)
class Alignment:
    """Where the words and phones are.

    Args:
        tiers: `words` and `phones`. Pauses are gaps.
        words: Each word's times, phones and confidence, and whether its pronunciation was guessed.
        confidence: From 0 to 1: how well, on average, the speech agrees with the phone placed on it.

    >>> from voxgraph.testing import vowel
    >>> from voxgraph_nodes.api import align
    >>> align(vowel(seconds=0.3), text="Ah!", least_confidence=0).tiers.names
    ('words', 'phones')
    """

    tiers: Tiers
    words: Table
    confidence: float

    @property
    def phones(self) -> Segments:
        return self.tiers["phones"]

    @property
    def guesses(self) -> Table:
        """The words that no lexicon had, and the phones that they were given."""
        guessed = self.words.take(np.flatnonzero(self.words["guessed"]))
        return Table.of(("word", "phones"), dict.fromkeys(zip(guessed["word"], guessed["phones"])))


@internal
def refine_boundaries(audio: Audio, paths: Sequence[PhonePath]) -> Alignment:
    """Move each boundary to the change of sound near it. This is the last step of `align`."""
    rows = []
    phones: list[tuple[float, float, str]] = []
    for path in paths:
        sound, offset = path.utterance.sound(audio), path.utterance.start_sample / audio.rate
        times, last = refined_times(sound, path), path.utterance.end_sample / audio.rate
        word_starts, starts, ends = (
            rounded(own + offset, offset, last) for own in (times.word_starts, times.starts, times.ends)
        )
        confidences = path.word_confidences.tolist()
        for word, own, confidence in zip(path.utterance.words, word_slices(path.words), confidences):
            start, end, said = word_starts[own.start], ends[own.stop - 1], " ".join(path.phones[own])
            rows.append((start, end, word.label, said, confidence, word.guessed))
            phones += zip(starts[own], ends[own], path.phones[own])
    words = Segments.of((row[:3] for row in rows), audio.duration, "words")
    return Alignment(
        Tiers((words, Segments.of(phones, audio.duration))),
        Table.of(("start", "end", "word", "phones", "confidence", "guessed"), rows),
        round(float(np.concatenate([path.agreement.values for path in paths]).mean()), 3) if paths else 0.0,
    )


def refined_times(sound: Audio, path: PhonePath) -> PhoneTimes:
    bands = fine_bands(sound)
    moved = sharpened(bands, path.edges, path.phones)
    if path.for_training:
        return PhoneTimes(moved[:-1], moved[:-1], moved[1:])
    # The model and the sound err in different places, so a mean beats both. At a pause the sound is right,
    # but only by English custom: elsewhere a stop keeps its closure, and a last vowel its long fade.
    at_pauses = moved if alphabet_of(path.phones) == "arpabet" else path.edges
    within_speech = np.pad((path.words[:-1] != PAUSE) & (path.words[1:] != PAUSE), 1)
    edges = np.where(within_speech, moved + MODEL_SHARE * (path.edges - moved), at_pauses)
    return assign_short_silences(bands, spaced(edges), path.phones, path.words)


def rounded(times: Array, first: float, last: float) -> list[float]:
    """Times rounded so that they stay inside an utterance, and leave no sliver at its end."""
    times = times.round(DECIMALS).clip(first, last)
    return list(np.where(times > last - 10**-DECIMALS, last, times).tolist())
