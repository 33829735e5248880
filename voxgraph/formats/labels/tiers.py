"""Making tiers from what a file lists, and telling which tier holds the phones and which the words."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from voxgraph.values.segments import Segments, Tiers

PHONE_TIER_NAMES = ("phones", "phone", "phonemes", "phoneme", "segments", "mau")
PHRASE_TIER_NAMES = (
    *("utterances", "utterance", "sentences", "sentence"),
    *("transcript", "transcription", "text", "tx", "txt", "orth"),
)
WORD_TIER_NAMES = ("words", "word", "ort", "ort-mau")
TEXT_TIER_NAMES = (*PHRASE_TIER_NAMES, *WORD_TIER_NAMES)
DEFAULT_TIER_NAME = "labels"  # The tier of a file that does not name it.
PHONE_IN_CONTEXT = re.compile(r"[^-+\s]+-([^-+\s]+)\+[^-+\s]\S*")

Spans = Iterable[tuple[float, float, str]]


def tier_of(spans: Spans, name: str, duration: float = 0.0, points: bool = False) -> Segments:
    """A tier in time order, which lasts at least to the end of its last label."""
    rows = sorted(spans, key=lambda span: span[0])
    if not (math.isfinite(duration) and all(math.isfinite(end - start) for start, end, _ in rows)):
        raise ValueError(f"tier '{name}' has a time that is not a number")
    return replace(Segments.of(rows, max([duration, *(end for _, end, _ in rows)]), name), points=points)


def labelled(tier: Segments) -> Segments:
    """The tier without its empty intervals, which are pauses, and without spaces around its labels."""
    rows = [row for row, label in enumerate(tier.labels) if tier.points or label.strip()]
    labels = tuple(tier.labels[row].strip() for row in rows)
    return replace(tier, starts=tier.starts[rows], ends=tier.ends[rows], labels=labels)


def has_phrases(tier: Segments) -> bool:
    """Whether some label is several words."""
    return any(len(label.split()) > 1 for label in tier.labels)


def find_tier(tiers: Tiers, names: Iterable[str]) -> Segments | None:
    """The interval tier with the first of these names, also after a speaker's, as in `ann - phones`."""
    for name in names:
        found = [tier for tier in tiers if not tier.points and role_of(tier) == name]
        if len({tier.name for tier in found}) == 1:
            return found[0]
    return None


def role_of(tier: Segments) -> str:
    """The tier's name in lower case, without the speaker's."""
    return tier.name.rpartition(" - ")[2].strip().casefold()


def sole_tier(tiers: Tiers, excluding: Iterable[str] = ()) -> Segments | None:
    """The one interval tier, unless its name says that it holds something else."""
    found = [tier for tier in tiers if not tier.points]
    return found[0] if len(found) == 1 and role_of(found[0]) not in excluding else None


def find_phones(tiers: Tiers) -> Segments | None:
    """The tier that is named for phones, or else the only one, unless that is named for words."""
    tier = find_tier(tiers, (*PHONE_TIER_NAMES, DEFAULT_TIER_NAME))
    return sole_tier(tiers, excluding=TEXT_TIER_NAMES) if tier is None else tier


def phone_tier(tiers: Tiers, name: str = "") -> Segments | None:
    """The labelled intervals of the tier of phones. HTK's `k-ae+t` and HTS's full contexts become `ae`."""
    tier = tiers[name] if name else find_phones(tiers)
    if tier is None:
        return None
    tier = labelled(tier)
    return replace(tier, labels=tuple(map(_centre_phone, tier.labels)))


def _centre_phone(label: str) -> str:
    centre = PHONE_IN_CONTEXT.fullmatch(label)
    return unicodedata.normalize("NFC", centre[1] if centre else label)
