"""What a conversion did, for people to read."""

import numpy as np

from voxgraph import Array, Frames, Table, internal
from voxgraph_nodes.accent.envelope import level
from voxgraph_nodes.accent.labels import Labels
from voxgraph_nodes.accent.psola import stretched_times
from voxgraph_nodes.accent.reading import Reading, check_clocks
from voxgraph_nodes.accent.revoicing import FORMANT_BANDS
from voxgraph_nodes.accent.tracks import in_pieces


@internal
def list_edits(
    source: Reading, labels: Labels, match: Frames, amount: Frames, gains: Frames, prosody: Frames
) -> Table:
    """A row for each phone of the source: whether it was changed, how far, and where it now lies.

    `status` is `changed`, `unchanged`, `poor match`, `silent` or `not chosen`. `spectrum_db` is the RMS
    change in the spectrum's shape from 250 to 4,500 Hz, and `level_db` the change in level. `stretch` is the
    new duration over the old, and `semitones` the rise in pitch, missing where there is no voice.
    """
    check_clocks(source, match, amount, gains, prosody)
    phones, own = labels.phones, source.envelope.data
    members = phones.at(match.times)

    def mean(track: Array, weights: Array | float = 1.0) -> Array:
        """The weighted mean over each phone, which is NaN where the phone has no weight."""
        weights = np.broadcast_to(weights, track.shape)
        sums, counts = (
            np.bincount(members + 1, side, len(phones) + 1)[1:] for side in (track * weights, weights)
        )
        return np.asarray(sums / np.where(counts, counts, np.nan))

    shape_db, level_db = in_pieces(spectral_edits, own, gains.data).T
    sizes = {
        "spectrum_db": mean(shape_db).round(1),
        "level_db": mean(level_db).round(1),
        "stretch": mean(prosody.column("stretch")).round(2),
        "semitones": mean(prosody.column("semitones"), source.voiced).round(1),
    }
    moved = np.nan_to_num(np.column_stack(list(sizes.values())) - [0, 0, 1, 0]).any(axis=1)
    status = np.full(len(phones), "silent", "U10")
    status[mean(source.speech) > 0] = "poor match"
    status[mean(match.column("trust")) > 0] = "not chosen"
    chosen = mean(amount.data.max(axis=1)) > 0
    status[chosen] = np.where(moved, "changed", "unchanged")[chosen]
    starts, ends = (stretched_times(prosody, edges).round(3) for edges in (phones.starts, phones.ends))
    return Table(
        {**phone_columns(labels), "status": status, **sizes, "converted_start": starts, "converted_end": ends}
    )


def spectral_edits(own: Array, gains: Array) -> Array:
    """Each frame's change in shape and in level, in dB."""
    return np.column_stack([gains[:, FORMANT_BANDS].std(axis=1), level(own + gains) - level(own)])


def phone_columns(labels: Labels) -> dict[str, Array]:
    phones, words = labels.phones, labels.words
    return {
        "start": phones.starts.round(3),
        "end": phones.ends.round(3),
        "word": np.array([*words.labels, ""])[words.at((phones.starts + phones.ends) / 2)],
        "phone": np.array(phones.labels, str),
    }


@internal
def time_map(match: Frames, prosody: Frames) -> Table:
    """Each frame's time in the source, in the other reading and in the converted recording."""
    times = match.times
    return Table(
        {
            "source_s": times,
            "accent_s": match.column("accent_s"),
            "converted_s": stretched_times(prosody, times),
        }
    )
