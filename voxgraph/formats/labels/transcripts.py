"""The words of a recording, from plain text or from tiers."""

import re
from collections.abc import Sequence
from pathlib import Path

from voxgraph.formats.format import Format
from voxgraph.formats.labels.chat import chat_turns
from voxgraph.formats.labels.line_formats import AUDACITY, FESTIVAL_HEADER, SPACE_SEPARATED, is_fave
from voxgraph.formats.labels.speakers import holds_words, speaker_of, speech_tiers, spoken_phrases
from voxgraph.formats.labels.tiers import PHONE_TIER_NAMES, has_phrases, labelled, sole_tier, tier_of
from voxgraph.formats.registry import formats_of
from voxgraph.formats.text import read_text
from voxgraph.values.segments import Segments, Tiers, Transcript

TIMIT_SENTENCE = re.compile(r"0 \d{4,} (?=[^\n]+\Z)")
LINES_SEEN = 20
# These files hold either plain words or labels with times.
TEXT_SUFFIXES = (".lab", ".txt", ".cha")
TIERED_SUFFIXES = (".textgrid", ".eaf")  # The other formats have no tiers but those of speakers.
SLACK_SECONDS = {".srt": 1.0, ".vtt": 1.0}  # Subtitles are timed for the eye.


def is_timed(text: str, suffix: str) -> bool:
    """Whether the text of a `.txt`, `.lab` or `.cha` file is labels with times, and not just words."""
    if suffix == ".cha":
        return all(times for _, times, _ in chat_turns(text))
    first_lines = list(filter(str.strip, text.lstrip().split("\n", LINES_SEEN)[:LINES_SEEN])) or [""]
    first = first_lines[0]
    # One bad line, even the first, must not turn labels into words.
    pattern = SPACE_SEPARATED if suffix == ".lab" else AUDACITY
    timed_lines = sum(bool(pattern.fullmatch(line)) for line in first_lines)
    if suffix != ".lab":
        return bool(AUDACITY.fullmatch(first)) or is_fave(text) or 2 * timed_lines >= len(first_lines)
    if timed_lines > 1 and 2 * timed_lines >= len(first_lines):
        return True
    if first.startswith("#!MLF!#") or FESTIVAL_HEADER.search(text):
        return True
    # A sentence may start with two numbers too, but not with a time of 0, and has no second such line.
    lines = [SPACE_SEPARATED.fullmatch(line) for line in text.strip().split("\n", 2)[:2]]
    return all(lines) and (len(lines) > 1 or first.split()[0].strip("0.,") == "")


def plain_transcript(text: str, suffix: str) -> Transcript:
    """The text as it is, but without CHAT's codes or the two sample numbers that start a TIMIT sentence."""
    if suffix == ".cha":
        return Transcript("\n".join(f"{name}: {words}" for name, _, words in chat_turns(text)))
    text = text.strip()
    numbers = TIMIT_SENTENCE.match(text)
    return Transcript(text[numbers.end() :] if numbers else text)


def tiers_transcript(tiers: Sequence[Segments], suffix: str) -> Transcript:
    """Each speaker's labels, as text and as utterances. Points and a lone tier `words` give no times."""
    tiers, slack = list(map(labelled, tiers)), SLACK_SECONDS.get(suffix, 0.0)
    if len(tiers) == 1:
        (tier,) = tiers
        has_times = has_phrases(tier) or (len(tier) and not (tier.points or holds_words(tier)))
        return Transcript(" ".join(tier.labels), spoken_phrases(tier) if has_times else None, slack=slack)
    tiers = [spoken_phrases(tier) if holds_words(tier) else tier for tier in tiers]
    turns = sorted((*span, speaker_of(tier)) for tier in tiers for span in tier)
    merged = tier_of(
        (turn[:3] for turn in turns), "utterances", max((tier.duration for tier in tiers), default=0)
    )
    return Transcript(" ".join(merged.labels), merged, tuple(turn[3] for turn in turns), slack)


def named_tiers(tiers: Tiers, names: str) -> list[Segments]:
    """The tier of this name, or those of several names with commas between them, also as ELAN shows them."""
    wanted = [names] if names in tiers.names else [name.strip() for name in names.split(",")]
    return [tiers[name if name in tiers else " - ".join(name.split("@")[::-1])] for name in wanted]


def transcript_in(tiers: Tiers, names: str) -> Transcript:
    return tiers_transcript(named_tiers(tiers, names), "")


def read_transcript(path: Path) -> Transcript:
    suffix = path.suffix.lower()
    if suffix in TEXT_SUFFIXES and not is_timed(text := read_text(path), suffix):
        return plain_transcript(text, suffix)
    tiers = formats_of(Tiers).reader(suffix)(path)
    if suffix not in TIERED_SUFFIXES:
        return tiers_transcript(tiers.tiers, suffix)
    sole = sole_tier(tiers, excluding=PHONE_TIER_NAMES)
    if not (chosen := speech_tiers(tiers) if sole is None else [sole]):
        raise ValueError(
            f"no tier is named 'words' or 'utterances' or holds phrases, only: {', '.join(tiers.names)}"
        )
    return tiers_transcript(chosen, suffix)


PLAIN = Format(read_transcript, lambda transcript: f"{transcript.text}\n".encode())
ANNOTATED = Format(read_transcript)
