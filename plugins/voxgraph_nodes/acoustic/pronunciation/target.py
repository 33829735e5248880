"""The sounds that a learner aims at."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from voxgraph import Audio, Recording, Scorer, internal
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.bundled import Accent, stressed_lexicon
from voxgraph_nodes.acoustic.pronunciation.british import SPLITS, VOWELS_BEFORE_R, BritishReader
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.acoustic.text.given_phones import with_phones
from voxgraph_nodes.acoustic.text.lexicon import Lexicon, Pronunciation
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Reader, Word
from voxgraph_nodes.phones import is_vowel, unstressed


@internal
def expect_sounds(
    audio: Audio,
    utterances: Sequence[Utterance],
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    accent: Accent = "american",
    other_sets: Sequence[Literal["BATH", "LOT"]] = (),
    phones_column: str = "phones",
) -> list[Utterance]:
    """Give each word the pronunciations of the accent that is aimed at. Those of `lexicon` stay as they are.

    Args:
        accent: `british` is that of the south of England.
        other_sets: The sets of words whose vowel is the other accent's, as BATH is in the north of England.
        phones_column: A manifest column that, where it is filled in, fixes the phones that are expected.
    """
    utterances = [
        replace(one, words=tuple(word for word in one.words if word.pronunciations)) for one in utterances
    ]
    if isinstance(audio, Recording) and (expected := audio.columns.get(phones_column, "").split()):
        return with_phones(utterances, expected)
    if accent == "american" and not other_sets:
        return list(utterances)
    if acoustic_model(model).lexicon is not None:
        raise ValueError(
            "a British or learnt accent is made from the bundled lexicon, but this model has its own"
        )
    return [
        replace(utterance, words=in_accent(utterance.words, lexicon, accent, other_sets))
        for utterance in utterances
    ]


@lru_cache(maxsize=4096)
def stressed_ways(label: str, accent: Accent) -> tuple[Pronunciation, ...]:
    """The ways to say an English word, with their stress."""
    reader = BritishReader if accent == "british" else Reader
    return reader([stressed_lexicon()]).say(label).pronunciations


def in_accent(
    words: Sequence[Word], lexicon: Lexicon | None, accent: Accent, other_sets: Sequence[str]
) -> tuple[Word, ...]:
    changed = []
    for word, following in zip(words, [*words[1:], None]):
        if not (lexicon and lexicon[word.label]):
            ways = mixed_ways(word.label, accent, other_sets)
            if accent == "british" and following and is_vowel(following.pronunciations[0][0]):
                ways += [(*way, "R") for way in ways if way[-1] in VOWELS_BEFORE_R]  # which may link the two
            word = replace(word, pronunciations=tuple(dict.fromkeys(ways)))
        changed.append(word)
    return tuple(changed)


def mixed_ways(label: str, accent: Accent, other_sets: Sequence[str]) -> list[Pronunciation]:
    """A word's ways in an accent, but for the vowels of some sets of words, which are the other accent's."""
    ways = [tuple(map(unstressed, way)) for way in stressed_ways(label, accent)]
    if not other_sets:
        return ways
    is_american = accent == "american"
    other = list(map(unstressed, stressed_ways(label, "british" if is_american else "american")[0]))
    swaps = [pair if is_american else pair[::-1] for pair, name in SPLITS.items() if name in other_sets]
    paired = (zip(way, (other[place] for place in counterparts(way, other))) for way in ways)
    return [tuple(theirs if (own, theirs) in swaps else own for own, theirs in pairs) for pairs in paired]
