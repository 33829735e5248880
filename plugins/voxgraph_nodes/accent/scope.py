"""Where the source is to change, in what, and how much."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Literal, get_args

import numpy as np

from voxgraph import Array, Frames, Range, Segments, flag, internal
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.accent.reading import labelled
from voxgraph_nodes.phones import is_vowel, plain

Aspect = Literal["spectrum", "timing", "intonation"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


@internal
def scope(
    match: Frames,
    labels: Labels,
    *,
    strength: Annotated[float, Range(0, 3)] = 1,
    change: Sequence[Aspect] = ASPECTS,
    phones: Sequence[str] = (),
    words: Sequence[str] = (),
) -> Frames:
    """How much each frame's `spectrum`, `timing` and `intonation` are to change. Without trust, not at all.

    Args:
        strength: 0 changes nothing, 1 goes to the other reader's accent, and up to 3 exaggerates it.
        change: Any of spectrum, timing and intonation.
        phones: Change only these phones. `vowels` and `consonants` stand for all of them.
        words: Change only these words.
    """
    if words and all(map(str.isdecimal, labels.words.labels)) and not all(map(str.isdecimal, words)):
        raise ValueError("words can be chosen only when they are known. Give text= or transcript= as well")
    wanted = chosen(labels.phones, phones, phone_names, match.times)
    wanted &= chosen(labels.words, words, word_names, match.times)
    data = np.zeros((len(match), len(ASPECTS)), np.float32)
    for aspect in change:
        data[wanted, ASPECTS.index(aspect)] = strength * match.column("trust")[wanted]
    return replace(match, data=data, columns=ASPECTS)


def chosen(tier: Segments, wanted: Sequence[str], names: Callable[[str], list[str]], times: Array) -> Array:
    """Whether each time lies in a wanted segment. `names` gives all that a label goes by, its own first."""
    if not wanted:
        return np.ones(len(times), bool)
    keys = {names(label)[0]: label for label in wanted}
    known = {label: set(names(label)) for label in set(tier.labels)}
    found = set().union(*known.values())
    if absent := ", ".join(f"'{label}'" for key, label in keys.items() if key not in found):
        if found.isdisjoint(keys):
            raise ValueError(f"the source's {tier.name} do not include {absent}, so nothing would change")
        flag(f"the source's {tier.name} do not include {absent}")
    return labelled(tier, lambda label: not known[label].isdisjoint(keys), times)


def phone_names(label: str) -> list[str]:
    return [plain(label).casefold(), "vowels" if is_vowel(label) else "consonants"]


def word_names(label: str) -> list[str]:
    return [re.sub(r"\W", "", unicodedata.normalize("NFC", label)).casefold()]
