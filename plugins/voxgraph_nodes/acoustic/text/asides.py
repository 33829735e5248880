"""Finding the asides of a transcript: titles, names, times and notes, which may or may not have been said.

The patterns only say where there is a doubt. The search settles it by the sound.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, takewhile

from voxgraph_nodes.acoustic.text.words import Aside, Reader, Word

MOST_TITLE_LINES = 6
MOST_HEADER_LINES = 16
MOST_TITLE_WORDS = 12
TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,-]\d{1,3})?"
STAMP = rf"[\[(#]?{TIME}(?: *(?:-+>?|–) *{TIME})?[\])#]?"
NAME_WORD = r"[^\W\d_][\w.'’-]{0,30}"
CAPITALISED = r"[A-ZÀ-Þ][\w.'’-]{0,30}"
FULL_NAME = rf"{CAPITALISED}(?:,? (?:{CAPITALISED}|\d+)){{0,3}}"
BEFORE_COLON = rf"(?= ?(?:{STAMP}|[(\[][^\n()\[\]]{{1,40}}[)\]])? ?:(?![\d/:]))"
# A line may open with its number or its time, and then a name before a colon, a tab or a closing time.
LINE_START = re.compile(
    rf"[\s>*–-]*+(?P<time>{STAMP}|\d+\.?(?=\s))?[\s-]*+"
    rf"(?P<name>{NAME_WORD}(?: (?:{NAME_WORD}|#?\d+)){{0,3}}?{BEFORE_COLON}"
    rf"|{FULL_NAME}(?:{BEFORE_COLON}|(?=\t|\s++{STAMP}\s*$)))"
)
# A name may have a line to itself above a sentence, if it is in capitals, has a number or follows a time.
NAME_LINE = re.compile(
    rf"(?m)^(?:{STAMP} +|(?=[^a-zß-ÿ\n]+$|.*\d *$)){FULL_NAME}(?<!\.)(?= *\n(?!{STAMP}).*[a-zß-ÿ])"
)
LIST_MARK = r"^(?:\d{1,2}[.)]|[A-Za-z]\)|[a-z]\.)(?=\s)"
ASIDE = re.compile(
    rf"(?![\[(]{TIME}[\])])"
    r"(?P<note>\[[^\[\]]*\]|\(\([^()]*\)\)|\([^()]*\)|\{[^{}]*\}|<[^<>]*>|\*[^*\s][^*]{0,40}\*(?!\w)|[♪♫]+"
    r"|(?<!\d)(?<!\d )[=+°@]+(?! ?\d))"  # These signs mark latching, soft speech and laughs as well.
    rf"|(?<![\w:])(?P<time>{STAMP}|{LIST_MARK})(?!\w|(?<=\d):)"
    r"|(?<![\w'’-])(?P<false_start>[^\W\d_][\w'’]*-)(?![\w-])"
    rf"|(?<!\S)(?P<name>{CAPITALISED}(?: \d+)?){BEFORE_COLON}"
)
# How the words begin with which notes describe a sound.
EVENT = re.compile(
    r"(?i)^\{|\b(laugh|chuckl|giggl|cough|sigh|sniff|sneez|breath|[ie][nx]hal|throat|smack|click|cr(y|ies)|sob"
    r"|groan|gasp|yawn|whisper|mumbl|inaudible|unintelligible|indistinct|unclear|crosstalk|overlap|interrupt"
    r"|pause|silence|nois[ey]|sound|music|applau|background|rings\b|ringing|knock|door|beep|sic\b|x+\b)"
)


def unlikely_asides(words: Sequence[Word]) -> set[Aside]:
    """Those that are seldom said: notes that describe a sound, times in brackets and names that recur."""
    counts = Counter(aside for aside, _ in groupby(word.aside for word in words) if aside)
    return {
        (kind, text)
        for (kind, text), count in counts.items()
        if {"note": EVENT.search(text), "time": not text[0].isdigit(), "name": count > 1}.get(kind)
    }


def read_with_asides(reader: Reader, text: str) -> list[Word]:
    """The words of a text, with those of its asides marked. An aside has at least one word."""
    words = []
    for kind, written in text_parts(text):
        if not kind or (kind == "false start" and reader.listed(written)):
            words += reader.read(written)
        elif written:
            own = []
            # A false start is never a word, and a note that cannot be pronounced was not said.
            if kind != "false start" and written[0] not in "♪♫":
                with suppress(ValueError):
                    own = reader.read(written)
            words += [replace(word, aside=(kind, written)) for word in own or [Word(written, ())]]
    return words


def text_parts(text: str) -> list[tuple[str, str]]:
    """As `line_parts`, for a whole text, which may have a title and names on lines of their own."""
    with_colons, name_lines = NAME_LINE.subn(r"\g<0>:", text)
    lines = (with_colons if name_lines > 1 else text).strip().split("\n")
    titles = [("title", line.strip()) for line in lines[: header_lines(lines) or title_lines(lines)]]
    found = list(chain(titles, *(line_parts(line.lstrip()) for line in lines[len(titles) :])))
    # One colon inside a sentence is no sign of speakers.
    if not any(map(LINE_START.match, lines)) and sum(kind == "name" for kind, _ in found) == 1:
        return [("" if kind == "name" else kind, written) for kind, written in found]
    return found


def header_lines(lines: Sequence[str]) -> int:
    """How many lines are a block of details such as `Date: 3 March`, whose labels no later turn has."""
    phrases = takewhile(
        lambda line: len(line.split()) <= MOST_TITLE_WORDS and not line.rstrip().endswith((".", "?", "!")),
        lines[:MOST_HEADER_LINES],
    )
    for length in [number for number, line in enumerate(phrases) if not line.strip()]:
        labels, names = (
            {opening["name"] for opening in map(LINE_START.match, part) if opening}
            for part in (lines[:length], lines[length:])
        )
        if names and len(labels - names) > 1:
            return length
    return 0


def title_lines(lines: Sequence[str]) -> int:
    """How many lines may be a title: a few short ones before the first name, or two before an empty line."""
    for number, line in enumerate(lines[:MOST_TITLE_LINES]):
        if LINE_START.match(line) or (number <= 2 and not line.strip()):
            return number
        if len(line.split()) > MOST_TITLE_WORDS:
            break
    return 0


def line_parts(line: str) -> Iterator[tuple[str, str]]:
    """Each aside with its kind, and the text between them with none."""
    position = 0
    if opening := LINE_START.match(line):
        yield from ((kind, written) for kind, written in opening.groupdict().items() if written)
        position = opening.end()
    for match in ASIDE.finditer(line, position):
        yield "", line[position : match.start()]
        yield str(match.lastgroup).replace("_", " "), match[0]
        position = match.end()
    yield "", line[position:]
