"""The fourth step of alignment: the best path through each utterance's words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, Scores, flag, internal
from voxgraph_nodes.acoustic.borrowing import phones_of, with_nearest_phones
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE, Visits, Written, check_room
from voxgraph_nodes.acoustic.inventory import SILENCE, phone_numbers, same_phone
from voxgraph_nodes.acoustic.model import STATES, state_count
from voxgraph_nodes.acoustic.text.asides import unlikely_asides
from voxgraph_nodes.acoustic.text.given_phones import with_phones
from voxgraph_nodes.acoustic.text.lexicon import Pronunciation
from voxgraph_nodes.acoustic.text.other_languages import given_phones
from voxgraph_nodes.acoustic.text.utterances import Utterance
from voxgraph_nodes.acoustic.text.words import Word
from voxgraph_nodes.acoustic.timing.leniency import timed_visits
from voxgraph_nodes.acoustic.timing.mismatch import flag_mismatch, flag_unsaid, without_unsaid_utterances
from voxgraph_nodes.acoustic.timing.phone_path import NOT_SILENT, Agreement, PhonePath, word_slices
from voxgraph_nodes.acoustic.timing.scoring import StateScores
from voxgraph_nodes.phones import alphabet_of

LEAST_BEST_POSTERIOR = 0.4  # a frame's likeliest phone counts as at least this, or noise would fit anything
FEWEST_SAID = 4  # with fewer words heard of a text that is too long for its sound, it is the wrong text
LEAST_ASIDE_SHARE = 0.4  # of the mean confidence of the other words
FOREIGN_TRUST = 0.4  # borrowed sounds, and lexicons with no weak forms, fit worse words that were said

Spellings = dict[tuple[int, ...], Pronunciation]  # a word's pronunciations, by the numbers of their phones


@internal
def search_paths(
    audio: Audio,
    utterances: Sequence[Utterance],
    scores: Sequence[StateScores],
    *,
    phones_column: str = "",
    least_confidence: Annotated[float, Range(0, 1)] = 0.4,
    for_training: bool = False,
    verbatim: bool = False,
) -> list[PhonePath]:
    """Find the best path through each utterance's words and pauses. This is the fourth step of `align`.

    The path passes over sound that is not in the text, and over words that were not said.

    Args:
        phones_column: A manifest column that, where it is filled in, fixes the phones that are expected.
        least_confidence: A recording is flagged if any ten seconds of its speech fall below this, or any
            ten words in a row below half of it.
        for_training: Mark the paths as ones that a model will learn from, as for `align`.
        verbatim: Place every word but the asides, as is also done for training and with given phones. An
            utterance that is too short for that is flagged and left out.
    """
    if expected := given_phones(audio, phones_column):
        spoken = [
            replace(one, words=tuple(word for word in one.words if not word.aside)) for one in utterances
        ]
        utterances, verbatim = with_phones(spoken, expected), True
    wanted = phones_of(utterances)
    paths: list[PhonePath] = []
    refusals = {}
    for utterance, heard in zip(utterances, scores, strict=True):
        if not utterance.words:
            continue
        own = with_nearest_phones(heard, wanted, quiet=for_training)
        start, verbatim = utterance.start_sample / audio.rate, verbatim or not own.allows_gaps
        spellings = {word: numbered(word, own.phones.columns) for word in dict.fromkeys(utterance.words)}
        try:
            paths.append(utterance_path(utterance, spellings, own, audio.rate, for_training, verbatim))
        except ValueError as error:
            refusals[start] = error
    if refusals and not paths:
        raise refusals[start]
    for start, reason in refusals.items():
        flag(f"the utterance at {start:.2f} s was left out: {reason}")
    if paths and least_confidence:
        if not (verbatim or for_training):
            paths = without_unsaid_utterances(paths, audio, least_confidence)
        flag_unsaid(paths)
        flag_mismatch(paths, audio.rate, least_confidence)
    return paths


def numbered(word: Word, labels: tuple[str, ...]) -> Spellings:
    """A word's pronunciations, but for those that need a phone which the model lacks, unless they all do."""
    known = [way for way in word.pronunciations if all(same_phone(phone, labels) for phone in way)]
    try:
        return {phone_numbers(way, labels): way for way in reversed(known or word.pronunciations)}
    except ValueError as error:
        raise ValueError(f"'{word.label}': {error}") from None


