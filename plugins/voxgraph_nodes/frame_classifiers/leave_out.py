"""How often a classifier is wrong about examples that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from voxgraph import Array, Confusion, Examples, FrameScorer, Metrics, Range, Scorer, flag
from voxgraph_nodes.frame_classifiers.energy_select import levels
from voxgraph_nodes.frame_classifiers.labelling import check_scores
from voxgraph_nodes.phones import KINDS, kinds_of
from voxgraph_nodes.recording_classifiers.metrics import confusion_table


@dataclass(frozen=True, eq=False)
class LeaveOutResult:
    """The model of all the examples, its errors, and its confusions.

    Args:
        confusion: Of phones, leaving out a take. `vowel_confusion` is that of vowels with consonants.
        frame_confusion: Of phones, leaving out a frame, and likewise `frame_vowel_confusion`.
    """

    model: Scorer
    metrics: Metrics
    confusion: Confusion
    vowel_confusion: Confusion
    frame_confusion: Confusion
    frame_vowel_confusion: Confusion


def leave_out(
    examples: Examples,
    *,
    learner: Callable[[Examples], Scorer],
    folds: Annotated[int, Range(2)] = 1000,
    vowels: Sequence[str] = (),
) -> LeaveOutResult:
    """Measure a learner's error leaving out one take at a time, and leaving out one frame at a time.

    The second error is too low, since the frame's neighbours in its take stay among the examples.

    Args:
        learner: Such as `{use: knn, features: {use: parts/cepstra.yaml}}`.
        folds: The most times to fit it for each error. With more takes or frames, several go out together.
        vowels: Labels that are vowels, besides those of ARPAbet, TIMIT, IPA and SAMPA.
    """
    model = learner(examples)
    frames = examples.measure(model.features if isinstance(model, FrameScorer) else levels)
    names, truth, kinds = frames.names, frames.classes, kinds_of(frames.names, vowels)
    if len(names) < 2:
        raise ValueError("telling phones apart needs examples of two or more")
    takes = np.unique(frames.takes, return_inverse=True)[1]
    if len(names) > takes.max():
        flag("each phone has a single take, so leaving out a take is always wrong. Record several of each")
    figures: dict[str, float] = {}
    tables = []
    for unit, groups in (("take", takes), ("frame", np.arange(len(frames)))):
        guesses = held_out_guesses(frames, learner, groups % folds)
        figures[f"phone_error_leaving_out_a_{unit}"] = float(np.mean(guesses != truth))
        figures[f"vowel_error_leaving_out_a_{unit}"] = float(np.mean(kinds[guesses] != kinds[truth]))
        tables.append(confusion_table(truth, guesses, names))
        tables.append(confusion_table(kinds[truth], kinds[guesses], KINDS))
    sizes = {"phones": len(names), "takes": int(takes.max()) + 1, "frames": len(frames)}
    return LeaveOutResult(model, Metrics(figures | sizes), *tables)


def held_out_guesses(frames: Examples, learner: Callable[[Examples], Scorer], folds: Array) -> Array:
    """Each frame's class according to a model of the other folds."""
    guesses = np.empty(len(frames), np.intp)
    for fold in range(folds.max() + 1):
        held = folds == fold
        guesses[held] = guess(learner(frames.take(~held)), frames.take(held), frames.names)
    return guesses


def guess(model: Scorer, frames: Examples, names: Sequence[str]) -> Array:
    """The best of `names` for each frame. A ready-made model may spell them in another case."""
    places = {name.upper(): place for place, name in enumerate(names)}
    places |= {name: place for place, name in enumerate(names)}
    known = np.array([places.get(label, places.get(label.upper(), -1)) for label in model.labels])
    if (known < 0).all():
        raise ValueError(f"the model knows none of the phones {' '.join(names)}")
    if isinstance(model, FrameScorer):
        scores = model.score_rows(frames.measure(model.features).data)
    else:
        middles = (frames.starts + frames.ends) / 2
        scores = replace(frames, starts=middles, ends=middles).measure(model.score).data
    check_scores(scores)
    return np.asarray(known[known >= 0][scores[:, known >= 0].argmax(axis=1)])
