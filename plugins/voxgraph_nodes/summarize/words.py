"""Two ways to pool frames over a codebook: count the words, or describe the frames around each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np

from voxgraph import Array, Corpus, Frames, Range, internal
from voxgraph_nodes.recording_classifiers.feature_names import matching_places
from voxgraph_nodes.recording_classifiers.metrics import softmax
from voxgraph_nodes.summarize.codebook import Codebook, Sample, key_rows, nearness
from voxgraph_nodes.summarize.description import Description
from voxgraph_nodes.validation import check_array, check_number

MOST_WORDS = 10_000
SHARPNESS = 0.8  # of a frame's preference for its nearest words
PRIOR_FRAMES = 6  # average frames that every word is given, so that a rare word says little


@dataclass(frozen=True, eq=False, kw_only=True)
class BagOfWords(Codebook):
    """Counts how often each word is among the `nearest` to a frame."""

    nearest: int

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("nearest", self.nearest, Range(1, len(self.words)), whole=True)

    def feature_names(self) -> Iterator[str]:
        return (f"words.w{word}" for word in range(1, len(self.words) + 1))

    def pool(self, blocks: Iterator[tuple[Array, Array]]) -> Array:
        counts = np.zeros(len(self.words))
        for _, near in blocks:
            chosen = np.argpartition(-near, self.nearest - 1, axis=1)[:, : self.nearest]
            counts += np.bincount(chosen.ravel(), minlength=len(counts))
        return np.asarray(np.sqrt(counts / counts.sum()))


@dataclass(frozen=True, eq=False, kw_only=True)
class WordStatistics(Codebook):
    """Compares the frames around each word with those of the training recordings.

    Args:
        usual: For each word, the mean of every standardised column there, and then the mean of its size.
    """

    usual: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        check_array("usual", self.usual, (len(self.words), 2 * len(self.columns)))

    def feature_names(self) -> Iterator[str]:
        places = product(range(1, len(self.words) + 1), ("mean", "departure"), self.columns)
        return (f"words.{column}.w{word}_{statistic}" for word, statistic, column in places)

    def pool(self, blocks: Iterator[tuple[Array, Array]]) -> Array:
        sums, counts = sum((_word_sums(*block) for block in blocks), np.zeros((2, 1, 1), np.float32))
        return np.ravel((sums - counts * self.usual) / (counts + PRIOR_FRAMES))


def _word_sums(rows: Array, near: Array) -> Array:
    """For each word, the weighted sums of the columns and of their sizes, and the weights that went in."""
    shares, present = softmax(SHARPNESS * near).T, np.isfinite(rows)
    values, counts = np.where(present, rows, 0), shares @ present.astype(np.float32)
    return np.array([np.hstack([shares @ values, shares @ np.abs(values)]), np.hstack([counts, counts])])


def audio_words(
    examples: Corpus[Frames | Description],
    *,
    words: Annotated[int, Range(1, MOST_WORDS)] = 1000,
    nearest: Annotated[int, Range(1)] = 10,
    seed: Annotated[int, Range(0)] = 0,
) -> BagOfWords:
    """Learn a bag of audio words: a recording becomes the square root of each word's share of its frames.

    Args:
        words: How many typical frames to find, by k-means.
        nearest: How many words each frame counts towards.
        seed: Another number gives another codebook.
    """
    if nearest > words:
        raise ValueError(f"nearest is from 1 to the number of words, {words}, not {nearest}")
    sample = Sample.of(examples)
    fields = sample.codebook(np.arange(len(sample.columns)), centred=False, count=words, seed=seed)
    return BagOfWords(**fields, nearest=min(nearest, len(fields["words"])))


@internal
def word_statistics(
    examples: Corpus[Frames | Description],
    *,
    words: Annotated[int, Range(1, MOST_WORDS)] = 24,
    key: Sequence[str] = ("*",),
    seed: Annotated[int, Range(0)] = 0,
) -> WordStatistics:
    """Learn a few broad kinds of sound, so that a recording's vowels are compared with others' vowels.

    For each kind, or word, a recording gets every column's mean and its mean departure from the corpus's
    average, both relative to what is usual for that word.

    Args:
        words: How many kinds of sound to find, by k-means.
        key: The columns that tell the kinds apart, once each recording's own mean is removed.
        seed: Another number gives another codebook.
    """
    sample = Sample.of(examples)
    fields = sample.codebook(
        matching_places(sample.columns, tuple(key)), centred=True, count=words, seed=seed
    )
    keys = key_rows(sample.data, sample.own_means, fields["spread"], fields["key"])
    rows = (sample.data - fields["mean"]) / fields["spread"]
    sums, counts = _word_sums(rows, nearness(keys, fields["words"]))
    return WordStatistics(**fields, usual=sums / np.maximum(counts, 1e-6))
