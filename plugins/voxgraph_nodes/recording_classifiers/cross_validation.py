"""Training and testing a recipe, round by round."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Corpus, flag
from voxgraph_nodes.recording_classifiers.copies import as_one_speaker, landmarks, near_copies
from voxgraph_nodes.recording_classifiers.decisions import decision_names
from voxgraph_nodes.recording_classifiers.fingerprints import Fingerprint, fingerprint
from voxgraph_nodes.recording_classifiers.folds import speaker_folds
from voxgraph_nodes.recording_classifiers.labels import speakers_of
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes, predicted_from
from voxgraph_nodes.recording_classifiers.prediction import doubted_scores
from voxgraph_nodes.recording_classifiers.rounds import (
    Round,
    first_clash,
    plan_rounds,
    refuse_copies,
    refuse_trained_on,
)
from voxgraph_nodes.recording_classifiers.targets import targets_of


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A corpus, and a division into rounds in which nothing that is tested has been learnt from.

    Args:
        split: The column that gave the rounds, if they are not folds.
        truth: Each recording's place among `labels`, or its number.
        decisions: Recordings that share a name here are decided together.
    """

    corpus: Corpus[Any]
    fingerprints: list[Fingerprint]
    rounds: list[Round]
    split: str | None
    labels: tuple[str, ...]
    truth: Array
    decisions: Array

    @classmethod
    def plan(
        cls, examples: Corpus[Audio], split: str | None, folds: int, seed: int, per: Sequence[str] = ()
    ) -> "CrossValidation":
        """With no `split`, a column of that name is used. Empty text asks for folds all the same."""
        if split is None and any(examples.column("split")):
            split = "split"
        split = split.casefold() if split else None
        plan_rounds(examples, split, folds, seed)  # what the manifest shows is refused before sound is read
        decisions = _decisions(examples, per)
        readable = examples.map(_examined).load()
        kept, (fingerprints, marks) = np.isin(examples.ids, readable.ids), zip(*readable)
        corpus = examples.take(np.flatnonzero(kept))
        refuse_copies(corpus, ["" if found.fault else found.digest for found in fingerprints])
        corpus, rounds = _rounds_without_copies(corpus, marks, split, folds, seed)
        return cls(corpus, list(fingerprints), rounds, split, *targets_of(corpus), decisions[kept])

    def for_model(self, model: Classifier) -> "CrossValidation":
        """The same with a saved model's labels, of which the sheet may have fewer, in another case."""
        known = [label.casefold() for label in model.labels]
        if (len(known) == 1) != (len(self.labels) == 1):
            kind = f"the number '{known[0]}'. Give score=" if len(known) == 1 else "classes. Give label="
            raise ValueError(f"the model predicts {kind}COLUMN")
        if len(known) == 1:
            return replace(self, labels=model.labels)
        if strange := [label for label in self.labels if label.casefold() not in known]:
            raise ValueError(f"the model has no class '{strange[0]}', only: {', '.join(model.labels)}")
        places = np.array([known.index(label.casefold()) for label in self.labels])
        return replace(self, labels=model.labels, truth=places[self.truth])

    def within(self, planned: Round, folds: int) -> "CrossValidation":
        """Folds of one round's training speakers."""
        rows = np.flatnonzero(planned.trained)
        tested = (
            np.isin(np.arange(len(self.corpus)), rows[mask])
            for mask in speaker_folds(self.corpus.take(rows), folds)
        )
        return replace(self, rounds=[Round(planned.name, planned.trained & ~mask, mask) for mask in tested])

    def run(self, recipe: Learner) -> tuple[Array, Array, list[Classifier]]:
        """Each item's scores, NaN if it was not tested, and its unlikeness; and each round's model."""
        scores, models, ids = np.full((len(self.corpus), len(self.labels)), np.nan), [], self.corpus.ids
        unlikeness = np.zeros(len(scores))
        for number, planned in enumerate(self.rounds, 1):
            logging.getLogger("voxgraph").info(f"round {number} of {len(self.rounds)}")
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
            rates = [self.fingerprints[row].rate for row in rows]
            scores[rows], unlikeness[rows] = doubted_scores(
                models[-1], self.corpus.take(rows), self.labels, rates
            )
        return scores, unlikeness, models

    def outcomes(self, scores: Array) -> Outcomes:
        """For each recording, the mean scores of all that are decided with it. Without any, it keeps NaN."""
        places, scored = np.unique(self.decisions, return_inverse=True)[1], np.isfinite(scores).all(axis=1)
        sums = np.array([np.bincount(places, np.where(scored, column, 0)) for column in scores.T]).T
        pooled = sums[places] / np.where(scored, np.bincount(places, scored)[places], np.nan)[:, None]
        return Outcomes(self.labels, self.truth, speakers_of(self.corpus), pooled, predicted_from(pooled))

    def decided(self, scores: Array, final: bool | None = True) -> Array:
        """The first row of each decision in the final rounds, in the others, or with `None` in all."""
        masks = [planned.tested for planned in self.rounds if final in (None, planned.final)]
        rows = np.flatnonzero(np.any(masks, axis=0) & np.isfinite(scores).all(axis=1))
        rows = rows[np.sort(np.unique(self.decisions[rows], return_index=True)[1])]
        if final and len(set(self.truth[rows].tolist())) < 2:
            raise ValueError("the tested recordings are all of one class or score. Test some that differ")
        return rows

    def result(self, recipe: Learner) -> Outcomes:
        """The decisions of the final rounds."""
        scores = self.run(recipe)[0]
        return self.outcomes(scores).take(self.decided(scores))


def _examined(audio: Audio) -> tuple[Fingerprint, Array]:
    return fingerprint(audio), landmarks(audio)


def _decisions(corpus: Corpus[Audio], per: Sequence[str]) -> Array:
    names, labels = decision_names(corpus, per) if per else corpus.ids, corpus.column("label")
    if clash := first_clash(names, labels):
        raise ValueError(
            f"'{names[clash[0]]}' is labelled both {labels[clash[0]]} and {labels[clash[1]]}, "
            "so one decision cannot be right. Name a column that tells the visits apart, as in per=visit"
        )
    return np.array(names)


def _rounds_without_copies(
    corpus: Corpus[Audio], marks: Sequence[Array], split: str | None, folds: int, seed: int
) -> tuple[Corpus[Audio], list[Round]]:
    """Speakers who share a take are one person, and are never parted."""
    pairs = list(near_copies(corpus, marks, speakers_of(corpus)))
    if not pairs:
        return corpus, plan_rounds(corpus, split, folds, seed)
    named = [" and ".join(f"'{corpus.items[row].id}'" for row in pair) for pair in pairs]
    more = f", and {len(pairs) - 3} more pairs" if len(pairs) > 3 else ""
    reason = (
        f"copies of one take under two speakers: {', '.join(named[:3])}{more}. Each pair counts as one person"
    )
    flag(f"{reason}. Remove the copies, or correct their speakers")
    corpus = as_one_speaker(corpus, pairs)
    try:
        return corpus, plan_rounds(corpus, split, folds, seed)
    except ValueError as error:
        raise ValueError(f"{reason}. Then {error}") from None
