"""One tier out of several."""

from voxgraph import Recording, Segments, Tiers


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
