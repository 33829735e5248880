"""What a learner should practise, and their text with its wrong words in red."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated

import numpy as np

from voxgraph import Audio, Corpus, Figure, Passage, Range, Table, Tiers, Timeline, internal
from voxgraph_nodes.acoustic.pronunciation.advice import advice_on, named
from voxgraph_nodes.figures.cards import Card, counted, listed, sentence
from voxgraph_nodes.figures.tiers import spans

NAME = "recording"
WRONG_SHADES = (-1.0, -0.6)  # at a score of 0 and just under `fair`, so that whatever is wrong stands out
MOST_CARDS = 12


def advice_by_word(scores: Table, faults: Table | None, fair: float) -> dict[int, list[str]]:
    """With no `faults`, it is worked out from the phones that score badly."""
    rows = scores.take(scores["score"] < fair) if faults is None else faults
    said = (
        map(advice_on, rows["phone"].tolist(), rows["heard"].tolist())
        if faults is None
        else rows["advice"].tolist()
    )
    advice = defaultdict(list)
    for number, text in zip(rows["word_number"].tolist(), said):
        advice[number].append(sentence(text))
    return advice


def marked(words: Table, advice: dict[int, list[str]], fair: float) -> Passage:
    notes = (
        "\n".join(advice.get(number, ())) or f"“{word}” scored {score:.2f} out of 1."
        for number, word, score in zip(*(words[name].tolist() for name in ("word_number", "word", "score")))
    )
    wrong = (words["score"] < fair) | np.isin(words["word_number"], list(advice))
    shades = np.where(wrong, np.interp(words["score"], [0, fair], WRONG_SHADES), 0)
    return Passage(tuple(words["word"].tolist()), {NAME: spans(words)}, shades, tuple(notes))


def title_of(sound: str) -> str:
    """Of a fault's `sound`, which is a phone or a few words."""
    return (
        f"not adding {named(sound.split()[1])}"
        if sound.startswith("added ")
        else sound
        if " " in sound
        else named(sound)
    )


@internal
def draw_pronunciation(
    audio: Audio,
    alignment: Tiers,
    scores: Table,
    words: Table,
    faults: Table | None = None,
    practice: Table | None = None,
    *,
    fair: Annotated[float, Range(above=0, below=1)] = 0.5,
) -> Figure:
    """Show the words that `pronounce` found wrong, each with what to do, and then the whole text.

    Args:
        scores: A row for each phone, and `words` one for each word.
        faults: From `advise`, as is `practice`.
        fair: Lower scores are red.
    """
    advice = advice_by_word(scores, faults, fair)
    text = marked(words, advice, fair)
    wrong = words.take(np.asarray(text.shades) < 0)
    # Words that were not said are plain to see in the text, and have no sound to play.
    said = wrong.take(wrong["end"] > wrong["start"])
    cards = replace(marked(said.take(np.argsort(said["score"])[:MOST_CARDS]), advice, fair), listed=True)
    title = (
        f"{len(wrong)} of {counted(len(words), 'word')} need{'s' if len(wrong) == 1 else ''} work"
        if len(wrong)
        else "Every word passed"
    )
    if practice is not None and len(practice):
        first = practice["sound"][0]
        title += ". Some were not heard" if first == "unsaid words" else f". Start with {title_of(first)}"
    caption = "Click a word to hear how you said it."
    if len(said) > MOST_CARDS:
        caption += f" The worst {MOST_CARDS} come first. Each red word in the text has its advice too."
    whole = Figure((text, Timeline(NAME, audio, {"alignment": alignment})), "The whole text")
    return Figure((cards, whole), title, caption)


@internal
def draw_readings(faults: Corpus[Table]) -> Figure | None:
    """List what is wrong in the most readings of a corpus, each with its worst case. Of one, draw nothing."""
    if len(faults) < 2:
        return None
    cases = defaultdict(list)
    for item in faults.entries():
        for start, end, _, word, _, sound, _, score, advice in item.value.rows():
            cases[sound].append((score, Card(word, sentence(advice), item.id, (start, end))))
    readings = {sound: len({card.id for _, card in own}) for sound, own in cases.items()}
    commonest, cards = sorted(readings, key=lambda sound: -readings[sound])[:MOST_CARDS], []
    for sound in commonest:
        _, card = min(cases[sound])
        note = f"In {counted(readings[sound], 'reading')}, such as “{card.title}” in {card.id}. {card.note}"
        cards.append(card._replace(title=sentence(title_of(sound))[:-1], note=note))
    title = (
        f"Across {len(faults):,} readings, start with {title_of(commonest[0])}"
        if cards
        else "Every word passed"
    )
    return Figure((listed(cards),), title, "Click a card to hear its worst case." if cards else "")
