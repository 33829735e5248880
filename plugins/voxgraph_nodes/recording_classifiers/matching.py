"""Classes made alike in age, sex or anything else, by leaving out the speakers who have no partner."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from voxgraph import Array, Corpus
from voxgraph_nodes.corpus.cell_values import are_strays, mostly_read, numbers_in, without_missing
from voxgraph_nodes.corpus.columns import cells

T = TypeVar("T")
MATCHED_SET = "Matched Set"  # a column that partners share. No manifest's column has capitals
CALIPER = 0.2  # partners' numbers differ by at most so many standard deviations of the column


def matched(corpus: Corpus[T], columns: Sequence[str]) -> Corpus[T]:
    """Each speaker of the smallest class takes the nearest free partner in every other, closest sets first.

    Text must be equal. A member is a speaker in one class, and has the cells of their first recording there.
    """
    keys = np.column_stack([corpus.column("label"), corpus.column("speaker")])
    members, firsts, member_of = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    points = np.column_stack([_coordinates(cells(corpus.take(firsts), column)) for column in columns])
    classes = [np.flatnonzero(members[:, 0] == label) for label in np.unique(members[:, 0])]
    smallest, *others = sorted(classes, key=len)
    sets = np.full(len(members), -1)  # until a member is taken

    def partners(member: int) -> tuple[float, list[int]]:
        """The distance to the farthest of them, and the nearest free member of each other class."""
        gaps = np.abs(points - points[member])
        distances = np.where((sets < 0) & (gaps <= CALIPER).all(axis=1), gaps.sum(axis=1), np.inf)
        nearest = [rows[distances[rows].argmin()] for rows in others]
        return distances[nearest].max(), nearest

    for member in sorted(smallest.tolist(), key=lambda member: partners(member)[0]):
        distance, nearest = partners(member)
        if np.isfinite(distance):
            sets[[member, *nearest]] = sets.max() + 1
    names, count = " and ".join(columns), sets.max() + 1
    if count < 2:
        raise ValueError(
            f"only {count} of the {len(smallest)} speakers of '{members[smallest[0], 0]}' can be matched in "
            f"{names}. Match on fewer columns, or record speakers who are more alike"
        )
    logging.getLogger("voxgraph").warning(
        f"Matched in {names}: {count} speakers of each class are kept, and {np.sum(sets < 0)} are left out"
    )
    kept = [(item, str(number)) for item, number in zip(corpus.items, sets[member_of.ravel()]) if number >= 0]
    return Corpus(tuple(replace(item, columns={**item.columns, MATCHED_SET: name}) for item, name in kept))


def _coordinates(column: Sequence[str]) -> Array:
    """Numbers in standard deviations, or a whole number for each text. A missing value is NaN."""
    column = without_missing(column)
    if mostly_read(numbers := numbers_in(column), column):
        numbers[are_strays(numbers)] = np.nan  # such as a year of birth among ages
        return numbers / (np.nanstd(numbers) or 1)
    text = np.array([cell.strip().casefold() for cell in column])
    return np.where(text == "", np.nan, np.unique(text, return_inverse=True)[1])
