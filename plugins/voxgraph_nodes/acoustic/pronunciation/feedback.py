"""Every fault of a reading with a sentence about it, and the few that are most worth practising."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from voxgraph import Range, Table, flag, internal
from voxgraph_nodes.acoustic.pronunciation.advice import advice_on, named
from voxgraph_nodes.acoustic.pronunciation.grader import JUST_WRONG, PASS, Sound
from voxgraph_nodes.acoustic.text.other_languages import listed
from voxgraph_nodes.phones import is_pause, plain

MOST_EXAMPLES = 4  # of words, for a sound to practise
BESIDE_SECONDS = 0.15  # A fault so near to other sound may be a part of it.


class Fault(NamedTuple):
    start: float
    end: float
    word_number: int
    word: str
    fault: str  # wrong, missing, added, unsaid or stress
    sound: str  # what to practise: the expected phone, or else a name for the kind of fault
    heard: str
    score: float
    advice: str


@dataclass(frozen=True, eq=False)
class Feedback:
    """What to tell a learner.

    Args:
        faults: Each wrong, missing or added sound, unsaid word and misplaced stress, in order.
        practice: The sounds that cost the most marks, with the words that they were wrong in.
        words: Those of `pronounce`, but a word whose stress was misplaced is wrong too.
    """

    faults: Table
    practice: Table
    words: Table


@internal
def advise(
    scores: Table,
    words: Table,
    stress: Table,
    guesses: Table,
    left_out: Table,
    *,
    most: Annotated[int, Range(1)] = 3,
) -> Feedback:
    """Say in everyday words what went wrong, and what to practise first.

    Args:
        scores: From `pronounce`, as is `words`.
        stress: From `word_stress`.
        guesses: From the alignment, as is `left_out`. A fault that they put in doubt is not practised.
        most: How many things to practise.
    """
    faults = [*sound_faults([Sound(*row) for row in scores.rows()]), *word_faults(words, stress)]
    faults.sort(key=lambda fault: fault.word_number)
    sure = undoubted(faults, guesses, left_out)
    lowered, places = words["score"].copy(), np.searchsorted(words["word_number"], stress["word_number"])
    lowered[places] = np.minimum(lowered[places], stress["score"])
    return Feedback(
        Table.of(Fault._fields, faults),
        Table.of(("sound", "times", "words", "advice"), list(practice_rows(sure))[:most]),
        Table({**words.columns, "score": lowered}),
    )


def undoubted(faults: Sequence[Fault], guesses: Table, left_out: Table) -> list[Fault]:
    """Flag and leave out the faults in a word whose sounds were guessed, or beside a restart."""
    said, unknown = [fault for fault in faults if fault.fault != "unsaid"], set(guesses["word"])
    guessed = [fault for fault in said if fault.word in unknown]
    starts, ends = left_out["start"] - BESIDE_SECONDS, left_out["end"] + BESIDE_SECONDS
    crowded = [fault for fault in said if np.any((starts < fault.end) & (fault.start < ends))]
    for doubted, cause in (
        (guessed, "a wrong guess at their sounds. Check their spelling, or add them with lexicon=FILE"),
        (crowded, "a restart or other sound beside them that is not in the text"),
    ):
        if doubted:
            words = list(dict.fromkeys(fault.word for fault in doubted))
            flag(f"faults in {listed(words)} may be due to {cause}")
    dropped = {*guessed, *crowded}
    return [fault for fault in faults if fault not in dropped]


def sound_faults(sounds: Sequence[Sound]) -> Iterator[Fault]:
    for start, end, number, word, phone, heard, score, added in sounds:
        if added:
            advice = f"{named(added)} was added after {named(phone)}; leave it out"
            yield Fault(
                start, end, number, word, "added", f"added {added}", added, min(score, JUST_WRONG), advice
            )
        elif score < PASS and start < end:
            kind = "missing" if is_pause(heard) else "wrong"
            yield Fault(start, end, number, word, kind, plain(phone), heard, score, advice_on(phone, heard))


def word_faults(words: Table, stress: Table) -> Iterator[Fault]:
    misplaced = {number: rest for number, *rest in stress.rows()}
    for start, end, number, word, *_ in words.rows():
        if start == end:
            yield Fault(start, end, number, word, "unsaid", "unsaid words", "", 0.0, f'"{word}" was not said')
        elif number in misplaced:
            right, heard, score = misplaced[number]
            advice = f'"{word}" was stressed on syllable {heard}; make syllable {right} longer and louder'
            yield Fault(start, end, number, word, "stress", "word stress", "", score, advice)


def practice_rows(faults: Sequence[Fault]) -> Iterator[tuple[str, int, str, str]]:
    """A row for each kind of fault, with its commonest advice. That which lost the most marks comes first."""
    kinds = defaultdict(list)
    for fault in faults:
        kinds[fault.sound].append(fault)
    for title, own in sorted(kinds.items(), key=lambda kind: sum(fault.score - 1 for fault in kind[1])):
        [(advice, count)] = Counter(fault.advice for fault in own).most_common(1)
        if own[0].fault == "unsaid":
            advice = "these words were not heard; read the whole text, or shorten it"
        elif own[0].fault in ("wrong", "missing") and count == 1 < len(own):  # It was never the same fault.
            advice = advice_on(title, title)
        yield title, len(own), " ".join(list(dict.fromkeys(f.word for f in own))[:MOST_EXAMPLES]), advice
