"""How well a model did and whether to believe it, and what it said of new recordings."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from voxgraph import Array, Axis, Chart, Corpus, Figure, Marks, Table, internal
from voxgraph_nodes.figures.cards import Card, in_words, listed
from voxgraph_nodes.recording_classifiers.decisions import SCORE
from voxgraph_nodes.recording_classifiers.evaluation import Evaluation

MOST_CARDS = 6
DIAGONAL = Marks("dashes", np.array([0, 1]), np.array([0, 1]))
SHARES = (-0.02, 1.02)


def headline(result: Evaluation) -> str:
    figures = result.metrics.figures
    if "mae" in figures:
        return "It is off by {mae:.3g} on average, and a blind guess by {chance:.3g}".format(**figures)
    if "sensitivity" in figures:
        return "It finds {sensitivity:.0%} of {positive} and clears {specificity:.0%} of the rest".format(
            **figures
        )
    return "It gets {uar:.0%} of a class right on average, and chance {chance:.0%}".format(**figures)


def confounds_chart(result: Evaluation, measure: str) -> Figure:
    figures, rows = result.metrics.figures, result.confounds
    values = np.array([figures[measure], *rows[measure], figures["chance"]])
    kinds = np.array(["the model", *np.where(rows["suspect"], "a likely confound", ""), ""])
    texts = (f"{value:.0%}" if measure == "uar" else f"{value:.3g}" for value in values)
    names = ("the voice", *(f"{name} alone" for name in rows["column"]), "chance")
    bars = tuple(
        Marks("bars", values[kinds == kind], np.flatnonzero(kinds == kind), kind)
        for kind in dict.fromkeys(kinds.tolist())
    )
    x = Axis("mean recall of the classes (UAR)", (0, 1)) if measure == "uar" else Axis("mean absolute error")
    y = Axis(names=tuple(map("{}: {}".format, names, texts)), reverse=True)
    return Figure(
        (Chart(x, y, bars),),
        "Confounds",
        "How well each does with no sound. A likely one gets over half as far from chance as the voice.",
    )


def curves(result: Evaluation) -> Iterator[Figure]:
    figures, predictions = result.metrics.figures, result.predictions
    if (roc := result.roc) is not None:
        line = Marks("line", 1 - roc["specificity"], roc["sensitivity"], "the model")
        used = Marks(
            "dots",
            np.array([1 - figures["specificity"]]),
            np.array([figures["sensitivity"]]),
            "",
            ("as tested",),
        )
        chart = Chart(
            Axis("false alarms (1 − specificity)", SHARES),
            Axis("found (sensitivity)", SHARES),
            (DIAGONAL, line, used),
        )
        yield Figure(
            (chart,), "ROC curve", f"Each threshold's trade. The area under it is {figures['auc']:.2f}."
        )
    if "mae" in figures:
        dots = Marks(
            "dots",
            predictions["label"],
            predictions["predicted"],
            "the model",
            ids=tuple(predictions["id"].tolist()),
        )
        ends = np.percentile(predictions["label"], [0, 100])
        yield Figure(
            (Chart(Axis("true"), Axis("predicted"), (Marks("dashes", ends, ends), dots)),), "Each answer"
        )
    if result.confusion is not None:
        yield Figure((result.confusion,), "Who was taken for what")


def certainty(predictions: Table) -> Array:
    """The highest score of each row."""
    scores = [column for name, column in predictions.columns.items() if name.startswith(SCORE)]
    return np.asarray(np.max(scores, axis=0))


def worst_mistakes(predictions: Table, numeric: bool) -> list[Card]:
    true, said = predictions["label"], predictions["predicted"]
    order = np.argsort(-np.abs(true - said) if numeric else -certainty(predictions))
    style = "{:.3g}, taken for {:.3g}" if numeric else "{}, taken for {}"
    ids = predictions["id"].tolist()
    return [
        Card(style.format(true[row], said[row]), ids[row], ids[row])
        for row in order[(true != said)[order]][:MOST_CARDS]
    ]


@internal
def draw_evaluation(result: Evaluation) -> Figure:
    """Say how well a model did, beside its confounds, its ROC curve and its worst mistakes."""
    measure = "mae" if "mae" in result.metrics.figures else "uar"
    _, figure, note = next(result.summary.rows())
    title, caption = headline(result), f"Its {measure.upper()} is {figure} ({note})."
    if suspects := result.confounds["column"][result.confounds["suspect"].astype(bool)].tolist():
        title += f", but it may be hearing {in_words(suspects)}"
        caption += " To test it on classes that are alike in a confound, name that column in match=."
    if "not shown to beat chance" in note:
        title = "It is not shown to beat chance"
    mistakes = worst_mistakes(result.predictions, measure == "mae")
    heard = [
        Figure(
            (listed(mistakes),), "Its worst mistakes", "Click one to hear it. A wrong label shows up here."
        )
    ]
    charts = Figure((confounds_chart(result, measure), *curves(result)), across=True)
    return Figure((charts, *(heard if mistakes else ())), title, caption)


@internal
def draw_predictions(predictions: Corpus[Table]) -> Figure:
    """Count the answers of `predict`, and list the least certain."""
    loaded = predictions.load()
    said = [table["predicted"].item() for table in loaded]
    if not said:
        return Figure((), "Nothing was predicted")
    if not isinstance(said[0], str):
        return Figure(
            (),
            f"Predicted {said[0]:.3g}"
            if len(said) == 1
            else f"Predicted from {min(said):.3g} to {max(said):.3g}",
        )
    counts = in_words([f"{label} for {count:,}" for label, count in Counter(said).most_common()])
    doubtful = sorted(zip((certainty(table)[0] for table in loaded), said, loaded.ids))[:MOST_CARDS]
    cards = [Card(f"{label}, scoring {score:.2f}", id, id) for score, label, id in doubtful]
    title = f"Predicted {said[0]}" if len(said) == 1 else f"Predicted {counts}"
    return Figure((listed(cards),), title, "These are the least certain." if len(said) > MOST_CARDS else "")
