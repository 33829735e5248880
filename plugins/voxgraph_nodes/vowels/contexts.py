"""What is known of each vowel from the labels alone: its word, its stress and its neighbours."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from voxgraph import Array, Segments, Table, flag
from voxgraph_nodes.phones import is_pause, kinds_of, not_understood, phones_in
from voxgraph_nodes.vowels.speakers import SpeakerTiers, speech
from voxgraph_nodes.vowels.stress import listed_stress

NOTE = re.compile(r"\s*[\[({<].*[\])}>]\s*")
TOUCHING_SECONDS = 0.001
MOST_LISTED = 20


def labelled_vowels(
    name: str, speakers: Mapping[str, SpeakerTiers], named: Sequence[str], aligned_words: Table | None
) -> Table:
    """A row for each vowel of one speaker, but for those of notes. A pause as a neighbour is empty."""
    phones, words = speakers[name]
    middles = (phones.starts + phones.ends) / 2
    owners = words.at(middles)  # The -1 of a gap lands on what is appended to each list.
    in_note = np.array([*(bool(NOTE.fullmatch(word)) for word in words.labels), False])[owners]
    labels = ["" if noted else label for label, noted in zip(phones.labels, in_note)]
    chosen = np.flatnonzero(kinds_of(labels, named))
    if unknown := [label for label in not_understood(labels) if label not in named]:
        flag(f"these labels of '{phones.name}' were not understood: {' '.join(unknown[:MOST_LISTED])}")

    read = phones_in(labels)
    spoken = np.array([*("" if is_pause(phone.label) else phone.label.strip() for phone in read), ""])
    touches = np.append(phones.starts[1:] - phones.ends[:-1] < TOUCHING_SECONDS, False)
    stress = np.array([read[n].stress for n in chosen], "U1")
    if "" in stress:
        stress = np.where(stress == "", listed_stress(spoken[chosen], owners[chosen], words.labels), stress)

    overlap = np.zeros(len(chosen), bool)
    for other in speakers.keys() - {name}:
        quarters = np.linspace(phones.starts[chosen], phones.ends[chosen], 5)[1:-1]
        overlap |= (speech(speakers[other].phones).at(quarters) >= 0).any(axis=0)
    return Table(
        {
            "speaker": np.full(len(chosen), name),
            "word": np.array([*words.labels, ""])[owners[chosen]],
            "vowel": spoken[chosen],
            "stress": stress,
            "previous": np.where(touches[chosen - 1], spoken[chosen - 1], ""),
            "following": np.where(touches[chosen], spoken[chosen + 1], ""),
            "start": phones.starts[chosen],
            "end": phones.ends[chosen],
            "confidence": confidence_at(middles[chosen], name, aligned_words),
            "overlap": overlap,
        }
    )


def confidence_at(times: Array, speaker: str, words: Table | None) -> Array:
    """The aligner's confidence in the speaker's word at each time."""
    if words is None:
        return np.full(len(times), np.nan)
    if speaker:
        words = words.take(words["speaker"] == speaker)
    spans = Segments(words["start"], words["end"], tuple(words["word"]), 0)
    return np.asarray(np.append(words["confidence"], np.nan)[spans.at(times)])
