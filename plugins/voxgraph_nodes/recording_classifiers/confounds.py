"""What the labels give away without the voice: how well one column of the manifest predicts them alone."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from voxgraph import Array
from voxgraph_nodes.corpus.cell_values import are_strays, mostly_read, numbers_in, without_missing
from voxgraph_nodes.corpus.columns import column_names
from voxgraph_nodes.corpus.dates import dates_in
from voxgraph_nodes.recording_classifiers.cross_validation import CrossValidation
from voxgraph_nodes.recording_classifiers.labels import SCORE_NAME
from voxgraph_nodes.recording_classifiers.linear import fit_linear
from voxgraph_nodes.recording_classifiers.matching import MATCHED_SET
from voxgraph_nodes.recording_classifiers.moments import present_moments
from voxgraph_nodes.recording_classifiers.targets import training_weights

NOT_CONFOUNDS = ("label", SCORE_NAME, MATCHED_SET, "start", "end", "transcript")
ABSENT_CLASS = -1e9  # a score that never wins
MOST_CODES = 20  # so few different numbers may stand for sites or microphones, in no order
MOST_VALUES = 100  # of a column of text; rarer ones count as unknown
# A clinic may see its patients in one year, month or day, on one day of the week, or at one hour.
PARTS_OF_A_DATE = ("%Y", "%Y-%m", "%Y-%m-%d", "%a", "%H")


def scores_alone(validation: CrossValidation) -> dict[str, Array]:
    """By column, each tested item's scores from a regression on that column, fitted anew in each round."""
    found, truth, present = {}, validation.truth, np.zeros(1, int)
    if len(validation.labels) > 1:  # a saved model may know more classes than are present
        present, truth = np.unique(truth, return_inverse=True)
    weights = [
        training_weights(validation.corpus.take(each.trained.nonzero()[0])) for each in validation.rounds
    ]
    for name, cells in _columns(validation).items():
        if not (views := _views(without_missing(cells))):
            continue
        found[name] = scores = np.full((len(cells), len(validation.labels)), ABSENT_CLASS)
        for planned, own in zip(validation.rounds, weights):
            design = np.hstack([_design(view, planned.trained) for view in views])
            slopes, biases = fit_linear(design[planned.trained], truth[planned.trained], own, loss="logistic")
            scores[np.ix_(planned.tested, present)] = design[planned.tested] @ slopes + biases
    return found


def _columns(validation: CrossValidation) -> dict[str, list[str]]:
    """All that is known of each recording besides how it sounds."""
    names = [name for name in column_names(validation.corpus.items) if name not in NOT_CONFOUNDS]
    columns = {name: validation.corpus.column(name) for name in names if name != validation.split}
    columns = {name: cells for name, cells in columns.items() if cells != columns["speaker"]}
    duration = "audio duration" if "duration" in columns else "duration"
    columns[duration] = [str(found.duration) for found in validation.fingerprints]
    if len({found.rate for found in validation.fingerprints}) > 1:
        columns["the sample rate"] = [f"{found.rate} Hz" for found in validation.fingerprints]
    return columns


def _views(cells: Sequence[str]) -> list[Array]:
    """A column as arrays of numbers or of text. Names and free notes, which seldom recur, give none."""
    numbers = numbers_in(cells)
    # A decimal such as 3.2019 is no date, but 20190304 may be.
    dates = dates_in(["" if abs(number) < 1e7 else cell for cell, number in zip(cells, numbers)])
    times = np.array([(date - datetime(2000, 1, 1)).total_seconds() if date else np.nan for date in dates])
    if mostly_read(times, cells):
        parts = [[date.strftime(part) if date else "" for date in dates] for part in PARTS_OF_A_DATE]
        return [times, *map(np.array, parts)]
    filled = [cell for cell in cells if cell]
    text = [np.char.lower(cells)] if 0 < len(set(filled)) <= len(filled) / 2 else []
    if mostly_read(numbers, cells):
        numbers[are_strays(numbers)] = np.nan  # They would flatten the rest. Being missing is a cue too.
        return [numbers, *text] if 2 < len(set(filled)) <= MOST_CODES else [numbers]
    return text


def _design(view: Array, trained: Array) -> Array:
    """A number and its square, so that a class may lie in the middle; or a mark for each value of text."""
    if view.dtype.kind == "f":
        present = np.isfinite(view)
        (mean,), (spread,) = present_moments(view[trained, None])
        standard = np.where(present, np.nan_to_num((view - mean) / (spread or 1)), 0)
        return np.column_stack([standard, standard**2, ~present])
    common = [value for value, _ in Counter(view[trained].tolist()).most_common(MOST_VALUES)]
    return np.asarray(view[:, None] == common, np.float64)
