"""Which recordings train and which test, and the refusal of any division that lets a model cheat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from voxgraph import Array, Corpus, flag
from voxgraph_nodes.corpus.columns import cells, rows_by
from voxgraph_nodes.recording_classifiers.folds import speaker_folds
from voxgraph_nodes.recording_classifiers.labels import class_with_one_speaker, score_name, speakers_of
from voxgraph_nodes.recording_classifiers.models import models_within

SPELLINGS = {
    "train": ("train", "training"),
    "development": ("development", "devel", "dev", "validation", "valid", "val"),
    "test": ("test", "testing", "eval", "evaluation"),
}
PARTS = {spelling: part for part, spellings in SPELLINGS.items() for spelling in spellings}


@dataclass(frozen=True, eq=False)
class Round:
    """One training and its test, as masks over the corpus. Only a `final` round counts towards the result."""

    name: str
    trained: Array
    tested: Array
    final: bool = True


def plan_rounds(corpus: Corpus[Any], split: str | None, folds: int, seed: int) -> list[Round]:
    """By the user's own split if there is one, and otherwise by folds of speakers."""
    names = corpus.column("speaker")
    if twins := first_clash([str(number) for number in speakers_of(corpus)], names):
        flag(f"speakers such as '{names[twins[0]]}' and '{names[twins[1]]}' were taken for one person")
    if split:
        return _rounds_of_split(corpus, split)
    if reason := class_with_one_speaker(corpus):
        raise ValueError(
            f"{reason}, who cannot be both learnt from and tested. "
            "Add speakers to that class, or leave it out"
        )
    tested = speaker_folds(corpus, folds, seed)
    return [Round(str(number), ~mask, mask) for number, mask in enumerate(tested, 1)]


def _rounds_of_split(corpus: Corpus[Any], column: str) -> list[Round]:
    """Development is tested after learning from train, and test after learning from both."""
    for cell, rows in rows_by(corpus, column).items():
        if cell.casefold() not in PARTS:
            raise ValueError(
                f"the {column} of '{corpus.items[rows[0]].id}' is '{cell}'. Write train, development or test"
            )
    parts = np.array([PARTS[cell.casefold()] for cell in cells(corpus, column)])
    if clash := first_clash([str(number) for number in speakers_of(corpus)], parts.tolist()):
        raise ValueError(
            f"speaker '{corpus.column('speaker')[clash[0]]}' is in both {' and '.join(parts[clash])}, so the "
            f"model could pass by recognising them. Give all of a speaker's recordings the same {column}"
        )
    train, development, test = (parts == part for part in SPELLINGS)
    if train.all() or not train.any():
        raise ValueError(f"the column '{column}' needs some recordings marked train, and some marked test")
    unlearnt = set(corpus.column("label")) - set(np.array(corpus.column("label"))[train].tolist())
    if unlearnt and not score_name(corpus):
        raise ValueError(
            f"no recording of the class '{min(unlearnt)}' is marked train. Move some speakers there"
        )
    rounds = [Round("development", train, development, final=not test.any()), Round("test", ~test, test)]
    return [planned for planned in rounds if planned.tested.any()]


def refuse_copies(corpus: Corpus[Any], digests: Sequence[str]) -> None:
    """The same sound under two speakers' names could fall on both sides of any split."""
    if clash := first_clash(digests, corpus.column("speaker")):
        first, second = (f"'{corpus.ids[row]}' (speaker {corpus.column('speaker')[row]})" for row in clash)
        raise ValueError(
            f"{first} and {second} are the same recording, which could be both learnt from and tested. "
            "Remove one, or correct its speaker"
        )


def refuse_trained_on(holder: object, tested: dict[str, str], saved: bool = False) -> None:
    """Refuse a recipe or model if any model within it learnt from a tested recording, given as digest: id."""
    for model in models_within(holder):
        if heard := [tested[digest] for digest in model.trained_on if digest in tested]:
            fault = f"was trained on {len(heard)} of the recordings to be tested, such as '{heard[0]}'"
            raise ValueError(
                f"the model {fault}. Leave out every recording of the people that it learnt from"
                if saved
                else f"the recipe holds a model ({type(model).__name__}) that {fault}. "
                "Train that model on other speech"
            )


def first_clash(keys: Sequence[str], sides: Sequence[str]) -> list[int]:
    """The first two rows that share a key but not a side, if there are any."""
    firsts: dict[str, int] = {}
    for row, key in enumerate(keys):
        if key and sides[firsts.setdefault(key, row)] != sides[row]:
            return [firsts[key], row]
    return []
