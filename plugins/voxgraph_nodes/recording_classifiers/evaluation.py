"""How well a recipe, or a saved model, does on people whom it has never heard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from voxgraph import Array, Audio, Confusion, Corpus, Metrics, Model, Range, Table, flag
from voxgraph_nodes.recording_classifiers.confounds import scores_alone
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.decisions import at_threshold, prediction_columns
from voxgraph_nodes.recording_classifiers.detection import Detection, positive_class
from voxgraph_nodes.recording_classifiers.folds import Folds, Seed
from voxgraph_nodes.recording_classifiers.metrics import confusion_table, recalls
from voxgraph_nodes.recording_classifiers.models import Classifier, Learner
from voxgraph_nodes.recording_classifiers.outcomes import Outcomes
from voxgraph_nodes.recording_classifiers.prediction import as_classifier, strongest_features
from voxgraph_nodes.recording_classifiers.remembering import remembering
from voxgraph_nodes.recording_classifiers.summaries import confounds_table, performance_table, summary_table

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
    if model:
        saved = as_classifier(model)
        validation, recipe = validation.for_model(saved), lambda _: saved
    settings: dict[str, Any] = {"tested": "a saved model"} if model else {}
    ill = positive_class(positive, validation.labels, validation.truth, needed=bool(rules))
    with remembering():
        scores, unlikeness, models = validation.run(recipe)
        answers, thresholds = validation.outcomes(scores), np.full(len(scores), threshold, np.float64)
        if rules and ill is not None:
            for planned in validation.rounds if threshold is None else ():
                unheard = Detection(validation.within(planned, INNER_FOLDS).result(recipe), ill)
                thresholds[planned.tested] = unheard.threshold(sensitivity, specificity)
            answers = replace(answers, predicted=at_threshold(answers.scores, ill, thresholds))
            settings["threshold"] = float(np.median(thresholds[validation.decided(scores)]))
    return _evaluation(validation, answers, ill, _figures(validation, answers, unlikeness) | settings, models)


def _evaluation(
    validation: CrossValidation,
    answers: Outcomes,
    positive: int | None,
    figures: dict[str, Any],
    models: Sequence[Classifier],
) -> Evaluation:
    """Adds the figures that have intervals to the others, and makes the tables."""
    rows = validation.decided(answers.scores)
    outcomes, measure = answers.take(rows), answers.measure
    estimates = {measure: outcomes.estimate()}
    if outcomes.numeric:
        estimates["spearman"] = outcomes.spearman()
    if detection := None if positive is None else Detection(outcomes, positive):
        estimates |= detection.estimates()
        figures["positive"] = outcomes.labels[detection.positive]
    alone = {
        name: validation.outcomes(scores).take(rows).estimate()
        for name, scores in scores_alone(validation).items()
    }
    figures["alone"] = {name: found.value for name, found in alone.items()}
    for name, (value, *interval) in reversed(estimates.items()):
        figures = {name: value, f"{name}_interval": interval, **figures}
    confounds = confounds_table(alone, estimates[measure], figures["chance"], measure)
    return Evaluation(
        Metrics(figures),
        _predictions(validation, answers),
        None if outcomes.numeric else confusion_table(outcomes.confusion(), outcomes.labels),
        summary_table(figures, confounds, measure),
        strongest_features(models, LISTED_FEATURES),
        performance_table(estimates, figures),
        confounds,
        detection.roc() if detection else None,
        detection.calibration() if detection else None,
    )


def _figures(validation: CrossValidation, answers: Outcomes, unlikeness: Array) -> dict[str, Any]:
    """The counts, and the figures that have no interval."""
    rows = validation.decided(answers.scores)
    outcomes = answers.take(rows)
    heard = np.isin(validation.decisions, validation.decisions[rows]) & np.isfinite(answers.scores[:, 0])
    figures: dict[str, Any] = {
        "tested": "the given split" if validation.split else f"{len(validation.rounds)} folds by speaker",
        "recordings": int(heard.sum()),
        "decisions": len(rows),
        "speakers": len(set(outcomes.speakers.tolist())),
        "unlike": int(np.sum(unlikeness[heard] > 1)),
    }
    if figures["unlike"] > max(UNLIKE_SHARE * heard.sum(), 5):
        flag(f"{figures['unlike']} of the {heard.sum()} tested recordings are unlike the training speakers")
    if len(development := validation.decided(answers.scores, final=False)):
        figures[f"development_{answers.measure}"] = answers.take(development).figure()
    if outcomes.numeric:
        median = np.quantile(outcomes.truth, 0.5, weights=outcomes.weights, method="inverted_cdf")
        return figures | {"chance": replace(outcomes, predicted=np.full(len(rows), median)).figure()}
    counts = outcomes.confusion(outcomes.weights)
    return figures | {
        "chance": 1 / int(np.count_nonzero(counts.sum(axis=1))),
        "accuracy": float(counts.trace() / counts.sum()),
        "recall": dict(zip(outcomes.labels, recalls(counts).tolist())),
        "speakers_by_class": dict(zip(outcomes.labels, np.rint(counts.sum(axis=1)).astype(int).tolist())),
    }


def _predictions(validation: CrossValidation, answers: Outcomes) -> Table:
    rounds, corpus = validation.rounds, validation.corpus
    columns = {
        "id": validation.decisions,
        "speaker": np.array(corpus.column("speaker")),
        "fold": np.select([each.tested for each in rounds], [each.name for each in rounds], ""),
        "label": answers.truth if answers.numeric else np.array(answers.labels)[answers.truth],
        **prediction_columns(answers.labels, answers.scores, answers.predicted),
    }
    return Table(columns).take(validation.decided(answers.scores, final=None))
