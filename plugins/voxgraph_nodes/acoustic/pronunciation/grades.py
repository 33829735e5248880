"""How well each expected phone and word was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

import numpy as np

from voxgraph import Audio, Range, Scorer, Segments, Table, Tiers, flag, formerly
from voxgraph_nodes.acoustic.any_scorer import acoustic_model, given_or_bundled
from voxgraph_nodes.acoustic.bundled import Accent, Bundled, english_grader
from voxgraph_nodes.acoustic.inventory import SILENCE, same_phone
from voxgraph_nodes.acoustic.pronunciation.evidence import phone_evidence
from voxgraph_nodes.acoustic.pronunciation.flaps import are_flaps
from voxgraph_nodes.acoustic.pronunciation.grader import JUST_WRONG, PASS, Sound, marks_of
from voxgraph_nodes.acoustic.pronunciation.reading import Reading
from voxgraph_nodes.acoustic.pronunciation.rhoticity import with_silent_rs, with_sounded_rs
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import is_pause

OVERHANG_SECONDS = 0.05  # how far the last phone may run past the recording


@dataclass(frozen=True, eq=False)
class Grades:
    """Scores run from 0 to 1, and under 0.5 means wrong or missing.

    Args:
        scores: A row for each expected phone, in order, with the phone that was heard in place of a wrong
            one, and any that was added after it.
        words: A row for each word, with the lowest score of its phones.
        worst: The lowest rows of `scores`, the worst first.
    """

    scores: Table
    words: Table
    worst: Table


@formerly(bundled="0.1.0")
def pronounce(
    audio: Audio,
    alignment: Tiers,
    model: Scorer | None = None,
    reading: Reading | None = None,
    scores: Sequence[StateScores] = (),
    *,
    worst: Annotated[int, Range(0)] = 10,
    accent: Accent = "american",
    bundled: Bundled = "network",
) -> Grades:
    """Score each phone and word of an alignment. Under 0.5 means wrong or missing.

    The model is any scorer of phones, by default the bundled English one.

    Args:
        reading: From `find_said_words`. The words that it did not find are put back, with a score of 0.
        scores: From `score_states`, which saves listening again.
        worst: How many phones to list as the worst.
        accent: The one aimed at, which chooses the bundled model's grader. In `british`, most r's are silent.
        bundled: Which English model serves if none is given.
    """
    if bundled != "network":  # The others have no grader for each accent.
        model = given_or_bundled(model, bundled)
    spans, words = [span for span in alignment["phones"] if not is_pause(span[2])], alignment["words"]
    if not spans and not reading:
        raise ValueError("the tier 'phones' is empty, so there is nothing to score")
    phones = Segments.of(spans, audio.duration)
    sounds = scored(audio, phones, words, model, scores, accent) if spans else []
    if reading:
        sounds = list(with_unsaid(sounds, reading))
    table = Table.of(Sound._fields, sounds)
    rows = [word_row(list(own)) for number, own in groupby(sounds, lambda sound: sound.word_number) if number]
    by_word = Table.of(("start", "end", "word_number", "word", "phones", "heard", "score"), rows)
    return Grades(table, by_word, table.take(np.argsort(table["score"], kind="stable")[:worst]))


def scored(
    audio: Audio,
    phones: Segments,
    words: Segments,
    scorer: Scorer | None,
    scores: Sequence[StateScores],
    accent: Accent,
) -> list[Sound]:
    if phones.ends[-1] > audio.duration + OVERHANG_SECONDS:
        raise ValueError(
            f"the phones run to {phones.ends[-1]:g} s, but the recording ends at {audio.duration:g} s"
        )
    model = acoustic_model(scorer)
    if len(scores) != 1 or scores[0].states.clock.duration != audio.duration:
        scores = [StateScores(states := model.evidence(audio), model.phone_posteriors(states))]
    if not len(scores[0].states):
        raise ValueError(f"a recording of {audio.duration:g} s is too short to score")
    owners = words.at((phones.starts + phones.ends) / 2)
    evidence = phone_evidence(scores[0], phones, owners)
    if lacking := sorted({phone for phone in phones.labels if not same_phone(phone, model.labels)}):
        flag(f"the model lacks {' '.join(lacking)}, so the nearest phones that it has were scored instead")
    rivals, names, labels = evidence.rivals, (*model.labels, SILENCE), (*words.labels, "")
    likeliest = np.take(names, rivals.instead.argmax(axis=1))
    flaps = are_flaps(phones, evidence, likeliest) & (scorer is None)
    likeliest[flaps] = "D"  # as the English hear a flap, for whom it is a fault
    grader = english_grader(accent) if scorer is None else model.grader
    marks = marks_of(evidence, grader, flaps & (accent == "american"))
    sounds = []
    for row, ((start, end, phone), owner) in enumerate(zip(phones, owners.tolist())):
        score, extra = round(float(marks.scores[row]), 3), names[rivals.after[row].argmax()]
        heard = str(likeliest[row]) if score < PASS and rivals.best[row] > 0 else phone
        # A wrong sound could also be taken for the right one with another beside it, but fits better alone.
        leads = rivals.after[row].max() > rivals.best[row : row + 2].max()
        added = extra if marks.joins[row] < PASS and leads and not is_pause(extra) else ""
        sounds.append(Sound(start, end, owner + 1, labels[owner], phone, heard, score, added))
    if accent == "british":
        return list(with_silent_rs(sounds, rivals, model.labels))
    return list(with_sounded_rs(sounds, rivals, names)) if scorer is None else sounds


def with_unsaid(sounds: Sequence[Sound], reading: Reading) -> Iterator[Sound]:
    """The sounds of the words that were said, numbered among all, and between them those of the others."""
    aligned, time = groupby(sounds, lambda sound: sound.word_number), 0.0
    for number, (word, said) in enumerate(zip(reading.words, reading.said), 1):
        if said:
            for sound in next(aligned)[1]:
                time = sound.end
                yield sound._replace(word_number=number)
        else:
            yield from (
                Sound(time, time, number, word.label, p, SILENCE, 0.0) for p in word.pronunciations[0]
            )


def word_row(sounds: Sequence[Sound]) -> tuple[object, ...]:
    """A word is as bad as its worst sound, and one with a sound too many is wrong."""
    phones = " ".join(sound.phone for sound in sounds)
    heard = " ".join(f"{sound.heard} {sound.added}".strip() for sound in sounds)
    score = min(min(sound.score, JUST_WRONG) if sound.added else sound.score for sound in sounds)
    return sounds[0].start, sounds[-1].end, sounds[0].word_number, sounds[0].word, phones, heard, score
