"""One tier out of several, and tiers on the clock of an MP3."""

from voxgraph import Recording, Segments, Tiers, internal


def tier(source: Tiers | Recording, *, name: str = "phones") -> Segments:
    """One tier of a label file, or of the labels beside a recording. Empty intervals become gaps.

    Args:
        name: The tier's name, in any case.

    >>> words = Segments.of([(0, 0.4, ""), (0.4, 1, "cat")], 1, "Words")
    >>> list(tier(Tiers((words,)), name="words"))
    [(0.4, 1.0, 'cat')]
    """
    tiers = source.tiers if isinstance(source, Recording) else source
    if tiers is None:
        raise ValueError("the recording has no labels. Put a TextGrid of the same name beside it")
    chosen = tiers[name]
    if chosen.points:
        return chosen
    spans = [(start, end, label.strip()) for start, end, label in chosen if label.strip()]
    return Segments.of(spans, chosen.duration, chosen.name)


@internal
def in_register(audio: Recording, tiers: Tiers | None = None) -> Tiers | None:
    """Move any labels that were made on another program's decoding of an MP3 to this recording's clock."""
    return audio.in_register(tiers) if tiers else None


@internal
def for_praat(audio: Recording, tiers: Tiers) -> Tiers:
    """Move the labels of an MP3 to where Praat has its sound. Those of any other file stay."""
    return audio.for_praat(tiers)
