"""A corpus of feature vectors as one array."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from voxgraph import Array, Corpus, Measures
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """The measures of a corpus, with a row for each recording.

    Args:
        rows: The ids and manifest columns of the rows, without any item that failed and was skipped.
        names: The features, one for each column of `data`.
        data: In float32, with NaN for a missing measure.

    >>> matrix = FeatureMatrix.of(Corpus.of({"ann": Measures(("f0_hz", "jitter"), np.array([210, 0.5]))}))
    >>> matrix.rows.ids, matrix.names, matrix.data.tolist()
    (['ann'], ('f0_hz', 'jitter'), [[210.0, 0.5]])
    """

    rows: Corpus[Any]
    names: tuple[str, ...]
    data: Array

    @classmethod
    def of(cls, corpus: Corpus[Measures]) -> "FeatureMatrix":
        """Gather a corpus in one pass. The names are kept once, since they take more memory than a row."""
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
            items.append(item.holding(None))
        if not items or not names:
            raise ValueError("there are no recordings, or no measures, left to work on")
        return cls(replace(corpus, items=tuple(items)), names, data[: len(items)])

    def corpus(self) -> Corpus[Measures]:
        """The rows as a corpus again."""
        return self.rows.holding(Measures(self.names, row) for row in self.data)
