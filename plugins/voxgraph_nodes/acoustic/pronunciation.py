"""How well each expected phone was said."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, Scorer, Segments, Table, Tiers, flag
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.inventory import phone_numbers, same_phone
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.neural.network import one_hot
from voxgraph_nodes.phones import is_pause, plain

LOG_FLOOR = -12.0  # of log posteriors: beyond it, one wrong is as wrong as another
UNHEARD = (1e-3, 3e-2)  # as a phone's best posterior falls through these, its top score falls to a half
CONTEXT_PHONES = 12  # to either side, over which the speaker's level and tempo are judged
LOG_SPREAD = 3  # about the deviation of a log posterior, so that a grader's inputs are near 1
USUAL_SECONDS = 0.1  # of a phone
OVERHANG_SECONDS = 0.05  # how far the last phone may run past the recording


@dataclass(frozen=True, eq=False)
class PhoneEvidence:
    """What a model heard during each of some phones.

    Args:
        expected: Each phone's place in the model's labels.
        posteriors: Phones by labels: the mean over the phone's frames.
        logs: The mean of the logs, which unlike it is pulled down by a single bad frame.
        peaks: The highest log posterior of the expected phone.
    """

    expected: Array
    seconds: Array
    posteriors: Array
    logs: Array
    peaks: Array

    def of_expected(self, values: Array) -> Array:
        """From phones by labels, each phone's value for the label that was expected."""
        return np.asarray(values[np.arange(len(values)), self.expected])

    def cues(self) -> Array:
        """What a grader reads: a row for each phone."""
        logs = self.of_expected(self.logs)
        goodness = logs - self.logs.max(axis=1)
        lengths = np.log(self.seconds / USUAL_SECONDS).clip(-2, 2)
        levels = (values / LOG_SPREAD for values in (goodness, logs, self.peaks))
        local = np.column_stack([*levels, self.of_expected(self.posteriors), lengths])
        totals, rows = np.cumsum(np.pad(local, ((1, 0), (0, 0))), axis=0), np.arange(len(local))
        first, last = np.maximum(rows - CONTEXT_PHONES, 0), np.minimum(rows + CONTEXT_PHONES + 1, len(local))
        around = (totals[last] - totals[first]) / (last - first)[:, None]
        expected = one_hot(self.expected, self.logs.shape[1])
        return np.hstack([local, around, expected, self.posteriors], dtype=np.float32)


def phone_evidence(audio: Audio, phones: Segments, model: AcousticModel) -> PhoneEvidence:
    scores = model.score(audio)
    if not len(scores):
        raise ValueError(f"a recording of {audio.duration:g} s is too short to score")
    expected = np.array(phone_numbers(phones.labels, model.labels))
    starts = np.searchsorted(scores.times, phones.starts).clip(0, len(scores) - 1)
    counts = np.maximum(np.searchsorted(scores.times, phones.ends) - starts, 1)
    offsets = counts.cumsum() - counts
    heard = scores.data[np.repeat(starts - offsets, counts) + np.arange(counts.sum())]

    # AH and AX are one phoneme, with stress and without.
    names = list(map(plain, model.labels))
    if "AH" in names and "AX" in names:
        full, reduced = names.index("AH"), names.index("AX")
        heard[:, full] += heard[:, reduced]
        heard[:, reduced] = 1e-20
        expected[expected == reduced] = full

    logs = np.log(heard).clip(LOG_FLOOR)
    return PhoneEvidence(
        expected,
        seconds=counts * scores.clock.step,
        posteriors=np.add.reduceat(heard, offsets) / counts[:, None],
        logs=np.add.reduceat(logs, offsets) / counts[:, None],
        peaks=np.maximum.reduceat(logs[np.arange(len(logs)), expected.repeat(counts)], offsets),
    )


@dataclass(frozen=True, eq=False)
class Grades:
    """Scores run from 0 (wrong or missing) to 1.

    Args:
        scores: A row for each expected phone, in order, with the phone that was heard.
        words: A row for each word, with the mean score of its phones.
        worst: The lowest rows of `scores`, the worst first.
    """

    scores: Table
    words: Table
    worst: Table


def spoken(tier: Segments) -> Segments:
    spans = [span for span in tier if not is_pause(span[2])]
    if not spans:
        raise ValueError(f"the tier '{tier.name}' is empty, so there is nothing to score")
    return Segments.of(spans, tier.duration, tier.name)


def pronounce(
    audio: Audio, alignment: Tiers, model: Scorer | None = None, *, worst: Annotated[int, Range(0)] = 10
) -> Grades:
    """Score each phone and word of an alignment, and name the phone that was heard.

    The bundled English model predicts the marks of expert listeners. Any other scorer of phones may be
    given. One with no grader gives the mean probability of the expected phone.

    Args:
        worst: How many phones to list as the worst.

    >>> from voxgraph.testing import vowel
    >>> tiers = Segments.of([(0, 0.3, "ah")], 0.3, "words"), Segments.of([(0, 0.3, "AA")], 0.3)
    >>> pronounce(vowel(seconds=0.3), Tiers(tiers)).words["word"].tolist()
    ['ah']
    """
    model = acoustic_model(model)
    phones, words = spoken(alignment["phones"]), alignment["words"]
    if phones.ends[-1] > audio.duration + OVERHANG_SECONDS:
        raise ValueError(
            f"the phones run to {phones.ends[-1]:g} s, but the recording ends at {audio.duration:g} s"
        )
    evidence = phone_evidence(audio, phones, model)
    if lacking := sorted({phone for phone in phones.labels if not same_phone(phone, model.labels)}):
        flag(f"the model lacks {' '.join(lacking)}, so the nearest phones that it has were scored instead")
    scores = evidence.of_expected(evidence.posteriors)
    if model.grader:
        # Having learnt from learners, the grader forgives a fluent speaker even a phone that is not there.
        ceiling = np.interp(evidence.peaks, np.log(UNHEARD), (0.5, 1))
        scores = np.minimum(np.exp(model.grader.scores(evidence.cues())[:, 1]), ceiling)
    best, expected = evidence.posteriors.argmax(axis=1), np.array(phones.labels)
    owners = words.at((phones.starts + phones.ends) / 2)
    table = Table(
        {
            "start": phones.starts,
            "end": phones.ends,
            "word_number": owners + 1,
            "word": np.array([*words.labels, ""])[owners],
            "phone": expected,
            "heard": np.where(best == evidence.expected, expected, np.array(model.labels)[best]),
            "score": scores.astype(np.float64).round(3),
        }
    )
    return Grades(table, word_marks(table, words), table.take(np.argsort(scores, kind="stable")[:worst]))


def word_marks(scores: Table, words: Segments) -> Table:
    rows = []
    for own in np.split(np.arange(len(scores)), np.flatnonzero(np.diff(scores["word_number"])) + 1):
        if number := scores["word_number"][own[0]]:
            said, heard = (" ".join(scores[name][own]) for name in ("phone", "heard"))
            start, end, word = words.starts[number - 1], words.ends[number - 1], words.labels[number - 1]
            rows.append((start, end, number, word, said, heard, scores["score"][own].mean().round(3)))
    return Table.of(("start", "end", "word_number", "word", "phones", "heard", "score"), rows)
