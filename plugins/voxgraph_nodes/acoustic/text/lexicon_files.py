"""Lexicons as text files and spreadsheets."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import voxgraph
from voxgraph import Format, Table
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.phones import letter_count, not_understood, split_ipa, without_delimiters

Row = tuple[int, str, str]  # a line's number, its word and its phones

# The headings of the two columns, in order of preference. A note in brackets may follow.
HEADINGS = (
    ("word", "words", "headword", "lexeme", "orthography", "spelling", "form", "lemma"),
    ("phones", "phonemes", "ipa", "sampa", "pronunciation", "phonetic", "phonemic", "transcription"),
)
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
COMMENT = re.compile(r"^\s*(;;;|#\s|##).*|\s#\s.*")
QUOTED = re.compile(r'(?<![^\t,;])"([^"]*)"(?![^\t,;])')  # a spreadsheet's cell, not SAMPA's stress mark
ENTRY = re.compile(r"([^\t]+(?=\t)|\S[^\s,;]*)[\s,;]*(.*)")  # a word (up to any tab), and the rest
# Kaldi and the Montreal Forced Aligner may put a probability before the phones, and then three numbers about
# pauses. A bare digit may be a phone of SAMPA, while a number with a point or an exponent never is.
FRACTION = r"(?:-?(?:\d+[.,]\d+|\d+\.|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?(?:[\s,;]+|$))"
WHOLE = r"(?:\d+(?:[\s,;]+|$))"
FRACTIONS = re.compile(rf"(?:{FRACTION}(?:{FRACTION}|{WHOLE}){{3}}(?=.))?{FRACTION}*")
NUMBERS = re.compile(
    rf"(?:(?:{FRACTION}|(?=[01]\b){WHOLE})(?:(?:{FRACTION}|{WHOLE}){{3}}(?=.))?)?{FRACTION}*"
)
IPA_SIGN = re.compile("[\u0250-\u02afˈː]|^/.+/$")
TRIED_ROWS = 1000
SWAPPED_SHARE = 0.4  # of the rows, since a short word or plain IPA reads the same both ways
# What parts two ways to say a word, or a last note. A bare slash may part two ways to say only one sound.
ALTERNATIVE = re.compile(r"\s(?:~|or)\s|(?<=[/\]])[,;]?\s+(?=[/\[])|\s\([^()]*\)$")
VARIANTS = "Write each way to say a word in full, on its own line or with ' ~ ' between"
VARIANT = re.compile(r"(?<=.)\(\d+\)$")


def table_rows(lines: Sequence[str]) -> Iterator[Row]:
    """Those below a header that names the two columns, if there is one."""
    for number, line in enumerate(lines[:10], 1):
        for delimiter in ",;\t":
            names = [cell.partition("(")[0].strip(' "').lower() for cell in line.split(delimiter)]
            columns = [next((names.index(name) for name in known if name in names), -1) for known in HEADINGS]
            if min(columns) >= 0:
                for at, row in enumerate(lines[number:], number + 1):
                    cells = [*next(csv.reader([row[:10_000]], delimiter=delimiter)), *[""] * len(names)]
                    if cells[columns[1]].strip():  # A word that is yet to be transcribed is left out.
                        yield at, cells[columns[0]].strip(), cells[columns[1]]
                return


def plain_rows(lines: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if found := ENTRY.fullmatch(QUOTED.sub(r"\1", COMMENT.sub("", line)).strip().rstrip(",;")):
            yield number, found[1].strip(), found[2]


def without_probabilities(rows: Sequence[Row]) -> list[Row]:
    """A leading `1` or `0` is a probability too, unless a line that has none uses it as a phone."""
    bare = (phones for _, _, phones in rows if NUMBERS.sub("", phones, count=1) == phones)
    numbers = FRACTIONS if any(not {"0", "1"}.isdisjoint(phones.split()) for phones in bare) else NUMBERS
    return [(number, word, numbers.sub("", phones, count=1)) for number, word, phones in rows]


def check_columns(rows: Sequence[Row], lines: Sequence[str]) -> None:
    """With no header, only the tabs can tell a title or a column of notes from phones."""
    tabbed = {number for number, _, _ in rows if "\t" in lines[number - 1].strip()}
    if len(tabbed) > len(rows) / 2 and (title := rows[0][0]) not in tabbed:
        raise ValueError(
            f"line {title} looks like a title: '{lines[title - 1][:60]}'. Delete it, or put a tab after its "
            "word as the other lines do"
        )
    # Tabs may also stand between all the phones, one to a cell.
    noted = [number for number, _, phones in rows if "\t" in phones.strip()]
    cells = (cell.strip() for _, _, phones in rows for cell in phones.split("\t"))
    if noted and any(" " in cell or (not cell.isascii() and len(split_ipa(cell)) > 3) for cell in cells):
        raise ValueError(
            f"line {noted[0]} has a column too many: '{lines[noted[0] - 1][:60]}'. Delete it, or add a first "
            "line that names the columns, with 'word' and 'phones' among them"
        )


def is_swapped(entry: str) -> bool:
    """Phones in one piece show by their letters, and spaced ones by being shorter than the last word."""
    *phones, word = re.split(r"[\s,;]+", entry.strip())
    if len(phones) < 2:
        return any(map(IPA_SIGN.search, phones)) and not IPA_SIGN.search(word)
    return letter_count(word) > max(2, *map(letter_count, phones)) and not not_understood(phones)


def check_order(rows: Sequence[Row], lines: Sequence[str]) -> None:
    """Refuse a list whose phones come before its words, which would otherwise add no word at all."""
    swapped = [number for number, word, phones in rows[:TRIED_ROWS] if is_swapped(f"{word} {phones}")]
    if len(swapped) > min(len(rows), TRIED_ROWS) * SWAPPED_SHARE:
        raise ValueError(
            f"line {swapped[0]} has its phones before its word: '{lines[swapped[0] - 1][:60]}'. Swap the "
            "columns, or give them the headings 'phones' and 'word'"
        )


def with_spaces(rows: Sequence[Row]) -> Iterator[Row]:
    """A linguist's list has each word's IPA in one piece, and perhaps between slashes or brackets."""
    cells = [phones.strip() for _, _, phones in rows]
    if enclosed := sum(cell.startswith(("/", "[")) for cell in cells) > len(cells) / 2:
        cells = list(map(without_delimiters, cells))
    # In plain ASCII, a word in one piece is a unit of the user's own, as in a lexicon of whole words.
    is_ipa = enclosed or not all(map(str.isascii, cells))
    spaced = sum(len(cell.split()) > len(words.split()) for cell, (_, words, _) in zip(cells, rows))
    in_pieces = is_ipa and spaced < len(cells) / 4 and not_understood(" ".join(cells).split())
    for (number, words, _), cell in zip(rows, cells):
        ways = [without_delimiters(way).split() for way in ALTERNATIVE.split(cell) if way.strip()]
        if not (in_pieces and ways):
            yield number, words, cell
            continue
        for way in ways:
            if "/" in "".join(way):
                raise ValueError(f"line {number} has a slash within its IPA: '{cell[:60]}'. {VARIANTS}")
            phones = [" ".join(split_ipa(ipa)) or ipa for ipa in way]
            if len(words.split()) == len(way):  # A phrase gives each of its words.
                yield from ((number, word, own) for word, own in zip(words.split(), phones))
            else:
                yield number, words, " ".join(phones)


def lines_of(path: Path) -> list[str]:
    """A workbook's rows become lines with tabs between their cells."""
    if path.suffix.lower() not in WORKBOOKS:
        return voxgraph.read_text(path).split("\n")
    table = voxgraph.load(path, Table)
    return ["\t".join(" ".join(str(cell).split()) for cell in row) for row in (table.columns, *table.rows())]


