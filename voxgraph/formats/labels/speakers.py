"""Which tiers hold what people said, and who said it."""

from collections.abc import Iterable

from voxgraph.formats.labels.tiers import (
    PHONE_TIER_NAMES,
    WORD_TIER_NAMES,
    has_phrases,
    labelled,
    role_of,
    sole_tier,
    tier_of,
)
from voxgraph.values.segments import Segments, Tiers

# Tiers with these names are about the speech, and are nobody's speech.
OTHER_TIER_NAMES = (
    *("comment", "comments", "note", "notes", "noise", "events", "overlaps", "style", "topic"),
    *("translation", "gloss", "ipa", "syllable", "syllables", *PHONE_TIER_NAMES),
)
PHRASE_GAP_SECONDS = 0.4
LONGEST_PHRASE = 84  # characters, or two lines of a subtitle


def tiers_of_turns(turns: Iterable[tuple[str, float, float, str]]) -> Tiers:
    """A tier for each speaker, from (speaker, start, end, text). If none is named, it is `utterances`."""
    found: dict[str, list[tuple[float, float, str]]] = {}
    for name, start, end, text in turns:
        found.setdefault(name, []).append((start, end, text))
    nobody = "unnamed" if len(found) > 1 else "utterances"
    return Tiers(tuple(tier_of(spans, name or nobody) for name, spans in found.items()))


def speaker_of(tier: Segments) -> str:
    """Ann, for the tiers `Ann` and `Ann - words`, and nobody for `words`."""
    return (tier.name.rpartition(" - ")[0] if role_of(tier) in WORD_TIER_NAMES else tier.name).strip()


def speech_tiers(tiers: Tiers) -> list[Segments]:
    """A tier for each speaker: those that are named for text or words, or else those named as people are."""
    intervals = [labelled(tier) for tier in tiers if not tier.points]
    for role in WORD_TIER_NAMES:
        if named := {speaker_of(tier): tier for tier in intervals[::-1] if role_of(tier) == role}:
            return list(named.values())[::-1]  # Of two tiers with one name, the first counts.
    if (sole := sole_tier(tiers, excluding=PHONE_TIER_NAMES)) is not None and has_phrases(sole):
        return [labelled(sole)]
    others = [
        tier
        for tier in intervals
        if len(tier) and " - " not in tier.name and role_of(tier) not in OTHER_TIER_NAMES
    ]
    return others if any(map(has_phrases, others)) else []


def spoken_phrases(tier: Segments) -> Segments:
    """A tier of single words, joined from pause to pause. Any other tier stays as it is."""
    if has_phrases(tier):
        return tier
    phrases: list[tuple[float, float, str]] = []
    for start, end, word in tier:
        if (
            phrases
            and start - phrases[-1][1] < PHRASE_GAP_SECONDS
            and len(phrases[-1][2] + word) < LONGEST_PHRASE
        ):
            phrases[-1] = phrases[-1][0], end, f"{phrases[-1][2]} {word}"
        else:
            phrases.append((start, end, word))
    return tier_of(phrases, tier.name, tier.duration)
