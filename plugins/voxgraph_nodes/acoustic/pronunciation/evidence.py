"""What a model heard during each expected phone, as the numbers that a grader reads."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Segments
from voxgraph_nodes.acoustic.inventory import phone_numbers
from voxgraph_nodes.acoustic.neural.network import log_softmax, one_hot
from voxgraph_nodes.acoustic.pronunciation.rivals import Rivals, rivals_of
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import plain

LOG_FLOOR = -12.0  # of log posteriors: beyond it, one wrong is as wrong as another
CONTEXT_PHONES = 12  # to either side, over which the speaker's level and tempo are judged
LOG_SPREAD = 3  # about the deviation of a log posterior, so that a grader's inputs are near 1
RATIO_SPREAD = 5  # the same for the log ratio of two rivals
USUAL_SECONDS = 0.1  # of a phone


@dataclass(frozen=True, eq=False)
class PhoneEvidence:
    """What a model heard during each of some phones.

    Args:
        expected: Each phone's place in the model's labels.
        ends_word: Whether it is the last of its word.
        posteriors: Phones by labels: the mean over the phone's frames.
        logs: The mean of the logs, which unlike it is pulled down by a single bad frame.
        peaks: The highest log posterior of the expected phone.
    """

    expected: Array
    ends_word: Array
    seconds: Array
    posteriors: Array
    logs: Array
    peaks: Array
    rivals: Rivals

    def of_expected(self, values: Array) -> Array:
        """From phones by labels, each phone's value for the label that was expected."""
        return np.asarray(values[np.arange(len(values)), self.expected])

    def frame_cues(self) -> Array:
        """A row for each phone, from its own frames alone. The graders of 0.1.0 read only these."""
        logs = self.of_expected(self.logs)
        goodness = logs - self.logs.max(axis=1)
        lengths = np.log(self.seconds / USUAL_SECONDS).clip(-2, 2)
        levels = (values / LOG_SPREAD for values in (goodness, logs, self.peaks))
        local = np.column_stack([*levels, self.of_expected(self.posteriors), lengths])
        expected = one_hot(self.expected, self.logs.shape[1])
        return np.hstack([local, around(local), expected, self.posteriors], dtype=np.float32)

    def cues(self) -> Array:
        """What a grader reads: `frame_cues`, and how the phone fared against its rivals."""
        rivals = self.rivals
        ratios = [rivals.best, rivals.instead[:, -1], rivals.instead[:, -2], rivals.after.max(axis=1)]
        local = np.column_stack([*np.arcsinh(np.divide(ratios, RATIO_SPREAD)), rivals.fit])
        chances = np.exp(log_softmax(rivals.instead / RATIO_SPREAD))
        places = np.column_stack([self.ends_word, rivals.before_pause])
        return np.hstack([self.frame_cues(), local, around(local), places, chances], dtype=np.float32)


def around(rows: Array) -> Array:
    """The mean of each row and those near it."""
    totals, own = np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0, dtype=float), np.arange(len(rows))
    first, last = np.maximum(own - CONTEXT_PHONES, 0), np.minimum(own + CONTEXT_PHONES + 1, len(rows))
    return np.asarray((totals[last] - totals[first]) / (last - first)[:, None])


def phone_evidence(scores: StateScores, phones: Segments, words: Array) -> PhoneEvidence:
    """Listen to some phones, which are timed as the scores are. `words` has the number of each one's word."""
    frames, labels = scores.phones, scores.phones.columns
    expected = np.array(phone_numbers(phones.labels, labels))
    starts = np.searchsorted(frames.times, phones.starts).clip(0, len(frames) - 1)
    counts = np.maximum(np.searchsorted(frames.times, phones.ends) - starts, 1)
    offsets = counts.cumsum() - counts
    heard = frames.data[np.repeat(starts - offsets, counts) + np.arange(counts.sum())]

    # AH and AX are one phoneme, with stress and without.
    names, alike = list(map(plain, labels)), []
    if "AH" in names and "AX" in names:
        full, reduced = alike = [names.index("AH"), names.index("AX")]
        heard[:, full] += heard[:, reduced]
        heard[:, reduced] = 1e-20
        expected[expected == reduced] = full

    logs = np.log(heard).clip(LOG_FLOOR)
    return PhoneEvidence(
        expected,
        ends_word=np.append(np.diff(words) != 0, True),
        seconds=counts * frames.clock.step,
        posteriors=np.add.reduceat(heard, offsets) / counts[:, None],
        logs=np.add.reduceat(logs, offsets) / counts[:, None],
        peaks=np.maximum.reduceat(logs[np.arange(len(logs)), expected.repeat(counts)], offsets),
        rivals=rivals_of(scores.states, phones, expected, alike),
    )
