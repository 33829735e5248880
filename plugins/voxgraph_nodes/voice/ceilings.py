"""One table of a corpus's vowels, under the formant ceiling that suits each speaker.

Under a ceiling that is too low, two formants share a pole; under one that is too high, a spare pole
wanders between them. Either way the tracks jump, so the ceiling with the smoothest tracks is taken.
"""

from collections.abc import Sequence

import numpy as np

from voxgraph import Array, Corpus, Item, Table, internal
from voxgraph_nodes.corpus.columns import column_names
from voxgraph_nodes.voice.formants import usual_ceiling_hz
from voxgraph_nodes.voice.vowels import VowelTokens

# Columns of a manifest that are not copied into the table.
FILE_COLUMNS = {"id", "speaker", "path", "text", "transcript", "tier", "text_tier", "channel", "phones"}


@internal
def vowel_table(tokens: Corpus[VowelTokens]) -> Table:
    """A row for each point of each vowel, with the manifest's columns and the speaker's formant ceiling.

    A recording with no speaker counts as a speaker of its own.
    """
    items = list(tokens.entries())
    if not items:
        raise ValueError("there are no recordings to make a table of")
    speakers: dict[tuple[str, str], list[VowelTokens]] = {}
    for item in items:
        speakers.setdefault(speaker_key(item), []).append(item.value)
    best = {speaker: smoothest_ceiling(recordings) for speaker, recordings in speakers.items()}
    parts = [columns_under(item.value, best[speaker_key(item)]) for item in items]
    extra = [name for name in column_names(items) if name not in {*FILE_COLUMNS, *parts[0]}]
    cells = {"id": [item.id for item in items]}
    cells |= {name: [item.columns.get(name, "") for item in items] for name in ("speaker", *extra)}
    rows = [len(item.value.table) for item in items]
    return Table(
        {name: np.repeat(column, rows) for name, column in cells.items()}
        | {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    )


def speaker_key(item: Item) -> tuple[str, str]:
    return ("speaker", item.columns["speaker"]) if item.columns.get("speaker") else ("id", item.id)


def smoothest_ceiling(recordings: Sequence[VowelTokens]) -> int:
    """The index of a speaker's best ceiling. With few vowels, it leans to the usual one for the pitch."""
    usual = usual_ceiling_hz(np.concatenate([recording.table["f0_hz"] for recording in recordings]))
    roughness = np.sum([recording.roughness for recording in recordings], axis=0)
    return int(np.argmin(roughness + np.abs(np.log(recordings[0].ceilings_hz / usual))))


def columns_under(tokens: VowelTokens, ceiling: int) -> dict[str, Array]:
    """A recording's columns of the table, with the formants found under the ceiling of that index."""
    return {
        **tokens.table.columns,
        **{f"f{n + 1}_hz": hz for n, hz in enumerate(tokens.formants_hz[ceiling].T)},
        "ceiling_hz": np.full(len(tokens.table), tokens.ceilings_hz[ceiling]),
    }
