"""The words of a recording, from plain text or from a tier."""

import re
from pathlib import Path

from voxgraph.formats.format import Format
from voxgraph.formats.labels.line_formats import (
    AUDACITY,
    FESTIVAL_HEADER,
    SPACE_SEPARATED,
    read_audacity,
    read_lab,
)
from voxgraph.formats.labels.textgrid import read_textgrid
from voxgraph.formats.labels.tiers import PHONE_TIER_NAMES, WORD_TIER_NAMES, find_tier, labelled, sole_tier
from voxgraph.formats.text import read_text
from voxgraph.values.segments import Segments, Tiers, Transcript

TIMIT_SENTENCE = re.compile(r"0 \d{4,} (?=[^\n]+\Z)")
LINES_SEEN = 20


def is_timed(text: str, suffix: str) -> bool:
    """Whether the text of a `.txt` or `.lab` file is labels with times, and not just words."""
    first_lines = [line for line in text.lstrip().split("\n", LINES_SEEN)[:LINES_SEEN] if line.strip()] or [
        ""
    ]
    first = first_lines[0]
    # One bad line, even the first, must not turn labels into words.
    pattern = SPACE_SEPARATED if suffix == ".lab" else AUDACITY
    timed_lines = sum(bool(pattern.fullmatch(line)) for line in first_lines)
    if suffix != ".lab":
        return bool(AUDACITY.fullmatch(first)) or 2 * timed_lines >= len(first_lines)
    if timed_lines > 1 and 2 * timed_lines >= len(first_lines):
        return True
    if first.startswith("#!MLF!#") or FESTIVAL_HEADER.search(text):
        return True
    # A sentence may start with two numbers too, but not with a time of 0, and has no second such line.
    lines = [SPACE_SEPARATED.fullmatch(line) for line in text.strip().split("\n", 2)[:2]]
    return all(lines) and (len(lines) > 1 or first.split()[0].strip("0.,") == "")


def plain_transcript(text: str) -> Transcript:
    """The text as it is, but without the two sample numbers that start a TIMIT sentence."""
    text = text.strip()
    numbers = TIMIT_SENTENCE.match(text)
    return Transcript(text[numbers.end() :] if numbers else text)


def tier_transcript(tier: Segments) -> Transcript:
    """A tier's labels as text. Labels of several words are utterances, whose times are kept."""
    tier = labelled(tier)
    utterances = any(len(label.split()) > 1 for label in tier.labels)
    return Transcript(" ".join(tier.labels), tier if utterances else None)


def word_tier(tiers: Tiers) -> Segments | None:
    """The tier that is named for words, or a lone one whose labels are phrases."""
    if (tier := find_tier(tiers, WORD_TIER_NAMES)) is not None:
        return tier
    tier = sole_tier(tiers, excluding=PHONE_TIER_NAMES)
    return tier if tier is not None and tier_transcript(tier).utterances else None


def read_plain(path: Path) -> Transcript:
    text, suffix = read_text(path), path.suffix.lower()
    if is_timed(text, suffix):
        return tier_transcript((read_lab if suffix == ".lab" else read_audacity)(path).tiers[0])
    return plain_transcript(text)


def read_from_textgrid(path: Path) -> Transcript:
    tiers = read_textgrid(path)
    tier = word_tier(tiers) or sole_tier(tiers, excluding=PHONE_TIER_NAMES)
    if tier is None:
        raise ValueError(f"no tier is named 'words' or 'utterances', only: {', '.join(tiers.names)}")
    return tier_transcript(tier)


PLAIN = Format(read_plain, lambda transcript: f"{transcript.text}\n".encode())
TEXTGRID = Format(read_from_textgrid)