def utterance_path(
    utterance: Utterance,
    spellings: Mapping[Word, Spellings],
    scores: StateScores,
    rate: int,
    for_training: bool,
    verbatim: bool,
) -> PhonePath:
    unlikely = unlikely_asides(utterance.words)
    words = [Written(list(spellings[word]), word.aside, word.aside in unlikely) for word in utterance.words]
    clock, with_gaps = scores.states.clock, not (verbatim or for_training)
    needed = [word.ways for word in words if not word.aside]
    if not with_gaps or not len(scores.states):
        check_room(needed, len(scores.states), clock.step)
    trust = 1.0 if alphabet_of(phones_of([utterance])) == "arpabet" else FOREIGN_TRUST
    visits, frame_edges = timed_visits(scores.states.data, words, with_gaps=with_gaps, trust=trust)
    if len(word_slices(visits.words)) < FEWEST_SAID:
        check_room(needed, len(scores.states), clock.step)

    if any(word.aside for word in words):
        visits = without_unsaid_asides(visits, words, scores.phones)
    starts_phone = (visits.states % STATES == 0) & (np.diff(visits.states, prepend=-1) != 0)
    edges = clock.times(frame_edges[np.append(starts_phone, True)] - 0.5)
    edges[0], edges[-1] = 0, (utterance.end_sample - utterance.start_sample) / rate
    visits = visits.take(starts_phone)
    numbers, phones = (visits.states // STATES).tolist(), [SILENCE] * len(visits.states)
    for own in word_slices(visits.words):
        phones[own] = spellings[utterance.words[visits.words[own.start]]][tuple(numbers[own])]
    by_word, by_frame = confidences(visits, scores.phones, utterance.start_sample / rate)
    return PhonePath(utterance, tuple(phones), visits.words, edges, by_word, by_frame, for_training)


def without_unsaid_asides(visits: Visits, words: Sequence[Written], posteriors: Scores) -> Visits:
    """An aside becomes a pause if it fits far worse than the text does: it was laid on some other sound.

    The search cannot tell, because it may hurry through every phone but the one that fits.
    """
    by_word, _ = confidences(visits.take(visits.states % STATES == 0), posteriors, 0)
    fits = dict(zip(np.unique(visits.words[visits.words != PAUSE]).tolist(), by_word.tolist()))
    least = LEAST_ASIDE_SHARE * np.mean([fit for word, fit in fits.items() if not words[word].aside] or 0)
    asides = (list(run) for aside, run in groupby(fits, lambda word: words[word].aside) if aside)
    unsaid = [word for run in asides if np.mean([fits[word] for word in run]) < least for word in run]
    is_pause, silence = np.isin(visits.words, unsaid), state_count(posteriors.columns) - 1
    states, owners = np.where(is_pause, silence, visits.states), np.where(is_pause, PAUSE, visits.words)
    return Visits(states, owners, visits.edges)


def confidences(phones: Visits, posteriors: Scores, start_seconds: float) -> tuple[Array, Agreement]:
    """How well each word fits, and each frame that is in a word or holds some sound."""
    placed = posteriors.data[np.arange(len(posteriors)), phones.spread(phones.states // STATES)]
    by_frame = placed / posteriors.data.max(axis=1).clip(LEAST_BEST_POSTERIOR)
    by_phone = np.add.reduceat(by_frame, phones.edges[:-1]) / np.diff(phones.edges)
    by_word = np.array([by_phone[own].mean() for own in word_slices(phones.words)])
    speech = phones.spread(phones.words != PAUSE) | (by_frame < NOT_SILENT)
    times = start_seconds + posteriors.times[speech]
    return by_word.round(3), Agreement(times, times, by_frame[speech])
