"""An evaluation's figures as tables for people. `measure` is `uar` or `mae`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from voxgraph import Table
from voxgraph_nodes.recording_classifiers.metrics import Estimate

FORMATS = {"uar": ".1%", "mae": ".4g"}
NOTES = {
    "mae": "the mean absolute error",
    "spearman": "the correlation of ranks",
    "sensitivity": "the share of {positive} that is found",
    "specificity": "the share of the rest that is cleared",
    "auc": "chance is 0.5",
    "brier": "the mean squared error of the probabilities",
    "calibration_slope": "1 is right, and less is too confident",
    "calibration_intercept": "0 is right, and more underrates {positive}",
}


def confounds_table(alone: Mapping[str, Estimate], voice: Estimate, chance: float, measure: str) -> Table:
    """The most telling column first. A suspect gets over half as far from chance as the voice does."""
    rows = [
        (
            name,
            *found,
            _beats(voice, chance, measure) and (found.value - chance) / (voice.value - chance) > 0.5,
        )
        for name, found in sorted(alone.items(), key=lambda pair: pair[1].value, reverse=measure == "uar")
    ]
    return Table.of(("column", measure, "low", "high", "suspect"), rows)


def summary_table(figures: Mapping[str, Any], confounds: Table, measure: str) -> Table:
    voice, style = Estimate(figures[measure], *figures[f"{measure}_interval"]), FORMATS[measure]
    note = (
        f"95% interval {voice.low:{style}} to {voice.high:{style}}"
        if np.isfinite(voice.low)
        else "no interval"
    )
    note += f", {figures['speakers']} unseen speakers"
    if np.isfinite(voice.low) and not _beats(voice, figures["chance"], measure):
        note += "; not shown to beat chance"
    rows = [("the voice", voice.value, note)]
    if f"development_{measure}" in figures:
        rows.append(
            ("the voice, development set", figures[f"development_{measure}"], "learnt from train alone")
        )
    for name, value, _, _, suspect in confounds.rows():
        rows.append((f"{name} alone", value, f"the model may be hearing {name}" if suspect else ""))
    rows.append(("chance", figures["chance"], "always the median" if measure == "mae" else ""))
    return Table.of(
        ("from", measure, "note"), [(name, f"{value:{style}}", note) for name, value, note in rows]
    )


def performance_table(estimates: Mapping[str, Estimate], figures: Mapping[str, Any]) -> Table:
    rows = [(name, *found, NOTES.get(name, "").format(**figures)) for name, found in estimates.items()]
    if "threshold" in figures:
        rows.append(
            ("threshold", figures["threshold"], np.nan, np.nan, f"for positive={figures['positive']}")
        )
    return Table.of(("figure", "value", "low", "high", "note"), rows)


def _beats(voice: Estimate, chance: float, measure: str) -> bool:
    return bool(voice.low > chance if measure == "uar" else voice.high < chance)
