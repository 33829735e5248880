"""Choosing among learners without looking at the test speakers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from voxgraph import Corpus, flag
from voxgraph_nodes.recording_classifiers.folds import Folds, held_out_scores, speaker_folds
from voxgraph_nodes.recording_classifiers.labels import class_with_one_speaker, speakers_of
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes, predicted_from
from voxgraph_nodes.recording_classifiers.targets import targets_of


def tune(examples: Corpus[Any], *, learners: Sequence[Learner], folds: Folds = 5) -> Classifier:
    """Try each learner on folds of the training speakers, and train the one with the best UAR on them all.

    For numbers, the best has the least mean absolute error.

    Args:
        learners: Such as one `svm` for each cost. The first wins a tie.
        folds: How many parts the training speakers are divided into.
    """
    if not learners:
        raise ValueError("there is nothing to choose among. Give a list: learners: [svm, logistic]")
    tested = speaker_folds(examples, folds)
    if reason := class_with_one_speaker(examples):
        flag(f"{reason}, so the model may have learnt that person, and could not be tuned")
        return learners[0](examples)
    (labels, targets), speakers = targets_of(examples), speakers_of(examples)

    def merit(learner: Learner) -> float:
        scores = held_out_scores(learner, examples, tested)
        scored = np.flatnonzero(np.isfinite(scores).all(axis=1))
        outcomes = Outcomes(labels, targets, speakers, scores, predicted_from(scores)).take(scored)
        return float(-outcomes.figure() if outcomes.numeric else outcomes.figure())

    return max(learners, key=merit)(examples)
