"""A corpus of feature vectors as one array."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from voxgraph import Array, Corpus, Measures
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """A row of `data` for each item of `rows`, which holds their ids and columns. `data` is a fresh copy."""

    rows: Corpus[Any]
    names: tuple[str, ...]
    data: Array

    @classmethod
    def of(cls, corpus: Corpus[Measures]) -> "FeatureMatrix":
        """In one pass, keeping one copy of the names: they take more memory than a row's numbers."""
        items: list[Any] = []
        for item in corpus.entries():
            if not isinstance(item.value, Measures):
                raise ValueError(
                    f"this needs one row of measures for each recording, not {type(item.value).__name__}. "
                    "Pool frames with `functionals` or `audio_words` first"
                )
            if not items:
                names, data = item.value.names, np.empty((len(corpus), len(item.value.names)), np.float32)
            if item.value.names is not names:
                check_same_features(names, item.value.names)
            data[len(items)] = item.value.values
            items.append(replace(item, value=None))
        if not items or not names:
            raise ValueError("there are no recordings, or no measures, left to work on")
        return cls(Corpus(tuple(items), corpus.runner), names, data[: len(items)])

    def corpus(self) -> Corpus[Measures]:
        return self.rows.holding(Measures(self.names, row) for row in self.data)
