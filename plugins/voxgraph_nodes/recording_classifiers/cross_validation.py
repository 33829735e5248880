"""Training and testing a recipe, round by round."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Corpus, flag
from voxgraph_nodes.recording_classifiers.copies import as_one_speaker, landmarks, near_copies
from voxgraph_nodes.recording_classifiers.decisions import decision_names
from voxgraph_nodes.recording_classifiers.fingerprints import Fingerprint, fingerprint, remembering
from voxgraph_nodes.recording_classifiers.folds import speaker_folds
from voxgraph_nodes.recording_classifiers.labels import class_with_one_speaker, speakers_of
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
        """The same with a saved model's labels. The sheet may have fewer, or write them in capitals."""
        tested = np.flatnonzero(np.any([planned.tested for planned in self.rounds], axis=0))
        refuse_trained_on(model, self.digests(tested), saved=True)
        known = [label.casefold() for label in model.labels]
        if (len(known) == 1) != (len(self.labels) == 1):
            kind = f"the number '{known[0]}'. Give score=" if len(known) == 1 else "classes. Give label="
            raise ValueError(f"the model predicts {kind}COLUMN")
        if len(known) == 1:
            if known[0] != self.labels[0].casefold():
                flag(f"the model predicts '{known[0]}', and is being tested against '{self.labels[0]}'")
            return replace(self, labels=model.labels)
        if strange := [label for label in self.labels if label.casefold() not in known]:
            raise ValueError(
                f"the model has no class '{strange[0]}', only: {', '.join(model.labels)}. "
                "Write the sheet's labels as the model has them, or leave that class out"
            )
        places = np.array([known.index(label.casefold()) for label in self.labels])
        return replace(self, labels=model.labels, truth=places[self.truth])

    def digests(self, rows: Iterable[int]) -> dict[str, str]:
        """The ids of some recordings, by their sound. Silent and short ones are alike by chance."""
        sounds = ((self.fingerprints[row], self.corpus.items[row].id) for row in rows)
        return {sound.digest: id for sound, id in sounds if not sound.fault}

    def within(self, planned: Round, folds: int) -> "CrossValidation":
        """Folds of one round's training speakers, on which to choose a threshold."""
        rows, rounds = np.flatnonzero(planned.trained), []
        if reason := class_with_one_speaker(self.corpus.take(rows)):
            raise ValueError(
                f"there are too few speakers to choose a threshold: in a training part, {reason}. "
                "Add speakers, or give threshold="
            )
        for fold in speaker_folds(self.corpus.take(rows), folds):
            tested = np.isin(np.arange(len(self.corpus)), rows[fold])
            rounds.append(Round(planned.name, planned.trained & ~tested, tested))
        return replace(self, rounds=rounds)

    def run(self, recipe: Learner) -> tuple[Array, Array, list[Classifier]]:
        """Each item's scores, NaN if it was not tested, and its unlikeness; and each round's model."""
        scores, models = np.full((len(self.corpus), len(self.labels)), np.nan), []
        unlikeness = np.zeros(len(scores))
        for number, planned in enumerate(self.rounds, 1):
            logging.getLogger("voxgraph").info(f"round {number} of {len(self.rounds)}")
            rows = np.flatnonzero(planned.tested)
            refuse_trained_on(recipe, self.digests(rows))
            with remembering(self.corpus, self.fingerprints):
                model = recipe(self.corpus.take(np.flatnonzero(planned.trained)))
            if not isinstance(model, Classifier):
                raise ValueError(f"a recipe gives one model of whole recordings, not {type(model).__name__}")
            refuse_trained_on(model, self.digests(rows))
            rates = [self.fingerprints[row].rate for row in rows]
            scores[rows], unlikeness[rows] = doubted_scores(model, self.corpus.take(rows), self.labels, rates)
            models.append(model)
        return scores, unlikeness, models

    @cached_property
    def final(self) -> Array:
        """Which recordings count towards the result. Those of a development set may not."""
        return np.asarray(np.any([planned.tested for planned in self.rounds if planned.final], axis=0))

    def decide(self, scores: Array) -> tuple[Array, Outcomes]:
        """The first row of each decision, and its outcome, from the mean of its recordings' scores."""
        scored = np.flatnonzero(np.isfinite(scores).all(axis=1))
        _, firsts, places = np.unique(self.decisions[scored], return_index=True, return_inverse=True)
        means = np.column_stack(
            [np.bincount(places, each) / np.bincount(places) for each in scores[scored].T]
        )
        rows, means = scored[np.sort(firsts)], means[np.argsort(firsts)]
        if len(set(self.truth[rows[self.final[rows]]].tolist())) < 2:
            raise ValueError("the tested recordings are all of one class or score. Test some that differ")
        speakers = speakers_of(self.corpus)[rows]
        return rows, Outcomes(self.labels, self.truth[rows], speakers, means, predicted_from(means))

    def result(self, scores: Array) -> Outcomes:
        """The decisions that count."""
        rows, outcomes = self.decide(scores)
        return outcomes.take(self.final[rows])

    def test(self, recipe: Learner) -> Outcomes:
        return self.result(self.run(recipe)[0])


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
    pairs = near_copies(corpus, marks, speakers_of(corpus))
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
