"""Putting features on one scale, and dealing with the missing ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from voxgraph import Array, Corpus, Measures, Range, flag
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.feature_names import check_same_features, group_of
from voxgraph_nodes.recording_classifiers.hyperplanes import Hyperplanes
from voxgraph_nodes.recording_classifiers.models import Classifier, Transform, models_within
from voxgraph_nodes.recording_classifiers.moments import present_moments, row_blocks
from voxgraph_nodes.validation import check_array, check_indices, check_number

FAR_DEVIATIONS = 4  # a measure that lies more standard deviations from its mean is far out
FAR_SHARE = 0.03  # of the measures of an ordinary recording, so many may be
SMALLEST_GROUP = 43  # a smaller group counts as this large, or its few features would outweigh all others


@dataclass(frozen=True, eq=False, kw_only=True)
class Standardiser(Transform):
    """Centres, limits and weights each feature.

    Args:
        spread: Infinite for a feature that never varied, which therefore becomes 0.
        watched: The features whose absence becomes a feature, `missing.NAME`.
        gains: The weights of the features, and then of their absences.
        tolerance: The share of a recording's features that may be far out before it is doubted.
    """

    names: tuple[str, ...]
    mean: Array
    spread: Array
    limit: float
    watched: Array
    gains: Array
    tolerance: float

    def __post_init__(self) -> None:
        count = len(self.names)
        check_array("mean", self.mean, (count,))
        finite = self.spread.copy()
        finite[finite == np.inf] = 1
        check_array("spread", finite, (count,), Range(above=0))
        check_indices("watched", self.watched, (self.watched.size,), count)
        check_array("gains", self.gains, (count + len(self.watched),), Range(0))
        check_number("limit", self.limit, Range(above=0))
        check_number("tolerance", self.tolerance, Range(0))

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return self.names + tuple(f"missing.{self.names[place]}" for place in self.watched)

    def apply(self, corpus: Corpus[Any]) -> Corpus[Measures]:
        matrix, rows = FeatureMatrix.of(corpus), []
        check_same_features(self.names, matrix.names)
        for block in row_blocks(matrix.data):
            present = np.isfinite(block)
            scaled = (np.where(present, block, self.mean) - self.mean) / self.spread
            limited, absent = scaled.clip(-self.limit, self.limit), ~present[:, self.watched]
            rows.extend(np.hstack([limited, absent]) * self.gains)
        if len(rows) == 1:  # one recording at a time is prediction, where there is an item to mark
            self._flag_if_unfamiliar(scaled[0], present[0])
        return matrix.rows.holding(Measures(self.outputs, row) for row in rows)

    def check_constants_unused(self, classifier: Classifier) -> None:
        """A classifier learns nothing from a feature that never varied, so if it did, `spread` is damaged."""
        constant = np.flatnonzero(np.isinf(self.spread))
        for part in models_within(classifier) if len(constant) else ():
            if isinstance(part, Hyperplanes) and part.names == self.outputs and part.patterns[constant].any():
                raise ValueError("the model's 'spread' holds inf for a feature that its classifier uses")

    def _flag_if_unfamiliar(self, scaled: Array, present: Array) -> None:
        if not np.any(present & np.isfinite(self.spread)):
            flag("it has none of the measures that varied in training, so the model's answer means nothing")
        elif (share := np.mean(np.abs(scaled) > FAR_DEVIATIONS)) > self.tolerance:
            flag(
                f"unlike the training recordings: {share:.0%} of its measures are far outside their range. "
                "Check the microphone, the sample rate and the noise"
            )


def standardise(
    examples: Corpus[Measures],
    *,
    limit: Annotated[float, Range(above=0)] = 4,
    shares: Mapping[str, float] | None = None,
) -> Standardiser:
    """Learn to give each feature a mean of 0 and a standard deviation of 1.

    A missing measure takes the training mean, and the fact that it was missing becomes a feature of its own.

    Args:
        limit: Values beyond so many standard deviations are brought back to it, so no outlier decides alone.
        shares: If given, each group of features, such as `mfcc`, has the same say whatever its size, or as
            many shares as it is given here. `{}` makes them all equal.

    >>> examples = Corpus.of([Measures(("f0_hz",), np.array([hz])) for hz in (100, 200)])
    >>> [row["f0_hz"] for row in standardise(examples).apply(examples)]
    [-1.0, 1.0]
    """
    matrix = FeatureMatrix.of(examples)
    mean, spread = present_moments(matrix.data)
    varied = spread > 1e-6 * np.abs(mean)  # any less is the rounding error of a constant
    watched = _one_per_pattern_of_gaps(np.isfinite(matrix.data))
    gains = np.ones(len(mean) + len(watched), np.float32)
    if shares is not None:
        gains[: len(mean)] = _group_gains(matrix.names, varied, shares)
    return Standardiser(
        names=matrix.names,
        mean=np.nan_to_num(mean),
        spread=np.where(varied, spread, np.inf),
        limit=min(limit, 1e30),  # it must fit in float32
        watched=watched,
        gains=gains,
        # By chance alone, more lie far out when there are few recordings or few features.
        tolerance=FAR_SHARE + 1 / len(matrix.data) + 3 / len(mean),
    )


def _group_gains(names: tuple[str, ...], varied: Array, shares: Mapping[str, float]) -> Array:
    """A gain for each feature that makes each group's variance proportional to its share."""
    groups, members = np.unique([group_of(name) for name in names], return_inverse=True)
    for group, share in shares.items():
        if group not in groups or not 0 <= share <= 1e6:
            raise ValueError(
                f"cannot give '{group}' {share:g} shares. They are from 0 to a million, "
                f"and the groups are: {', '.join(groups[:40])}"
            )
    sizes = np.maximum(np.bincount(members, varied), SMALLEST_GROUP)
    return np.asarray(np.sqrt([shares.get(group, 1) for group in groups] * (sizes.mean() / sizes))[members])


def _one_per_pattern_of_gaps(present: Array) -> Array:
    """One feature from each set that go missing together, in some rows but not all."""
    partly = np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))
    patterns = np.packbits(present[:, partly], axis=0).T
    firsts = {pattern.tobytes(): place for place, pattern in zip(partly[::-1], patterns[::-1])}
    return np.array(sorted(firsts.values()), np.int64)
