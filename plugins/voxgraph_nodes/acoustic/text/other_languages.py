"""Words whose phones the user gives in another alphabet than the bundled lexicon's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, groupby

from voxgraph import Audio, Recording, flag
from voxgraph_nodes.acoustic.text.lexicon import Lexicon, Pronunciation
from voxgraph_nodes.acoustic.text.words import WORD, Word, shape
from voxgraph_nodes.phones import (
    alphabet_of,
    is_pause,
    not_understood,
    respelt,
    split_ipa,
    without_delimiters,
)

MOST_LISTED = 20
MOST_GUESSED = 0.2  # English prose seldom lacks this share of its words, and German or French nearly always
ENGLISH_ENDINGS = ("ed", "ing", "'s")  # Word lists have such rarities as "hayed" and "hoed".


def given_phones(audio: Audio, column: str) -> list[str]:
    """The labels in a cell. IPA with no spaces inside its words is split, with `|` after each word."""
    if not isinstance(audio, Recording):
        return []
    labels = without_delimiters(audio.columns.get(column, "")).split()
    words = audio.transcript.text.split() if audio.transcript else []
    if 0 < len(labels) <= len(words) and not_understood(labels) and all(runs := list(map(split_ipa, labels))):
        return [label for run in runs for label in (*run, "|")]
    return labels


def by_word(phones: Sequence[str]) -> list[Pronunciation]:
    """The runs of phones between the signs `|` or `#`, without any pauses."""
    runs = (run for between, run in groupby(phones, ("|", "#").__contains__) if not between)
    return list(filter(None, (tuple(filterfalse(is_pause, run)) for run in runs)))


def spelt_out(text: str, phones: Sequence[str]) -> Lexicon:
    """A text's words, in whatever script, if there is a run of phones for each."""
    words = [text[slice(*found.span())] for found in WORD.finditer("".join(map(shape, text)))]
    runs = by_word(phones)
    return Lexicon.of(zip(words, runs) if len(words) == len(runs) else ())


def english_guesses(words: Sequence[Word], lexicon: Lexicon) -> dict[Word, Word]:
    """Those that a lexicon in IPA or SAMPA left to the English one, as guesses in its own alphabet."""
    guesses, own, alphabet = {}, set(lexicon.phones), alphabet_of(lexicon.phones)
    for word in dict.fromkeys(words):
        if not all(map(own.issuperset, word.pronunciations)):
            ways = tuple(tuple(respelt(phone, alphabet) for phone in way) for way in word.pronunciations)
            guesses[word] = replace(word, pronunciations=ways, guessed=True)
    if missing := list(dict.fromkeys(word.label for word in guesses if not word.aside)):
        flag(
            f"the lexicon lacks these words, so they were read as English: {listed(missing)}. Add them to it"
        )
    return guesses


def flag_other_language(words: Sequence[Word]) -> None:
    """Read as English, another language fits its sound as well as a learner's English does."""
    labels = [word.label for word in words if word.guessed and not word.aside]
    guessed = [label for label in labels if not label.lower().endswith(ENGLISH_ENDINGS)]
    if len(set(guessed)) > 1 and len(guessed) > MOST_GUESSED * sum(not word.aside for word in words):
        named = listed(list(dict.fromkeys(guessed)))
        flag(f"the text may not be English, but was read so. Add these words with lexicon=FILE: {named}")


def listed(words: Sequence[str]) -> str:
    return " ".join(words[:MOST_LISTED]) + (" ..." if len(words) > MOST_LISTED else "")
