"""Where a reading's vowels were, where the target's are, and where they went."""

from collections.abc import Mapping, Sequence

import numpy as np

from voxgraph import Array, Axis, Chart, Figure, Marks, Segments, Table
from voxgraph_nodes.figures.tiers import spans
from voxgraph_nodes.phones import ipa

SHORTEST_SECONDS = 0.05
MOST_ARROWS = 10
HIGHEST_F1_HZ = 1300  # above it, the tracker has missed F1
SIDES = ("source", "result", "target")


def vowel_charts(vowels: Table, words: Mapping[str, Segments], named: bool) -> Figure:
    """`words` has the same words on the clock of each timeline. Unless `named`, their labels are no help."""
    # Sides by vowels by F1 and F2.
    hz = np.array([[vowels[f"{side}_f{n}_hz"] for n in (1, 2)] for side in SIDES], float).transpose(0, 2, 1)
    clear = (hz > 0).all(axis=(0, 2)) & (vowels["end"] - vowels["start"] >= SHORTEST_SECONDS - 1e-6)
    clear &= (hz[..., 0] < HIGHEST_F1_HZ).all(axis=0)
    if not clear.any():
        return Figure((), "Vowels", "No vowel was long and clear enough to measure.")
    vowels, hz = vowels.take(clear), hz[:, clear]
    labels = np.array([ipa(label) for label in vowels["phone"].tolist()])
    owners = words["source"].at((vowels["start"] + vowels["end"]) / 2)
    times = {name: np.vstack([spans(tier), [np.nan] * 2])[owners] for name, tier in words.items()}
    moved = np.hypot(*np.log(hz[1] / hz[0]).T)

    kinds = list(dict.fromkeys(labels.tolist()))
    members = [np.flatnonzero(labels == kind) for kind in kinds]
    medians = np.stack([np.median(hz[:, own], axis=1) for own in members], axis=1)
    typical = [own[np.argsort(moved[own])[len(own) // 2]] for own in members]
    by_kind = moves(medians, kinds, {name: own[typical] for name, own in times.items()})

    furthest = np.argsort(-moved, kind="stable")[:MOST_ARROWS]
    names = (vowels["word"] if named else labels)[furthest].tolist()
    by_word = moves(hz[:, furthest], names, {name: own[furthest] for name, own in times.items()})

    return Figure(
        (by_kind, by_word),
        "Vowels",
        f"Each vowel's median, then the {len(furthest)} that moved furthest. Arrows run from the source to "
        "the result. The target is scaled to the source's vocal tract. Click one to hear it.",
        across=True,
    )


def moves(hz: Array, names: Sequence[str], cues: dict[str, Array]) -> Chart:
    """`hz` is source, result and target by vowels by F1 and F2."""
    f1, f2 = hz[..., 0].T, hz[..., 1].T
    notes = tuple(
        "{}: F1 {:.0f} → {:.0f} Hz (target {:.0f}), F2 {:.0f} → {:.0f} Hz (target {:.0f})".format(
            name, *a, *b
        )
        for name, a, b in zip(names, f1, f2)
    )
    # A thread from each arrow's head to the target's vowel shows what is left to go.
    x, y = (np.column_stack([f[:, 1:], np.full(len(f), np.nan)]).ravel() for f in (f2, f1))
    marks = (
        Marks("dashes", x, y),
        Marks("dots", f2[:, 0], f1[:, 0], "source", notes=notes, cues=cues),
        Marks("dots", f2[:, 2], f1[:, 2], "target", notes=notes, cues=cues),
        Marks("arrows", f2[:, :2], f1[:, :2], "result", tuple(names), notes, cues),
    )
    return Chart(Axis("F2 (Hz)", reverse=True), Axis("F1 (Hz)", reverse=True), marks)
