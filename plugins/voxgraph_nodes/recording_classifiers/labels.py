"""What a manifest must say before anything can be learnt from it."""

from dataclasses import replace
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Corpus
from voxgraph_nodes.corpus.columns import column_names, rows_by

MOST_CLASSES = 200


def labelled(
    audio: Corpus[Audio], *, label: str = "label", speaker: str = "speaker", one_file_each: bool = False
) -> Corpus[Audio]:
    """Check, before any sound is read, that every recording has a label and a speaker.

    Args:
        label: The manifest's column that holds what is to be learnt.
        speaker: The column that says who is speaking.
        one_file_each: States that every recording is of a different person, so no speaker column is needed.
    """
    label, speaker = (" ".join(name.split()).casefold() for name in (label, speaker))
    if not any(audio.column(label)):
        raise ValueError(
            f"the recordings have no '{label}' column ({_columns(audio)}). Give a spreadsheet "
            "with the columns path, speaker and label, "
            "or name the column to learn with label=NAME"
        )
    rows_by(audio, label)  # refuses an empty cell, as do the calls below whose results are not kept
    if speaker != "speaker":
        rows_by(audio, speaker)
    items = []
    for item, what, who in zip(audio.items, audio.classes(label), audio.classes(speaker)):
        columns = {name: cell for name, cell in item.columns.items() if name not in (label, speaker)}
        columns["label"] = what
        if who or one_file_each:
            columns["speaker"] = who or item.id
        items.append(replace(item, columns=columns))
    examples = replace(audio, items=tuple(items))
    speakers_of(examples)
    classes_of(examples)
    return examples


def _columns(corpus: Corpus[Any]) -> str:
    return f"their columns: {', '.join(column_names(corpus.items)) or 'none'}"


def classes_of(corpus: Corpus[Any]) -> tuple[tuple[str, ...], Array]:
    """The labels in order, and each item's place among them.

    >>> labels, classes = classes_of(Corpus.of(range(3), label=["well", "cold", "well"]))
    >>> labels, classes.tolist()
    (('cold', 'well'), [1, 0, 1])
    """
    labels = tuple(sorted(rows_by(corpus, "label")))
    if len(labels) < 2:
        raise ValueError(
            f"every recording has the label '{''.join(labels)}'. "
            "Learning needs two classes or more: add recordings to compare these with"
        )
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"there are {len(labels):,} different labels, and the limit is {MOST_CLASSES}. "
            "A label is a class, such as healthy or hoarse: group measurements into a few ranges"
        )
    return labels, np.searchsorted(labels, corpus.column("label"))


def speakers_of(corpus: Corpus[Any]) -> Array:
    """Each item's speaker, numbered in the order of their names.

    >>> speakers_of(Corpus.of(range(3), speaker=["bob", "ann", "bob"])).tolist()
    [1, 0, 1]
    """
    if not any(corpus.column("speaker")):
        raise ValueError(
            f"the recordings have no speakers ({_columns(corpus)}), and without them a model can pass by "
            "recognising people. Add a 'speaker' column, or name the one that says who is speaking with "
            "speaker=NAME. Only if each file is a different person, say so with one_file_each=true"
        )
    return np.searchsorted(sorted(rows_by(corpus, "speaker")), corpus.column("speaker"))


def class_with_one_speaker(corpus: Corpus[Any]) -> str:
    """Words for a message about a class that has a single speaker, or nothing if there is none."""
    for label, rows in rows_by(corpus, "label").items():
        members = corpus.take(rows)
        if not speakers_of(members).any():
            return f"the class '{label}' has only one speaker ({members.column('speaker')[0]})"
    return ""
