"""The sounds that a learner aims at."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from voxgraph import Audio, Recording, Scorer, internal
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.bundled import Accent, stressed_lexicon
from voxgraph_nodes.acoustic.pronunciation.british import VOWELS_BEFORE_R, BritishReader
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
    phones_column: str = "phones",
) -> list[Utterance]:
    """Give each word the pronunciations of the accent that is aimed at. Those of `lexicon` stay as they are.

    Args:
        accent: `british` is that of the south of England.
        phones_column: A manifest column that, where it is filled in, fixes the phones that are expected.
    """
    if isinstance(audio, Recording) and (expected := audio.columns.get(phones_column, "").split()):
        return with_phones(utterances, expected)
    if accent == "american":
        return list(utterances)
    if acoustic_model(model).lexicon is not None:
        raise ValueError("accent=british is made from the bundled lexicon, but this model has its own")
    return [replace(utterance, words=in_british(utterance.words, lexicon)) for utterance in utterances]


@lru_cache(maxsize=4096)
def stressed_ways(label: str, accent: Accent) -> tuple[Pronunciation, ...]:
    """The ways to say an English word, with their stress."""
    reader = BritishReader if accent == "british" else Reader
    return reader([stressed_lexicon()]).say(label).pronunciations


def in_british(words: Sequence[Word], lexicon: Lexicon | None) -> tuple[Word, ...]:
    changed = []
    for word, following in zip(words, [*words[1:], None]):
        if lexicon and lexicon[word.label]:
            changed.append(word)
            continue
        ways = [tuple(map(unstressed, way)) for way in stressed_ways(word.label, "british")]
        if following and is_vowel(following.pronunciations[0][0]):  # an r may link the two
            ways += [(*way, "R") for way in ways if way[-1] in VOWELS_BEFORE_R]
        changed.append(replace(word, pronunciations=tuple(dict.fromkeys(ways))))
    return tuple(changed)
