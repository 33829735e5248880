"""What a manifest must say before anything can be learnt from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from voxgraph import Array, Audio, Corpus, flag
from voxgraph_nodes.corpus.cell_values import are_strays, mostly_read, numbers_in, without_missing
from voxgraph_nodes.corpus.columns import column_names, rows_by
from voxgraph_nodes.recording_classifiers.matching import matched

MOST_CLASSES, MOST_NAMED = 200, 5
MOST_CODES = 10  # more different numbers than this are measurements
# Where the labels are numbers to be learnt, this column holds their name. No manifest's column has capitals.
SCORE_NAME = "Score Name"
LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")  # which a spreadsheet drops


def labelled(
    audio: Corpus[Audio],
    *,
    label: str = "label",
    score: str | None = None,
    speaker: str = "speaker",
    one_file_each: bool = False,
    match: Sequence[str] = (),
) -> Corpus[Audio]:
    """Check, before any sound is read, that every recording has a speaker, and a label or a score.

    Args:
        label: The manifest's column that holds the class to be learnt.
        score: A column of numbers to be learnt in place of a class.
        speaker: The column that says who is speaking.
        one_file_each: States that every recording is of a different person, so no speaker column is needed.
        match: Columns such as `age` and `sex`. Only speakers with a partner in every other class are kept.
    """
    if score and (match or label != "label"):
        raise ValueError("score= learns a number, while label= and match= are for classes. Leave one out")
    column, speaker = (" ".join(name.split()).casefold() for name in (score or label, speaker))
    labels = _labels(audio, column, numeric=bool(score))
    if speaker == "id":
        raise ValueError("a column called 'id' names the recordings. Rename it to 'speaker'")
    if speaker != "speaker":
        rows_by(audio, speaker)  # refuses an empty cell
    items = []
    for item, what, who in zip(audio.items, labels, audio.classes(speaker)):
        columns = {name: cell for name, cell in item.columns.items() if name != column}
        if "label" in columns:
            columns["recording_label"] = columns["label"]
        columns |= {"label": what, SCORE_NAME: column} if score else {"label": what}
        if who or one_file_each:
            columns |= dict.fromkeys([speaker, "speaker"], who or item.id)  # per= takes either name
        items.append(replace(item, columns=columns))
    examples = replace(audio, items=tuple(items))
    speakers_of(examples)  # refuses a sheet with no speakers
    if not score_name(examples):
        _refuse_measurements(labels, column)
        classes_of(examples)  # refuses one class, or too many
    return matched(examples, match) if match else examples


def _labels(corpus: Corpus[Any], column: str, numeric: bool) -> list[str]:
    """Each item's label. One that has none fails as an unreadable file does, so that it can be skipped."""
    if column not in column_names(corpus.items):
        raise ValueError(
            f"the recordings have no '{column}' column ({_columns(corpus)}). Name the one to learn in full: "
            'label="NAME" for classes, or score="NAME" for a number'
        )
    if not any(corpus.column(column)):
        raise ValueError(f"the column '{column}' is empty. If it holds formulas, save it again from Excel")
    labels = without_missing(corpus.column(column))
    numbers = numbers_in(labels)
    if numeric:
        _flag_strays(corpus, numbers, column)
        labels = [f"{number:.15g}" if np.isfinite(number) else "" for number in numbers]
        if len(set(labels) - {""}) < 2:
            raise ValueError(
                f"the column '{column}' has no two different numbers: its first cell is "
                f"'{corpus.column(column)[0]}'. Write bare numbers or, for classes, use label="
            )
    else:  # Whole numbers that gave none are codes for a missing label.
        labels = ["" if _is_whole(cell) and np.isnan(own) else cell for cell, own in zip(labels, numbers)]
    if not all(labels):
        rows = corpus.holding(zip(corpus.ids, corpus.column(column), labels))
        rows.map(partial(_check_label, what=f"number for {column}" if numeric else column)).load()
    return labels if numeric else corpus.classes(column)


def _check_label(row: tuple[str, str, str], what: str) -> None:
    id, written, label = row
    if not label:
        cell = f"'{written}', a code for a missing one" if _is_whole(written) else f"'{written}'"
        raise ValueError(f"'{id}' has no {what}: its cell is {cell}. Fill it in, or leave the row out")


