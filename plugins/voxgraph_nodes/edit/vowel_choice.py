"""Which vowel the other reader says in the place of each of the source's."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from voxgraph import Duration, Examples, Range, Scores, Segments, Table, internal, ms
from voxgraph_nodes.dtw.warp import Warp
from voxgraph_nodes.phones import is_vowel, plain


@internal
def choose_vowels(
    labels: Segments,
    heard: Scores,
    warp: Warp,
    bank: Examples,
    *,
    shortest: Annotated[Duration, Range(ms(0))] = ms(40),
    vowels: Sequence[str] = (),
) -> Table:
    """List the source's vowels that the other reader says as another: `start`, `end`, `old` and `new`.

    Args:
        labels: The source's phones.
        heard: The other reading's scores. The frames that match a vowel choose between it and the
            bank's vowels. The commonest wins, and a tie goes to the vowel that is there.
        warp: From the source to the other reading.
        bank: The takes that new vowels can come from.
        shortest: A shorter vowel is left alone.
        vowels: Labels that are vowels, besides those of ARPAbet, TIMIT and IPA.
    """
    in_bank = {plain(name): name for name in bank.names if is_vowel(name, vowels)}
    if not in_bank:
        raise ValueError(f"none of the phones {' '.join(bank.names)} is a known vowel. Name some: vowels=a,b")
    names = np.array([plain(column) for column in heard.columns])
    if in_bank.keys().isdisjoint(names):
        raise ValueError(f"the model knows none of the bank's vowels ({' '.join(in_bank.values())})")
    likeliest = names[heard.data.argmax(axis=1)]
    spans = np.searchsorted(heard.times, [warp.map_times(labels.starts), warp.map_times(labels.ends)]).T
    edits = []
    for (start, end, label), (first, stop) in zip(labels, spans):
        if end - start < shortest.seconds - 1e-9 or not is_vowel(label, vowels):
            continue
        old, counts = plain(label), Counter(likeliest[first:stop].tolist())
        new = max([old, *(name for name in counts if name in in_bank)], key=counts.__getitem__)
        if new != old:
            edits.append((start, end, in_bank.get(old, label), in_bank[new]))
    return Table.of(("start", "end", "old", "new"), edits)
