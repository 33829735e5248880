"""How well one class is told from the rest: sensitivity, specificity, the ROC curve and calibration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from voxgraph import Array, Table
from voxgraph_nodes.recording_classifiers.decisions import are_probabilities, evidence_for, place_of
from voxgraph_nodes.recording_classifiers.linear import fit_linear
from voxgraph_nodes.recording_classifiers.metrics import Estimate, mean_of, speaker_estimate, speaker_weights
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes

HEALTHY = re.compile(
    r"\b(healthy|controls?|ctrl|hc|normal|typical|well|unaffected|absent|neg|negative|false|gesund)\b"
    r"|(^|\s)(0|0\.0|n|-)$"
)
NEGATED = re.compile(r"(no|not|non|none|without)\b")
BINS = 5


def positive_class(name: str | None, labels: Sequence[str], truth: Array, needed: bool = False) -> int | None:
    """The class that was named. Otherwise, of two, the one that is not called healthy, or else the rarer.

    Args:
        needed: There is a threshold. It must not go to the rarer class, which differs from sheet to sheet.
    """
    if not name and len(labels) == 2:
        first, second = map(_means_healthy, labels)
        if first != second:
            return int(first)
        if not needed:
            return int(np.sum(truth == 1) <= np.sum(truth == 0))
    return place_of(name, labels) if name or needed else None


def _means_healthy(label: str) -> bool:
    """`Healthy control` and `no cold` do, and `not healthy` does not."""
    label = label.casefold().replace("_", " ")
    return bool(HEALTHY.search(label)) != bool(NEGATED.match(label))


@dataclass(frozen=True, eq=False)
class Detection:
    """Outcomes, seen as the class `positive` against all the others."""

    outcomes: Outcomes
    positive: int

    def __post_init__(self) -> None:
        if self.ill.all() or not self.ill.any():
            label = self.outcomes.labels[self.positive]
            raise ValueError(f"to detect '{label}', test some speakers of that class and some of another")

    @cached_property
    def ill(self) -> Array:
        return np.asarray(self.outcomes.truth == self.positive)

    @cached_property
    def evidence(self) -> Array:
        return evidence_for(self.outcomes.scores, self.positive)

    @cached_property
    def weights(self) -> Array:
        """Each speaker counts once on each side."""
        return speaker_weights(self.outcomes.speakers, self.ill)

    def estimates(self) -> dict[str, Estimate]:
        speakers, right = self.outcomes.speakers, (self.outcomes.predicted == self.positive) == self.ill
        found = {
            name: speaker_estimate(partial(mean_of, right[rows]), self.weights[rows], speakers[rows], (0, 1))
            for name, rows in (("sensitivity", self.ill), ("specificity", ~self.ill))
        }
        odds = 1, min(len(set(speakers[rows].tolist())) for rows in (self.ill, ~self.ill))
        places = np.unique(self.evidence, return_inverse=True)[1]
        aucs = partial(np.apply_along_axis, partial(auc, places, self.ill), -1)
        found["auc"] = speaker_estimate(aucs, self.weights, speakers, (0, 1), odds)
        if are_probabilities(self.outcomes.scores).all():
            errors, weights = np.square(self.evidence - self.ill), self._even_weights()
            found["brier"] = speaker_estimate(partial(mean_of, errors), weights, speakers, (0, 1))
            found |= calibration_line(self.evidence, self.ill, weights, speakers)
        return found

    def roc(self) -> Table:
        """A row for each threshold that gives other decisions, from none positive to all."""
        lowered, places = np.unique(-self.evidence, return_inverse=True)
        hits, alarms = (
            np.r_[0, np.bincount(places, self.weights * side).cumsum()] for side in (self.ill, ~self.ill)
        )
        return Table(
            {
                "threshold": np.r_[np.inf, -lowered],
                "sensitivity": hits / hits[-1],
                "specificity": 1 - alarms / alarms[-1],
            }
        )

    def threshold(self, sensitivity: float | None, specificity: float | None) -> float:
        """The highest that reaches a sensitivity, or the lowest that reaches a specificity.

        It lies midway between two scores.
        """
        roc = self.roc()
        if sensitivity:
            row = int(np.argmax(roc["sensitivity"] >= sensitivity - 1e-9))
        else:
            row = int(np.sum(roc["specificity"] >= (specificity or 0) - 1e-9)) - 1
        scores = roc["threshold"][1:]
        return float(np.r_[np.nextafter(scores[0], np.inf), (scores[:-1] + scores[1:]) / 2, scores[-1]][row])

    def calibration(self) -> Table | None:
        """For each range of probabilities, the share that was positive, were all classes equally common."""
        if not are_probabilities(self.outcomes.scores).all():
            return None
        bins, weights, rows = np.minimum(self.evidence * BINS, BINS - 1).astype(int), self._even_weights(), []
        for number in np.unique(bins):
            inside = bins == number
            own, speakers = weights[inside], self.outcomes.speakers[inside]
            observed = speaker_estimate(partial(mean_of, self.ill[inside]), own, speakers, (0, 1))
            rows.append((mean_of(self.evidence[inside], own), *observed, len(set(speakers.tolist()))))
        return Table.of(("score", "observed", "low", "high", "speakers"), rows)

    def _even_weights(self) -> Array:
        """The models' probabilities are for a world in which every class is equally common."""
        weights = self.outcomes.weights
        return np.asarray(weights / self.outcomes.class_sizes(weights)[self.outcomes.truth])


def auc(places: Array, ill: Array, weights: Array) -> float:
    """The chance that a positive outranks a negative, or half of it in a tie. `places` are whole ranks."""
    positives, negatives = np.bincount(places, weights * ill), np.bincount(places, weights * ~ill)
    wins = positives @ (negatives.cumsum() - negatives / 2)
    losses = negatives @ (positives.cumsum() - positives / 2)
    return float(wins / (wins + losses))


def calibration_line(chances: Array, ill: Array, weights: Array, speakers: Array) -> dict[str, Estimate]:
    """Logistic regression of the truth on the log-odds, with jackknife intervals over speakers.

    There is none if the scores part the classes completely, since the slope is then infinite.
    """
    odds = np.log(chances.clip(1e-6) / (1 - chances).clip(1e-6))
    if odds[ill].min() >= odds[~ill].max() or odds[ill].max() <= odds[~ill].min():
        return {}
    slopes, intercepts = fit_linear(odds[:, None], ill.astype(int), weights, cost=1e6, loss="logistic")
    line, design = np.array([slopes[0, 1], intercepts[1]]), np.column_stack([odds, np.ones(len(odds))])
    fitted = np.exp(-np.logaddexp(0, -design @ line))
    # One Newton step says how far the line would move without each speaker.
    speakers = np.unique(speakers, return_inverse=True)[1]
    gradients, hessians = np.zeros((speakers.max() + 1, 2)), np.zeros((speakers.max() + 1, 2, 2))
    np.add.at(gradients, speakers, (weights * (ill - fitted))[:, None] * design)
    np.add.at(hessians, speakers, np.einsum("i,ij,ik->ijk", weights * fitted * (1 - fitted), design, design))
    moves = np.linalg.pinv(hessians.sum(axis=0) - hessians) @ gradients[..., None]
    student = 1.96 + 2.8 / (len(moves) - 2) if len(moves) > 4 else np.nan  # Student's t, nearly
    reach = student * np.linalg.norm(moves[..., 0], axis=0)
    names = ("calibration_slope", "calibration_intercept")
    return {
        name: Estimate(value, value - each, value + each) for name, value, each in zip(names, line, reach)
    }
