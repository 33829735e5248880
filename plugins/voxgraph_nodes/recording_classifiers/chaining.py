"""A front end, learnt steps and a classifier as one model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from voxgraph import Array, Audio, Corpus, Measures
from voxgraph_nodes.recording_classifiers.feature_matrix import FeatureMatrix
from voxgraph_nodes.recording_classifiers.fingerprints import digests_of
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner, Transform, check_front_end
from voxgraph_nodes.recording_classifiers.scaling import Standardiser
from voxgraph_nodes.validation import check_labels_of


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain(Classifier):
    """Takes a recording through `features` and each of `steps` to `classifier`."""

    features: Callable[[Audio], Any] | None
    steps: tuple[Transform, ...]
    classifier: Classifier

    def __post_init__(self) -> None:
        check_labels_of("classifier", self.classifier, self.labels)
        if self.steps and isinstance(self.steps[-1], Standardiser):
            self.steps[-1].check_constants_unused(self.classifier)

    def scores(self, corpus: Corpus[Any]) -> Corpus[Array]:
        if self.features:
            corpus = corpus.map(self.features)
        for step in self.steps:
            corpus = step.apply(corpus)
        return self.classifier.scores(corpus)

    def weights(self) -> Mapping[str, Array]:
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

    Args:
        features: Describes one recording, and learns nothing. Without it, the examples are features already.
        steps: Each learns from what the one before gives: `standardise`, `select_features`, `audio_words`.
        learner: Learns the labels from the last step's result: `svm`, `logistic`, `tune`, `calibrate`.
    """
    digests: tuple[str, ...] = ()
    if features:
        check_front_end(features)
        digests = digests_of(examples)
        examples = _loaded_if_measures(examples.map(features))
    learnt = []
    for step in steps:
        learnt.append(step(examples))
        examples = learnt[-1].apply(examples)
    classifier = learner(examples)
    return Chain(
        labels=classifier.labels,
        trained_on=digests or classifier.trained_on,
        features=features,
        steps=tuple(learnt),
        classifier=classifier,
    )


def _loaded_if_measures(corpus: Corpus[Any]) -> Corpus[Any]:
    """Measures are computed once and kept. Frames would fill the memory, so they stay lazy."""
    # One item at a time is computed, until one does not fail.
    first = next((value for row in range(len(corpus)) for value in list(corpus.take([row]))), None)
    return FeatureMatrix.of(corpus).corpus() if isinstance(first, Measures) else corpus