def _is_whole(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d{1,9}", cell))


def _flag_strays(corpus: Corpus[Any], numbers: Array, column: str) -> None:
    """A slip such as 450 for 45 would outweigh all the other scores."""
    if (strays := are_strays(numbers)).any():
        rows, rest = np.flatnonzero(strays), numbers[~strays]
        named = ", ".join(f"'{corpus.items[row].id}' has {numbers[row]:g}" for row in rows[:MOST_NAMED])
        flag(
            f"for {column}, {named}, and most have {np.nanmin(rest):g} to {np.nanmax(rest):g}. Such scores "
            "outweigh the rest, so correct them or leave their rows out"
        )


def _refuse_measurements(cells: Sequence[str], column: str) -> None:
    """Refuse numbers as classes, unless they are a few whole ones that recur, as codes and grades do."""
    labels = list(set(cells))
    numbers, most = numbers_in(labels), min(MOST_CODES, len(cells) / 2)
    if len(labels) > 3 and mostly_read(numbers, labels) and (len(labels) > most or np.any(numbers % 1 > 0)):
        raise ValueError(
            f"'{column}' holds {len(labels)} different numbers, and each would be a class. "
            f"To learn a number, give score={column}. If they are codes for classes, write them as words"
        )


def score_name(corpus: Corpus[Any]) -> str:
    """The name of the number that is to be learnt, or nothing if the labels are classes."""
    return corpus.items[0].columns.get(SCORE_NAME, "") if corpus.items else ""


def _columns(corpus: Corpus[Any]) -> str:
    return f"their columns: {', '.join(column_names(corpus.items)) or 'none'}"


def classes_of(corpus: Corpus[Any]) -> tuple[tuple[str, ...], Array]:
    """The labels in order, and each item's place among them.

    >>> labels, classes = classes_of(Corpus.of(range(3), label=["well", "cold", "well"]))
    >>> labels, classes.tolist()
    (('cold', 'well'), [1, 0, 1])
    """
    if name := score_name(corpus):
        raise ValueError(f"this step is for classes, and '{name}' is a number. Use label=, or another recipe")
    labels = tuple(sorted(rows_by(corpus, "label")))
    if len(labels) < 2:
        raise ValueError(
            f"every recording has the label '{''.join(labels)}'. "
            "Learning needs two classes or more: add recordings to compare these with"
        )
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"there are {len(labels):,} different labels, and the limit is {MOST_CLASSES}. "
            "A label is a class, such as healthy or hoarse. To learn a number, give score=COLUMN"
        )
    return labels, np.searchsorted(labels, corpus.column("label"))


def speakers_of(corpus: Corpus[Any]) -> Array:
    """Each item's speaker, numbered in the order of their names. `P07` and `P7` may be one, and count so.

    >>> speakers_of(Corpus.of(range(4), speaker=["bob", "ann", "P07", "P7"])).tolist()
    [2, 1, 0, 0]
    """
    if not any(corpus.column("speaker")):
        raise ValueError(
            f"the recordings have no speakers ({_columns(corpus)}), and without them a model can pass by "
            "recognising people. Add a 'speaker' column, or name the one that says who is speaking with "
            "speaker=NAME. A column called 'id' names the recordings, so rename it if it means people. "
            "Only if each file is a different person, say so with one_file_each=true"
        )
    people: dict[str, int] = {}
    numbers = {
        name: people.setdefault(LEADING_ZEROS.sub("", name), len(people))
        for name in sorted(rows_by(corpus, "speaker"))
    }
    return np.array([numbers[name] for name in corpus.column("speaker")])


def class_with_one_speaker(corpus: Corpus[Any]) -> str:
    """Words for a message about a class that has a single speaker, or nothing if there is none."""
    kind = "the score" if score_name(corpus) else "the class"
    for label, rows in rows_by(corpus, SCORE_NAME if score_name(corpus) else "label").items():
        members = corpus.take(rows)
        if not speakers_of(members).any():
            return f"{kind} '{label}' has only one speaker ({members.column('speaker')[0]})"
    return ""
