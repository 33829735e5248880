"""How well a recipe, or a saved model, does on people whom it has never heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from voxgraph import Array, Audio, Confusion, Corpus, Metrics, Model, Range, Table, flag
from voxgraph_nodes.recording_classifiers.confounds import scores_alone
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.decisions import at_threshold, prediction_columns
from voxgraph_nodes.recording_classifiers.detection import Detection, positive_class
from voxgraph_nodes.recording_classifiers.folds import Folds, Seed
from voxgraph_nodes.recording_classifiers.metrics import Estimate, confusion_table
from voxgraph_nodes.recording_classifiers.models import Learner
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes
from voxgraph_nodes.recording_classifiers.prediction import as_classifier, strongest_features
from voxgraph_nodes.recording_classifiers.summaries import (
    SAVED_MODEL,
    confounds_table,
    performance_table,
    summary_table,
)

LISTED_FEATURES = 15
INNER_FOLDS = 4
UNLIKE_SHARE = 0.2  # more unlike recordings than this are flagged
Share: TypeAlias = Annotated[float, Range(above=0, most=1)]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`summary` and `performance` put the figures in words. `importance` is that of all the rounds' models.

    `confusion` needs classes, `roc` a positive class, and `calibration` scores that are probabilities too.
    """

    metrics: Metrics
    predictions: Table
    confusion: Confusion | None
    summary: Table
    importance: Table
    performance: Table
    confounds: Table
    roc: Table | None
    calibration: Table | None


def cross_validate(
    examples: Corpus[Audio],
    model: Model | None = None,
    *,
    recipe: Learner,
    folds: Folds = 5,
    split: str | None = None,
    seed: Seed = 0,
    per: Sequence[str] = (),
    positive: str | None = None,
    sensitivity: Share | None = None,
    specificity: Share | None = None,
    threshold: float | None = None,
) -> Evaluation:
    """Train a recipe afresh for each fold of speakers, and test it on that fold.

    The result is unweighted average recall (UAR), or the mean absolute error of a number, with a 95% interval
    over speakers, beside chance and what each other column of the manifest, and the duration, scores alone.

    Args:
        model: A saved model to test as it is, in place of the recipe.
        recipe: A pipeline or node that learns a model from labelled recordings.
        folds: How many parts the speakers are divided into.
        split: A column that says train, development or test, to use in place of folds. One named `split`
            is used without asking, unless there is a `model`.
        seed: Another number gives other folds.
        per: Columns, such as `speaker` or `visit`. A speaker's recordings that share them get one decision.
        positive: The class to be detected. Of two, it is by default the one not called healthy, or the rarer.
        sensitivity: Choose a threshold that gives this, on folds within each round's training speakers.
        specificity: The same for this.
        threshold: Predict the positive class from this score up, in place of the likeliest class.
    """
    rules = [rule for rule in (sensitivity, specificity, threshold) if rule is not None]
    if len(rules) > 1:
        raise ValueError("sensitivity=, specificity= and threshold= each set the threshold. Give one of them")
    validation = CrossValidation.plan(examples, (split or "") if model else split, folds, seed, per)
    tested = "the given split" if validation.split else f"{len(validation.rounds)} folds by speaker"
    if model:
        saved = as_classifier(model)
        validation, recipe, tested = validation.for_model(saved), lambda _: saved, SAVED_MODEL
    detected = positive_class(positive, validation.labels, validation.truth, needed=bool(rules))
    thresholds = np.full(len(validation.corpus), threshold, np.float64)
    if detected is not None and (sensitivity or specificity):
        for planned in validation.rounds:
            inner = Detection(validation.within(planned, INNER_FOLDS).test(recipe), detected)
            thresholds[planned.tested] = inner.threshold(sensitivity, specificity)
    scores, unlikeness, models = validation.run(recipe)
    rows, decisions = validation.decide(scores)
    final, scored = validation.final[rows], np.isfinite(scores[:, 0])
    figures: dict[str, Any] = {"tested": tested, **_counts(unlikeness[scored & validation.final])}
    if detected is not None:
        figures["positive"] = validation.labels[detected]
        if rules:
            decisions = replace(
                decisions, predicted=at_threshold(decisions.scores, detected, thresholds[rows])
            )
            figures["threshold"] = float(np.median(thresholds[rows[final]]))
    if not final.all():
        figures[f"development_{decisions.measure}"] = decisions.take(~final).figure()

    outcomes = decisions.take(final)
    detection = None if detected is None else Detection(outcomes, detected)
    estimates = outcomes.estimates() | (detection.estimates() if detection else {})
    alone = {
        column: validation.result(np.where(scored[:, None], own, np.nan)).estimate()
        for column, own in scores_alone(validation).items()
    }
    figures = _flattened(estimates) | figures | outcomes.plain_figures()
    figures["alone"] = {column: estimate.value for column, estimate in alone.items()}
    confounds = confounds_table(alone, estimates[outcomes.measure], figures["chance"], outcomes.measure)
    return Evaluation(
        Metrics(figures),
        _predictions(validation, rows, decisions),
        None if outcomes.numeric else confusion_table(outcomes.truth, outcomes.predicted, outcomes.labels),
        summary_table(figures, confounds, outcomes.measure),
        strongest_features(models, LISTED_FEATURES),
        performance_table(estimates, figures),
        confounds,
        detection.roc() if detection else None,
        detection.calibration() if detection else None,
    )


def _counts(unlikeness: Array) -> dict[str, int]:
    """How many recordings were tested, and how many of them were unlike the training speakers."""
    unlike = int(np.sum(unlikeness > 1))
    if unlike > max(UNLIKE_SHARE * len(unlikeness), 5):
        flag(f"{unlike} of the {len(unlikeness)} tested recordings are unlike the training speakers")
    return {"recordings": len(unlikeness), "unlike": unlike}


def _flattened(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, (value, *interval) in estimates.items():
        figures |= {name: value, f"{name}_interval": interval}
    return figures


def _predictions(validation: CrossValidation, rows: Array, decisions: Outcomes) -> Table:
    rounds = validation.rounds
    return Table(
        {
            "id": validation.decisions[rows],
            "speaker": np.array(validation.corpus.column("speaker"))[rows],
            "fold": np.select([each.tested[rows] for each in rounds], [each.name for each in rounds], ""),
            "label": decisions.truth if decisions.numeric else np.array(decisions.labels)[decisions.truth],
            **prediction_columns(decisions.labels, decisions.scores, decisions.predicted),
        }
    )
