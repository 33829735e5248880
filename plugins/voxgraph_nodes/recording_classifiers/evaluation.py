"""How well a recipe does on people whom it has never heard."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Confusion, Corpus, Metrics, Table
from voxgraph_nodes.corpus.columns import column_names
from voxgraph_nodes.recording_classifiers.confounds import could_predict, predict_from
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.folds import Folds, Seed
from voxgraph_nodes.recording_classifiers.labels import classes_of, speakers_of
from voxgraph_nodes.recording_classifiers.metrics import confusion_table, recalls, uar
from voxgraph_nodes.recording_classifiers.models import Learner
from voxgraph_nodes.recording_classifiers.prediction import decisions, strongest_features

NOT_CONFOUNDS = ("label", "speaker", "start", "end", "transcript")
LISTED_FEATURES = 15


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`summary` puts the main figures in words, and `importance` is that of all the rounds' models."""

    metrics: Metrics
    predictions: Table
    confusion: Confusion
    summary: Table
    importance: Table


def cross_validate(
    examples: Corpus[Audio], *, recipe: Learner, folds: Folds = 5, split: str | None = None, seed: Seed = 0
) -> Evaluation:
    """Train a recipe afresh for each fold of speakers, and test it on that fold.

    The result is unweighted average recall (UAR) with a 95% interval over speakers, beside chance
    and what each other column of the manifest, and the duration, would score alone.

    Args:
        recipe: A pipeline or node that learns a model from labelled recordings.
        folds: How many parts the speakers are divided into.
        split: A column that says train, development or test, to use in place of folds. One named `split`
            is used without asking.
        seed: Another number gives other folds.
    """
    validation = CrossValidation.plan(examples, split, folds, seed)
    scores, models = validation.run(recipe)
    corpus, labels, figures = validation.corpus, models[0].labels, _figures(validation, scores)
    names = np.select(
        [each.tested for each in validation.rounds], [each.name for each in validation.rounds], ""
    )
    predictions = {
        "id": np.array(corpus.ids),
        "speaker": np.array(corpus.column("speaker")),
        "fold": names,
        "label": np.array(corpus.column("label")),
        **decisions(labels, scores),
    }
    return Evaluation(
        Metrics(figures),
        Table(predictions).take(np.flatnonzero(np.isfinite(scores).all(axis=1))),
        confusion_table(validation.confusion(scores.argmax(axis=1), validation.counted(scores)), labels),
        _summary(figures),
        strongest_features(models, LISTED_FEATURES),
    )


def _figures(validation: CrossValidation, scores: Array) -> dict[str, Any]:
    corpus, rows, predicted = validation.corpus, validation.counted(scores), scores.argmax(axis=1)
    (labels, classes), speakers = classes_of(corpus), speakers_of(corpus)
    counts, (result, *interval) = validation.confusion(predicted, rows), validation.uar_with_interval(scores)
    figures = {
        "uar": result,
        "uar_interval": interval,
        "chance": 1 / int(np.count_nonzero(counts.sum(axis=1))),
        "accuracy": float(counts.trace() / counts.sum()),
        "recall": dict(zip(labels, recalls(counts).tolist())),
        "alone": {
            name: uar(validation.confusion(predict_from(cells, classes, validation.rounds), rows))
            for name, cells in _confounds(validation).items()
        },
        "tested": "the given split" if validation.split else f"{len(validation.rounds)} folds by speaker",
        "recordings": int(rows.sum()),
        "speakers": len(set(speakers[rows].tolist())),
        "speakers_by_class": {
            label: len(set(speakers[rows & (classes == number)].tolist()))
            for number, label in enumerate(labels)
        },
    }
    if (development := validation.counted(scores, final=False)).any():
        figures["development_uar"] = uar(validation.confusion(predicted, development))
    return figures


def _confounds(validation: CrossValidation) -> dict[str, list[str]]:
    """All that is known of each recording besides how it sounds."""
    names = column_names(validation.corpus.items)
    columns = {
        name: validation.corpus.column(name)
        for name in names
        if name not in (*NOT_CONFOUNDS, validation.split)
    }
    columns = {name: cells for name, cells in columns.items() if could_predict(cells)}
    duration = "audio duration" if "duration" in columns else "duration"
    columns[duration] = [str(found.duration) for found in validation.fingerprints]
    if len({found.rate for found in validation.fingerprints}) > 1:
        columns["the sample rate"] = [f"{found.rate} Hz" for found in validation.fingerprints]
    return columns


def _summary(figures: dict[str, Any]) -> Table:
    (low, high), chance = figures["uar_interval"], figures["chance"]
    note = f"95% interval {low:.1%} to {high:.1%}" if np.isfinite(low) else "no interval"
    note += f", {figures['speakers']} unseen speakers"
    if low <= chance:
        note += "; not shown to beat chance"
    rows = [("the voice", figures["uar"], note)]
    if "development_uar" in figures:
        rows.append(("the voice, development set", figures["development_uar"], "learnt from train alone"))
    for name, alone in sorted(figures["alone"].items(), key=lambda pair: -pair[1]):
        # The column alone gets over half as far from chance as the voice does.
        suspect = low > chance and alone - chance > (figures["uar"] - chance) / 2
        rows.append((f"{name} alone", alone, f"the model may be hearing {name}" if suspect else ""))
    rows.append(("chance", chance, ""))
    return Table.of(("from", "uar", "note"), [(name, f"{share:.1%}", note) for name, share, note in rows])
