"""A recording's labelled stretches as a corpus."""

import re
from collections.abc import Sequence

from voxgraph import Audio, Corpus, Item, Recording, Segments, Tiers, flag
from voxgraph_nodes.phones import is_pause, unstressed

LONGEST_NAME = 30  # characters of a label that go into an id
OVERRUN_SECONDS = 0.25  # labels may outlast their sound by this much, since decoders of MP3 disagree


def cut(
    audio: Recording | Audio,
    segments: Tiers | Segments | None = None,
    *,
    tier: str | None = None,
    labels: Sequence[str] = (),
) -> Corpus[Audio]:
    """Cut a recording into its labelled stretches, leaving out the pauses.

    Each piece has the columns `label`, `start` and `end`, in seconds of the recording. Its id is its number
    in time order and its label, such as `0007-AE1`.

    Args:
        segments: Labels from another step or file. Without them, those beside the recording are used.
        tier: Which tier to cut at, such as `words`. With `null`, the phones, or the only tier there is.
        labels: Keep only the pieces with these labels. `AE` also stands for `AE0`, `AE1` and `AE2`.

    >>> from voxgraph.testing import tone
    >>> pieces = cut(tone(), Segments.of([(0, 0.2, "sil"), (0.2, 0.5, "HH"), (0.5, 1, "AY1")], 1))
    >>> pieces.ids, pieces.column("start"), [piece.duration for piece in pieces]
    (['0001-HH', '0002-AY1'], ['0.2', '0.5'], [0.3, 0.5])
    """
    chosen = _chosen_tier(audio, segments, tier)
    if chosen.points:
        raise ValueError(
            f"the tier '{chosen.name}' marks points, which have no length. Name another with tier="
        )
    spoken = sorted((start, end, label.strip()) for start, end, label in chosen if not is_pause(label))
    last = max((end for _, end, _ in spoken), default=0)
    if last > audio.duration + OVERRUN_SECONDS:
        flag(f"the labels run to {last:g} s, but the sound lasts {audio.duration:g} s. Are they its own?")

    pieces, digits = [], max(4, len(str(len(spoken))))
    for number, (start, end, label) in enumerate(spoken, 1):
        start, end = max(start, 0), min(end, audio.duration)
        samples = audio.samples[round(start * audio.rate) : round(max(start, end) * audio.rate)]
        if len(samples) and (not labels or label in labels or unstressed(label) in labels):
            name = re.sub(r"\W+", "_", label)[:LONGEST_NAME]
            columns = {"label": label, "start": f"{start:.9g}", "end": f"{end:.9g}"}
            pieces.append(Item(f"{number:0{digits}}-{name}", columns, Audio(samples, audio.rate)))
    if not pieces:
        wanted = f"is labelled {' or '.join(labels)}" if labels else "has a label"
        flag(f"there are no pieces, because no stretch of sound in the tier '{chosen.name}' {wanted}")
    return Corpus(tuple(pieces))


def _chosen_tier(audio: Audio, segments: Tiers | Segments | None, name: str | None) -> Segments:
    if segments is None:
        if not isinstance(audio, Recording) or audio.tiers is None:
            raise ValueError(
                "the recording has no labels. Put a TextGrid of the same name beside it, or give `segments`"
            )
        if name is None and audio.phones is not None:
            return audio.phones
        segments = audio.tiers
    tiers = Tiers((segments,)) if isinstance(segments, Segments) else segments
    if name is None and len(tiers.names) == 1:
        return tiers.tiers[0]
    if name is None and "phones" not in tiers:
        raise ValueError(f"name the tier to cut at with tier=. The tiers are: {', '.join(tiers.names)}")
    return tiers[name or "phones"]
