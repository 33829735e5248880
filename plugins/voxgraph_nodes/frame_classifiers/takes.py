"""Finding where a speaker says each phone."""

from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated

import numpy as np

from voxgraph import Audio, Corpus, Duration, Examples, Range, Recording, Segments, flag, ms
from voxgraph_nodes.frame_classifiers.energy_select import best_of_each, levels
from voxgraph_nodes.phones import is_pause, unstressed
from voxgraph_nodes.signal.spans import merged, runs

LONGEST_NAME = 8  # characters: a longer file name is no phone, but a sentence whose labels are missing
FEWEST_FRAMES = 3  # of 10 ms: a shorter sound is a click
STEADY_DB = 12  # a recording whose level varies less has no pauses
HOW_TO_LABEL = (
    "Put a TextGrid with a tier 'phones' beside each recording, "
    "or give a folder of recordings named for their phones: aa.wav, or aa/1.wav and aa/2.wav"
)


def find_takes(
    phones: Corpus[Recording],
    *,
    longest: Annotated[int | None, Range(1)] = 5,
    shortest_pause: Duration = ms(150),
    range_db: Annotated[float, Range(above=0)] = 30,
) -> Examples:
    """Find the takes of each phone, from the label files beside the recordings.

    Where no recording has one, each is named for its phone (`aa.wav`, `aa/2.wav`) and is split at pauses.

    Args:
        longest: How many takes of each phone to keep, the longest first. With `null`, all.
        shortest_pause: The silence that parts two takes in a recording named for its phone.
        range_db: How far below that recording's loudest moment silence lies.
    """
    found = {item.id: item.value for item in phones.map(labelled_takes).entries()}
    if unlabelled := [id for id, takes in found.items() if takes is None]:
        if len(unlabelled) == len(found):
            found = named_takes(phones, shortest_pause, range_db)
        else:
            flag(f"{len(unlabelled)} recordings without phone labels were left out, first '{unlabelled[0]}'")
    kept = longest_takes({id: takes for id, takes in found.items() if takes}, longest)
    # Read again, so that a large corpus costs the memory of only those recordings that give a take.
    needed = phones.take(row for row, id in enumerate(phones.ids) if id in kept)
    return Examples.of((item.value, kept[item.id]) for item in needed.entries())


def labelled_takes(recording: Recording) -> Segments | None:
    """The labelled phones, without pauses and stress digits."""
    if recording.phones is None:
        return None
    spoken = [
        (start, end, label) for start, end, label in recording.phones if start < end and not is_pause(label)
    ]
    inside = [
        (max(start, 0), min(end, recording.duration), unstressed(label))
        for start, end, label in spoken
        if end > 0 and start < recording.duration
    ]
    if len(inside) < len(spoken):
        flag(f"{len(spoken) - len(inside)} phones lie outside the recording. Are these its labels?")
    return Segments.of(inside, recording.duration)


def named_takes(phones: Corpus[Recording], shortest_pause: Duration, range_db: float) -> dict[str, Segments]:
    """Each recording's sounds, labelled by its folder, or by its own name if all share a folder."""
    paths = [PurePosixPath(id) for id in phones.ids]
    if len({path.parent for path in paths}) > 1:
        paths = [path.parent if path.parent.name else path for path in paths]
    names = {id: unstressed(path.name) for id, path in zip(phones.ids, paths)}
    for id, name in names.items():
        if len(name) > LONGEST_NAME or len(names) == 1:
            raise ValueError(f"'{id}' has no phone labels. {HOW_TO_LABEL}")
    sounds = phones.map(partial(split_at_pauses, shortest_pause=shortest_pause, range_db=range_db))
    return {
        item.id: replace(item.value, labels=(names[item.id],) * len(item.value)) for item in sounds.entries()
    }


def split_at_pauses(audio: Audio, *, shortest_pause: Duration, range_db: float) -> Segments:
    """The stretches of sound. In a noisy recording, silence reaches a third of the way up from the noise."""
    if not np.any(audio.samples):
        raise ValueError("the recording is silent, so it holds no take of its phone")
    frames = levels(audio)
    level, step = frames.data[:, 0], frames.clock.step
    noise, peak = np.percentile(level, 10), level.max()
    floor = noise + (peak - noise) / 3 if peak - noise > STEADY_DB else -np.inf
    starts, stops = runs(level > max(peak - range_db, floor))
    starts, stops = merged(starts, stops, round(shortest_pause.seconds / step, 6))
    kept = stops - starts >= min(FEWEST_FRAMES, (stops - starts).max())
    return Segments(starts[kept] * step, stops[kept] * step, ("",) * int(kept.sum()), audio.duration)


def longest_takes(found: dict[str, Segments], count: int | None) -> dict[str, Segments]:
    """The longest takes of each phone, by the id of the recording that holds them."""
    spans = [(id, span) for id, takes in found.items() for span in takes]
    labels = np.array([label for _, (_, _, label) in spans])
    if len(set(labels.tolist())) < 2:
        raise ValueError(f"a bank needs takes of two phones or more. {HOW_TO_LABEL}")
    lengths = np.array([round(end - start, 6) for _, (start, end, _) in spans])
    kept: dict[str, list[tuple[float, float, str]]] = {}
    for row in best_of_each(labels, lengths, count or len(spans)):
        id, span = spans[row]
        kept.setdefault(id, []).append(span)
    return {id: Segments.of(takes, found[id].duration) for id, takes in kept.items()}
