"""One result for each speaker, or for each value of another column."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from voxgraph import Corpus, Item
from voxgraph_nodes.corpus.columns import rows_by

U = TypeVar("U")
UNFIT_FOR_A_FILE = re.compile(r'[\0-\x1f\\/<>:"|?*%~]|^\.')


def group(corpus: Corpus[Any], *, each: Callable[[Corpus[Any]], U], column: str = "speaker") -> Corpus[U]:
    """Reduce each group of items to one result, such as a model for each speaker.

    A result's id is its group's value, and it keeps the columns on which the whole group agrees.

    Args:
        each: A node or pipeline that takes a corpus.
        column: The items of a group share its value.

    >>> totals = group(Corpus.of([1, 2, 4], speaker=["ann", "bob", "ann"]), each=sum)
    >>> totals.ids, list(totals)
    (['ann', 'bob'], [5, 2])
    """
    results = []
    seen: Counter[str] = Counter()
    for value, rows in rows_by(corpus, column).items():
        members = corpus.take(rows)
        shared = {
            name: cell for name, cell in members.items[0].columns.items() if {*members.column(name)} == {cell}
        }
        # Ids name files, and some file systems do not tell `E` from `e`.
        id = UNFIT_FOR_A_FILE.sub(lambda sign: f"%{ord(sign[0]):02X}", value)
        seen[id.casefold()] += 1
        if (namesakes := seen[id.casefold()]) > 1:
            id += f"~{namesakes}"
        try:
            results.append(Item(id, shared, each(members)))
        except ValueError as error:
            raise ValueError(f"{column} '{value}': {error}") from error
    return replace(corpus, items=tuple(results))
