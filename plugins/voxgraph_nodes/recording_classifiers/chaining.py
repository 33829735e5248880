"""A front end, learnt steps and a classifier as one model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from voxgraph import Array, Audio, Corpus, Measures
from voxgraph_nodes.recording_classifiers.familiarity import Familiarity, learn_familiarity
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.fingerprints import fingerprints_of
from voxgraph_nodes.recording_classifiers.models import (
    Classifier,
    Learner,
    Transform,
    Weights,
    check_front_end,
)
from voxgraph_nodes.recording_classifiers.scaling import Standardiser
from voxgraph_nodes.validation import check_indices, check_labels_of


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain(Classifier):
    """Takes a recording through `features` and each of `steps` to `classifier`."""

    features: Callable[[Audio], Any] | None
    steps: tuple[Transform, ...]
    classifier: Classifier
    familiarity: Familiarity | None = None

    def __post_init__(self) -> None:
        check_labels_of("classifier", self.classifier, self.labels)
        if self.steps and isinstance(self.steps[-1], Standardiser):
            self.steps[-1].check_constants_unused(self.classifier)
            if self.familiarity:
                check_indices("places", self.familiarity.places, (None,), len(self.steps[-1].outputs))

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        return self.classifier.scores(self._prepared(corpus))

    def scores_and_unlikeness(self, corpus: Corpus[Any]) -> Corpus[tuple[Array, float]]:
        corpus = self._prepared(corpus)
        found = self.classifier.scores_and_unlikeness(corpus)
        if not self.familiarity:
            return found
        own = dict(zip(corpus.ids, self.familiarity.unlikeness(FeatureMatrix.of(corpus))))
        return found.holding((scores, max(inner, own[id])) for id, (scores, inner) in zip(found.ids, found))

    def _prepared(self, corpus: Corpus[Any]) -> Corpus[Any]:
        if self.features:
            corpus = corpus.map(self.features)
        for step in self.steps:
            corpus = step.apply(corpus)
        return corpus

    def weights(self) -> Weights:
        return self.classifier.weights()

    def card(self) -> dict[str, str]:
        facts = {name: fact for part in (*self.steps, self.classifier) for name, fact in part.card().items()}
        steps = ", ".join(type(part).__name__ for part in (*self.steps, self.classifier))
        return {**facts, **super().card(), "steps": steps}


def chain(
    examples: Corpus[Any],
    *,
    features: Callable[[Audio], Any] | None = None,
    steps: Sequence[Callable[[Corpus[Any]], Transform]] = (),
    learner: Learner,
) -> Chain:
    """Learn a model that holds every step from the recording to its label.

    If the last step is `standardise`, the model also learns to doubt recordings that are unlike these.

    Args:
        features: Describes one recording, and learns nothing. Without it, the examples are features already.
        steps: Each learns from what the one before gives: `standardise`, `select_features`, `audio_words`.
        learner: Learns the labels from the last step's result: `svm`, `logistic`, `tune`, `calibrate`.
    """
    heard = []
    if features:
        check_front_end(features)
        heard = fingerprints_of(examples)
        examples = _loaded_if_measures(examples.map(features))
    learnt = []
    for step in steps:
        learnt.append(step(examples))
        examples = learnt[-1].apply(examples)
    classifier = learner(examples)
    standardised = learnt and isinstance(learnt[-1], Standardiser)
    return Chain(
        labels=classifier.labels,
        trained_on=tuple(found.digest for found in heard) or classifier.trained_on,
        lowest_rate=min((found.rate for found in heard), default=classifier.lowest_rate),
        features=features,
        steps=tuple(learnt),
        classifier=classifier,
        familiarity=learn_familiarity(FeatureMatrix.of(examples)) if standardised else None,
    )


def _loaded_if_measures(corpus: Corpus[Any]) -> Corpus[Any]:
    """Measures are computed once and kept. Frames would fill the memory, so they stay lazy."""
    # One item at a time is computed, until one does not fail.
    first = next((value for row in range(len(corpus)) for value in list(corpus.take([row]))), None)
    return FeatureMatrix.of(corpus).corpus() if isinstance(first, Measures) else corpus
