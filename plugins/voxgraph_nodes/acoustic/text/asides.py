"""Finding the asides of a transcript: titles, names, times and notes, which may or may not have been said.

The patterns only say where there is a doubt. The search settles it by the sound.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from voxgraph_nodes.acoustic.text.words import Reader, Word

MOST_TITLE_LINES = 6
MOST_TITLE_WORDS = 12
TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,-]\d{1,3})?"
STAMP = rf"[\[(#]?{TIME}(?: *(?:-+>?|–) *{TIME})?[\])#]?"
NAME_WORD = r"[^\W\d_][\w.'’-]{0,30}"
CAPITALISED = r"[A-ZÀ-Þ][\w.'’-]{0,30}"
BEFORE_COLON = rf"(?= ?(?:{STAMP}|[(\[][^\n()\[\]]{{1,40}}[)\]])? ?:(?![\d/:]))"
# A line may open with its number or its time, and then a name before a colon, a tab or a closing time.
LINE_START = re.compile(
    rf"[\s>*–-]*+(?P<time>{STAMP}|\d+\.?(?=\s))?[\s-]*+"
    rf"(?P<name>{NAME_WORD}(?: (?:{NAME_WORD}|#?\d+)){{0,3}}?{BEFORE_COLON}"
    rf"|{CAPITALISED}(?: (?:{CAPITALISED}|\d+)){{0,3}}(?=\t|\s+{STAMP}\s*$))"
)
ASIDE = re.compile(
    r"(?P<note>\[[^\[\]]*\]|\(\([^()]*\)\)|\([^()]*\)|\{[^{}]*\}|<[^<>]*>|\*[^*\s][^*]{0,40}\*(?!\w)|[♪♫]+"
    r"|(?<!\d)(?<!\d )[=+°@]+(?! ?\d))"  # These signs mark latching, soft speech and laughs as well.
    rf"|(?<![\w:])(?P<time>{STAMP})(?![\w:])"
    r"|(?<![\w'’-])(?P<false_start>[^\W\d_][\w'’]*-)(?![\w-])"
    rf"|(?<!\S)(?P<name>{CAPITALISED}(?: \d+)?){BEFORE_COLON}"
)
SENTENCE_END = re.compile(r"(?<=[.?!])\s")


def read_with_asides(reader: Reader, text: str) -> list[Word]:
    """The words of a text, with those of its asides marked. An aside has at least one word."""
    words, lines = [], text.strip().split("\n")
    titles = [("title", line.strip()) for line in lines[: title_lines(lines)]]
    for kind, written in chain(titles, *map(parts, lines[len(titles) :])):
        if not kind or (kind == "false start" and reader.listed(written)):
            for sentence in SENTENCE_END.split(written):
                own = reader.read(sentence)
                words += [*own[:-1], *(replace(word, ends_sentence=True) for word in own[-1:])]
        elif written:
            own = []
            # A false start is never a word, and a note that cannot be pronounced was not said.
            if kind != "false start" and written[0] not in "♪♫":
                with suppress(ValueError):
                    own = reader.read(written)
            words += [replace(word, aside=(kind, written)) for word in own or [Word(written, ())]]
    return words


def title_lines(lines: Sequence[str]) -> int:
    """How many lines may be a title: a few short ones before the first name, or two before an empty line."""
    for number, line in enumerate(lines[:MOST_TITLE_LINES]):
        if LINE_START.match(line) or (number <= 2 and not line.strip()):
            return number
        if len(line.split()) > MOST_TITLE_WORDS:
            break
    return 0


def parts(line: str) -> Iterator[tuple[str, str]]:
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
