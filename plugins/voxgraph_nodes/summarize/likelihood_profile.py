"""Which speech sounds set the classes apart."""

from typing import Annotated

import numpy as np

from voxgraph import Corpus, Frames, Measures, Range, Table, internal
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.moments import present_moments
from voxgraph_nodes.recording_classifiers.targets import strata_of


@internal
def likelihood_profile(likelihoods: Corpus[Frames], *, top: Annotated[int, Range(0)] = 10) -> Table:
    """Each class's mean log-likelihood under each state, with the largest differences marked.

    Every recording counts once, whatever its length. `difference` is the highest class's mean less the
    lowest's. It describes these recordings, and is no test of significance. Numbers are grouped in thirds.

    Args:
        top: How many states to mark.
    """
    matrix = FeatureMatrix.of(likelihoods.map(_means))
    labels, classes = strata_of(matrix.rows)
    means = np.array([present_moments(matrix.data[classes == n])[0] for n in range(len(labels))])
    difference = np.ptp(means, axis=0)
    rank = np.argsort(np.argsort(-difference, kind="stable")) + 1
    return Table(
        {
            "state": np.array(matrix.names),
            **{f"mean_{label}": row for label, row in zip(labels, means)},
            "difference": difference,
            "higher_in": np.array(labels)[means.argmax(axis=0)],
            "rank": rank,
            "top": rank <= top,
        }
    )


def _means(frames: Frames) -> Measures:
    return Measures(frames.columns, present_moments(frames.data)[0])
