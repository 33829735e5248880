"""Typical frames, found by k-means. A frame's words are the ones nearest to it."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from voxgraph import Array, Corpus, Frames, Measures, Range
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features
from voxgraph_nodes.recording_classifiers.models import Transform
from voxgraph_nodes.recording_classifiers.moments import present_moments
from voxgraph_nodes.summarize.description import Description, describe, unpacked
from voxgraph_nodes.validation import check_array, check_indices

MOST_RECORDINGS, MOST_FRAMES = 600, 30_000  # the most that a codebook learns from
K_MEANS_ROUNDS = 10
BLOCK_FRAMES = 2048


@dataclass(frozen=True, eq=False, kw_only=True)
class Codebook(Transform):
    """Words in the space of the standardised `key` columns.

    Args:
        key: The places, among `columns`, of those that decide which word a frame is nearest to.
        words: Words by key columns.
        centred: Whether each recording's own mean is taken from the key columns.
    """

    columns: tuple[str, ...]
    mean: Array
    spread: Array
    key: Array
    centred: bool
    words: Array

    def __post_init__(self) -> None:
        count = len(self.columns)
        check_array("mean", self.mean, (count,))
        check_array("spread", self.spread, (count,), Range(above=0))
        (width,) = check_indices("key", self.key, (None,), count)
        check_array("words", self.words, (None, width))

    @abstractmethod
    def feature_names(self) -> Iterator[str]:
        """The name of each value that `pool` gives."""

    @abstractmethod
    def pool(self, blocks: Iterator[tuple[Array, Array]]) -> Array:
        """One row of features, from blocks of standardised frames and their nearness to each word."""

    def apply(self, corpus: Corpus[Any]) -> Corpus[Measures]:
        """Each recording's own measures, if it has any, and then its pooled frames."""
        pooled = corpus.map(self.pooled).load()
        return pooled.holding(Measures(_all_names(self, packed), values) for packed, values in pooled)

    def pooled(self, value: Frames | Description) -> tuple[bytes, Array]:
        """The packed names of a recording's own measures, and all its values."""
        described = _described(value)
        frames = described.frames
        check_same_features(self.columns, frames.columns)
        centre = present_moments(frames.data)[0] if self.centred else self.mean
        keys = key_rows(frames.data, centre, self.spread, self.key)
        runs = (slice(start, start + BLOCK_FRAMES) for start in range(0, len(frames), BLOCK_FRAMES))
        blocks = (
            ((frames.data[run] - self.mean) / self.spread, nearness(keys[run], self.words)) for run in runs
        )
        usable = np.isfinite(frames.data).any()
        values = self.pool(blocks) if usable else [np.nan for _ in self.feature_names()]
        return _one_copy(described.packed_names), np.concatenate([described.values, values], dtype=np.float32)


_one_copy = lru_cache(8)(bytes)  # of equal bytes, so that a worker sends them once for many recordings


@lru_cache(8)
def _all_names(codebook: Codebook, packed: bytes) -> tuple[str, ...]:
    """Thousands of names are checked at once if every recording has the very same tuple."""
    return (*unpacked(packed), *codebook.feature_names())


def _described(value: Frames | Description) -> Description:
    return value if isinstance(value, Description) else describe(value)


def key_rows(data: Array, centre: Array, spread: Array, key: Array) -> Array:
    """The key columns, standardised. A missing value counts as average in choosing a word."""
    return np.asarray(np.nan_to_num((data[:, key] - centre[..., key]) / spread[key]))


def nearness(rows: Array, words: Array) -> Array:
    """Rows by words: minus half the squared distance, less a constant for each row."""
    return np.asarray(rows @ words.T - np.vecdot(words, words) / 2)


@dataclass(frozen=True, eq=False)
class Sample:
    """Frames from all over a corpus, with the mean of the recording that each came from."""

    columns: tuple[str, ...]
    data: Array
    own_means: Array

    @classmethod
    def of(cls, examples: Corpus[Frames | Description]) -> "Sample":
        chosen = examples.take(
            np.linspace(0, len(examples) - 1, min(len(examples), MOST_RECORDINGS), dtype=int)
        )
        parts = list(chosen.map(partial(_draw, count=MOST_FRAMES // max(len(chosen), 1))))
        if not any(len(part.data) for part in parts):
            raise ValueError("there are no frames to learn words from. Are the recordings silent?")
        for part in parts:
            check_same_features(parts[0].columns, part.columns)
        data, own_means = (np.vstack(arrays) for arrays in zip(*((p.data, p.own_means) for p in parts)))
        return cls(parts[0].columns, data, own_means)

    def codebook(self, key: Array, centred: bool, count: int, seed: int) -> dict[str, Any]:
        """The fields of a `Codebook`."""
        mean, spread = present_moments(self.data)
        mean, spread = np.nan_to_num(mean), np.where(spread > 0, spread, 1)
        rows = key_rows(self.data, self.own_means if centred else mean, spread, key)
        words = _k_means(rows, min(count, len(rows)), seed)
        return {
            "columns": self.columns,
            "mean": mean,
            "spread": spread,
            "key": key,
            "centred": centred,
            "words": words,
        }


def _draw(value: Frames | Description, count: int) -> Sample:
    frames = _described(value).frames
    data = frames.data[np.isfinite(frames.data).any(axis=1)].astype(np.float32)
    drawn = data[np.linspace(0, len(data) - 1, min(len(data), count), dtype=int)]
    return Sample(frames.columns, drawn, np.tile(present_moments(data)[0], (len(drawn), 1)))


def _k_means(rows: Array, count: int, seed: int) -> Array:
    """Lloyd's rounds from frames drawn at random. A word that wins no frame stays where it is."""
    words = rows[np.random.default_rng(seed).choice(len(rows), count, replace=False)]
    for _ in range(K_MEANS_ROUNDS):
        blocks = np.array_split(rows, len(rows) // BLOCK_FRAMES + 1)
        nearest = np.concatenate([nearness(block, words).argmax(axis=1) for block in blocks])
        sizes = np.bincount(nearest, minlength=count)[:, None]
        sums = np.array([np.bincount(nearest, column, count) for column in rows.T]).T
        words = np.where(sizes > 0, sums / np.maximum(sizes, 1), words).astype(np.float32)
    return words
