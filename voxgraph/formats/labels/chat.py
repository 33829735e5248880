"""TalkBank's CHAT. Of each utterance, what could be heard is kept: retraced words, but no corrections."""

import re
from pathlib import Path

from voxgraph.formats.labels.speakers import tiers_of_turns
from voxgraph.formats.text import read_text
from voxgraph.values.segments import Tiers

LINE = re.compile(r"[@%\t ].*|\*[^\s:]+:\s.*|")
# The library would warn of each `%mor` that does not fit its utterance.
DEPENDENT_LINE = re.compile(r"\n%.*(?:\n[\t ].*)*")
BULLET = re.compile(r"\x15(\d+)_(\d+)\x15")
# A laugh or another event, and speech that was not understood or not written down.
NOTE = re.compile(r"&=(\S+)|\b(xxx|yyy|www)\b")
FALSE_START = re.compile(r"&\+(\w+)")
# Terminators and linkers such as `+...`, and the mark inside a compound.
PLUS = re.compile(r"(?<!\S)\+\S*|\+")


def chat_turns(text: str) -> list[tuple[str, tuple[int, int] | None, str]]:
    """Each utterance that has words: its speaker, its times in milliseconds if it has any, and its text."""
    from rustling.chat import CHAT

    for number, line in enumerate(text.split("\n"), 1):
        if not LINE.fullmatch(line):
            raise ValueError(f"line {number} should start with *NAME:, %, @ or a tab, not '{line[:60]}'")
        if any(int(end) < int(start) for start, end in BULLET.findall(line)):
            raise ValueError(f"line {number} ends before it starts")
    turns, main_lines = [], FALSE_START.sub(r"\1-", DEPENDENT_LINE.sub("", text))
    for utterance in CHAT.from_strs([main_lines], parallel=False, strict=False).utterances():
        words = NOTE.sub(lambda note: f"[{note[1] or note[2]}]", PLUS.sub(" ", utterance.audible or ""))
        if utterance.participant and any(map(str.isalpha, words)):
            turns.append((utterance.participant, utterance.time_marks, " ".join(words.split())))
    return turns


def read_chat(path: Path) -> Tiers:
    """A tier for each speaker, of the utterances that have times."""
    turns = chat_turns(read_text(path))
    return tiers_of_turns(
        (name, times[0] / 1000, times[1] / 1000, words) for name, times, words in turns if times
    )
