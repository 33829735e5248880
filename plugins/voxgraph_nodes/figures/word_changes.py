"""How far a conversion changed a word, and how, in everyday words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from voxgraph import Table
from voxgraph_nodes.figures.cards import in_words, sentence
from voxgraph_nodes.phones import ipa, is_vowel, plain

# Changes that count as equally large. Half of one is worth a word.
SPECTRUM_DB, LOG_STRETCH, SEMITONES = 5, 0.3, 3
FULL_SECONDS = 0.3  # A change in a shorter word is less noticed.
FORMANT_STEP = 0.08  # as a logarithm
WAYS = {
    1: ("more closed", "more open"),
    2: ("further back", "further forward"),
    3: ("more r-like", "less r-like"),
}


class Change(NamedTuple):
    """`size` is NaN for a word that was left alone as a poor match."""

    size: float
    note: str


def vowel_notes(vowels: Table) -> Iterator[str]:
    """A move counts only if it is towards the target, which a slip of the formant tracker seldom is."""
    for row, phone in enumerate(vowels["phone"].tolist()):
        ways = []
        for n in (1, 2, 3) if plain(phone) == "ER" else (1, 2):
            moved, wanted = (
                np.log(vowels[f"{side}_f{n}_hz"][row] / vowels[f"source_f{n}_hz"][row])
                for side in ("result", "target")
            )
            if abs(moved) > FORMANT_STEP and wanted / moved > 0.5:
                ways.append(WAYS[n][int(moved > 0)])
        if ways:
            yield f"[{ipa(phone)}] is {in_words(ways)}"


def change_of(edits: Table, vowels: Table) -> Change:
    """From the rows of one word's phones."""
    lengths = edits["end"] - edits["start"]
    changed, poor = (lengths[edits["status"] == status].sum() for status in ("changed", "poor match"))
    if poor > changed:
        return Change(np.nan, "Mostly left alone: the two readings do not match here.")
    if not changed:
        return Change(0, "Not changed.")
    decibels, voiced = np.nan_to_num(edits["spectrum_db"]), np.isfinite(edits["semitones"])
    spectrum_db = np.average(decibels, weights=lengths)
    stretch = np.average(np.nan_to_num(edits["stretch"], nan=1), weights=lengths)
    semitones = np.nan_to_num(edits["semitones"]) @ lengths / max(lengths[voiced].sum(), 1e-3)
    sizes = np.abs([spectrum_db / SPECTRUM_DB, np.log(stretch) / LOG_STRETCH, semitones / SEMITONES])
    most = edits["phone"][np.argmax(decibels * np.sqrt(lengths))]
    sounds = list(vowel_notes(vowels))[:2]
    if not (sounds and is_vowel(most)):
        sounds.append(f"the sound [{ipa(most)}] changed most")
    notes = (
        "; ".join(sounds),
        f"{abs(stretch - 1):.0%} {'longer' if stretch > 1 else 'shorter'}",
        f"{abs(semitones):.0f} semitones {'higher' if semitones > 0 else 'lower'}",
    )
    note = "; ".join(note for note, size in zip(notes, sizes) if size > 0.5) or "barely changed"
    return Change(
        float(np.linalg.norm(sizes) * np.sqrt(min(lengths.sum() / FULL_SECONDS, 1))), sentence(note)
    )
