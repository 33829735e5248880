"""Finding where a recording and its text part ways, and telling the user."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voxgraph import Array, Audio, flag
from voxgraph_nodes.acoustic.hmm.transcript_graph import PAUSE
from voxgraph_nodes.acoustic.inventory import SILENCE
from voxgraph_nodes.acoustic.recognition import is_steady
from voxgraph_nodes.acoustic.text.other_languages import listed
from voxgraph_nodes.acoustic.timing.boundaries import fine_bands
from voxgraph_nodes.acoustic.timing.phone_path import Agreement, PhonePath, word_slices
from voxgraph_nodes.signal.spans import merged, moving_sums

RUN_FRAMES = 1000  # of speech, over which untranscribed or misread speech shows
RUN_WORDS = 10  # text that was not read is squeezed into few frames, and shows only in its words
HOPELESS_SHARE = 0.3  # of the confidence of the median word
MOST_LISTED = 10


def without_unsaid_utterances(paths: Sequence[PhonePath], audio: Audio, least: float) -> list[PhonePath]:
    """The search sees one utterance at a time, and a model takes its loudest sound for speech.

    So an utterance that fits poorly becomes one pause, if its sound is as steady as hiss, or if the others
    fit far better and none overlaps it.
    """
    starts, ends = np.array([(path.utterance.start_sample, path.utterance.end_sample) for path in paths]).T
    fits = np.array([path.word_confidences.mean() if len(path.word_confidences) else 0 for path in paths])
    by_word = np.sort(np.concatenate([[0], *(path.word_confidences for path in paths)]))
    kept, hopeless = list(paths), HOPELESS_SHARE * by_word[len(by_word) // 2]
    for number in np.flatnonzero(fits < least).tolist():
        path, is_alone = paths[number], np.sum((starts < ends[number]) & (ends > starts[number])) == 1
        if (is_alone and fits[number] < hopeless) or is_steady(fine_bands(path.utterance.sound(audio))):
            pause = replace(path, phones=(SILENCE,), words=np.array([PAUSE]), edges=path.edges[[0, -1]])
            kept[number] = replace(pause, word_confidences=np.zeros(0))
    return kept


def flag_unsaid(paths: Sequence[PhonePath]) -> None:
    words = (pair for path in paths for pair in zip(path.utterance.words, path.heard))
    if unsaid := [word.label for word, is_heard in words if not (is_heard or word.aside)]:
        count = len(unsaid)
        flag(f"the sound does not match the text: left out {count} of its words as unsaid: {listed(unsaid)}")


def flag_mismatch(paths: Sequence[PhonePath], rate: int, least: float) -> None:
    """Flag the stretches where the frames agree less than `least`, or the words less than half of it."""
    frames, words = [path.agreement for path in paths], [word_agreement(path, rate) for path in paths]
    least_of_frames = least
    if len(paths) == len(words[0].values) == 1:  # The frames then show only sound that is not in the text.
        least_of_frames = least / 2 if most_phones_fit(paths[0], rate, least) else np.inf
    spans = np.vstack(
        [low_spans(frames, RUN_FRAMES, least_of_frames), low_spans(words, RUN_WORDS, least / 2)]
    )
    starts, ends = np.sort(spans, axis=0).T
    if places := [f"from {start:.1f} to {end:.1f} s" for start, end in zip(*merged(starts, ends, 1e-9))]:
        more = f" and in {len(places) - MOST_LISTED} more places" if len(places) > MOST_LISTED else ""
        flag(f"the sound does not match the text {', '.join(places[:MOST_LISTED])}{more}")


def most_phones_fit(path: PhonePath, rate: int, least: float) -> bool:
    """A mean of frames misjudges a lone word, in which one long phone may be unlike the model's.

    So each phone counts alike, by the root of its agreement, and one of them is forgiven.
    """
    times = path.agreement.starts - path.utterance.start_sample / rate
    phones = np.searchsorted(path.edges[1:-1], times, "right")
    counts, sums = (
        np.bincount(phones, weights, len(path.words)) for weights in (None, path.agreement.values)
    )
    roots = np.sqrt(sums / counts.clip(1))[path.words != PAUSE]
    return bool(roots.sum() >= max(len(roots) - 1, 1) * least**0.5)


def word_agreement(path: PhonePath, rate: int) -> Agreement:
    edges = np.array([(own.start, own.stop) for own in word_slices(path.words)], int).reshape(-1, 2)
    starts, ends = path.edges[edges].T + path.utterance.start_sample / rate
    return Agreement(starts, ends, path.word_confidences)


def low_spans(parts: Sequence[Agreement], width: int, least: float) -> Array:
    """The start and end of every run of `width` values whose mean is too low."""
    starts, ends, values = np.hstack([(part.starts, part.ends, part.values) for part in parts])
    width = max(min(width, len(values)), 1)
    low = np.flatnonzero(moving_sums(values, width) < least * width)
    return np.column_stack([starts[low], ends[low + width - 1]])
