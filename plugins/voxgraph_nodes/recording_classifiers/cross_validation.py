"""Training and testing a recipe, round by round."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Corpus
from voxgraph_nodes.recording_classifiers.fingerprints import Fingerprint, fingerprint
from voxgraph_nodes.recording_classifiers.folds import unseen_scores
from voxgraph_nodes.recording_classifiers.labels import classes_of, speakers_of
from voxgraph_nodes.recording_classifiers.metrics import confusion_counts, uar, uar_interval
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner
from voxgraph_nodes.recording_classifiers.rounds import Round, plan_rounds, refuse_copies, refuse_trained_on


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A corpus, and a division into rounds in which nothing that is tested has been learnt from.

    Args:
        split: The column that gave the rounds, if they are not folds.
    """

    corpus: Corpus[Any]
    fingerprints: list[Fingerprint]
    rounds: list[Round]
    split: str | None

    @classmethod
    def plan(cls, examples: Corpus[Audio], split: str | None, folds: int, seed: int) -> "CrossValidation":
        if not split and any(examples.column("split")):
            split = "split"
        split = split.casefold() if split else None
        plan_rounds(examples, split, folds, seed)  # what the manifest shows is refused before sound is read
        readable = examples.map(fingerprint).load()
        ids, fingerprints = set(readable.ids), list(readable)
        corpus = examples.take(row for row, id in enumerate(examples.ids) if id in ids)
        refuse_copies(corpus, ["" if found.fault else found.digest for found in fingerprints])
        return cls(corpus, fingerprints, plan_rounds(corpus, split, folds, seed), split)

    def run(self, recipe: Learner) -> tuple[Array, list[Classifier]]:
        """Each item's scores, NaN if it was not tested, and each round's model."""
        labels, _ = classes_of(self.corpus)
        scores, models, ids = np.full((len(self.corpus), len(labels)), np.nan), [], self.corpus.ids
        for number, planned in enumerate(self.rounds, 1):
            logging.getLogger("voxgraph").info(f"training model {number} of {len(self.rounds)}")
            rows = np.flatnonzero(planned.tested)
            tested = {
                self.fingerprints[row].digest: ids[row] for row in rows if not self.fingerprints[row].fault
            }
            refuse_trained_on(recipe, tested)
            models.append(recipe(self.corpus.take(np.flatnonzero(planned.trained))))
            if not isinstance(models[-1], Classifier):
                raise ValueError(
                    f"a recipe gives one model of whole recordings, not {type(models[-1]).__name__}"
                )
            refuse_trained_on(models[-1], tested)
            scores[rows] = unseen_scores(models[-1], self.corpus.take(rows), labels)
        return scores, models

    def counted(self, scores: Array, final: bool = True) -> Array:
        """Which items were scored in the final rounds, or in the others."""
        masks = [planned.tested for planned in self.rounds if planned.final == final]
        return np.asarray(np.any(masks, axis=0) & np.isfinite(scores).all(axis=1))

    def confusion(self, predicted: Array, rows: Array) -> Array:
        labels, classes = classes_of(self.corpus)
        return confusion_counts(classes[rows], predicted[rows], len(labels))

    def uar_with_interval(self, scores: Array) -> tuple[float, float, float]:
        """The UAR of the final rounds, and the two ends of its 95% interval."""
        rows, predicted, (_, classes) = self.counted(scores), scores.argmax(axis=1), classes_of(self.corpus)
        if len(set(classes[rows].tolist())) < 2:
            raise ValueError("the tested recordings are all of one class. Test some of every class")
        interval = uar_interval(classes[rows], predicted[rows], speakers_of(self.corpus)[rows])
        return uar(self.confusion(predicted, rows)), *interval