def read_lexicon(path: Path) -> Lexicon:
    """A word and its phones on each line, as CMUdict, Kaldi and the Montreal Forced Aligner have them."""
    lines, entries = [unicodedata.normalize("NFC", line) for line in lines_of(path)], []
    if not (rows := list(table_rows(lines))):
        rows = without_probabilities(list(plain_rows(lines)))
        check_columns(rows, lines)
        # A list of IPA alone serves a text that is written in IPA.
        if not any(phones for _, _, phones in rows) and any(map(IPA_SIGN.search, lines)):
            rows = [(number, word, f"/{word}/") for number, word, _ in rows]
    check_order(rows, lines)
    for number, word, phones in with_spaces(rows):
        if len(word.split()) == 1 and phones.split() and not {",", ";"} & set(phones):
            entries.append((VARIANT.sub("", word), tuple(phones.split())))
        elif word or phones.strip():
            raise ValueError(
                f"line {number} is not one word and then its phones: '{lines[number - 1][:60]}'. "
                f"{VARIANTS}. If there are more columns, name two of them 'word' and 'phones'"
            )
    if not entries:
        raise ValueError("the lexicon is empty. Write a word and its phones on each line")
    return Lexicon.of(entries)


FORMAT = Format(read=read_lexicon, write=lambda lexicon: lexicon.lines.tobytes())
