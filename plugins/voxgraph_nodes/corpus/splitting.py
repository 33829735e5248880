"""A training part and a test part that share no speaker."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any

from voxgraph import Corpus, Range
from voxgraph_nodes.corpus.columns import cells, rows_by


@dataclass(frozen=True, eq=False)
class Split:
    """Each part is in the corpus's order."""

    train: Corpus[Any]
    test: Corpus[Any]


def split(
    corpus: Corpus[Any],
    *,
    column: str = "speaker",
    test: Annotated[float, Range(above=0, below=1)] = 0.2,
    balance: str | None = None,
    seed: int = 0,
) -> Split:
    """Divide a corpus into `train` and `test`, with no speaker in both. The items' order does not matter.

    Args:
        column: Items that share its value stay together. With `id`, each goes its own way.
        test: The share of the items to test on, as nearly as whole speakers allow.
        balance: A column, such as `label`, whose classes each give that share.
        seed: Another number gives another split.

    >>> parts = split(Corpus.of(range(8), speaker=list("aabbccdd")), test=0.25)
    >>> len(parts.train), len(parts.test), len(set(parts.test.column("speaker")))
    (6, 2, 1)
    """
    groups = rows_by(corpus, column)
    if len(groups) < 2:
        raise ValueError(f"a split needs at least two values of {column}, not {len(groups)}")
    classes = cells(corpus, balance) if balance else [""] * len(corpus)

    def class_then_chance(name: str) -> tuple[str, bytes]:
        counts = Counter(classes[row] for row in groups[name])
        commonest = max(sorted(counts), key=counts.__getitem__)
        return commonest, hashlib.sha256(f"{seed} {name}".encode()).digest()

    # Going class by class, a group is taken whenever that brings the test part nearer its share so far.
    order = sorted(groups, key=class_then_chance)
    chosen, owed = [], 0.0
    for name in order:
        owed += test * len(groups[name])
        if owed >= len(groups[name]) / 2:
            chosen.append(name)
            owed -= len(groups[name])
    chosen = chosen[: len(groups) - 1] or order[-1:]  # neither part may be empty
    tested = {row for name in chosen for row in groups[name]}
    return Split(
        corpus.take(row for row in range(len(corpus)) if row not in tested), corpus.take(sorted(tested))
    )
