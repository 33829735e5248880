"""Label files with a line for each segment: Audacity, FAVE, TIMIT, HTK, Festival and CTM."""

import re
from collections.abc import Iterator
from pathlib import Path

from voxgraph.formats.labels.speakers import tiers_of_turns
from voxgraph.formats.labels.tiers import DEFAULT_TIER_NAME, labelled, tier_of
from voxgraph.formats.text import read_text
from voxgraph.values.segments import Segments, Tiers

HTK_RATE = 10_000_000  # HTK counts time in units of 100 ns.
TIMIT_RATE = 16_000
MIN_HTK_SECONDS = 0.005  # Labels that end before one frame was over count in some other unit.
NUMBER = r"-?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
AUDACITY = re.compile(rf" *({NUMBER}) *\t *({NUMBER}) *(?:\t(.*))?")
FAVE = re.compile(rf"([^\t]*)\t([^\t]*)\t *({NUMBER}) *\t *({NUMBER}) *(?:\t(.*))?")
FAVE_HEADER = re.compile(r"\A(?:(?!.*\t.*\t *\d).*\n)+")
QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
SPACE_SEPARATED = re.compile(rf"\s*({NUMBER})\s+({NUMBER})(?:\s+(\S.*)|\s*)")
CTM = re.compile(rf"\s*(\S+)\s+(\S+)\s+({NUMBER})\s+({NUMBER})\s+(\S+).*")
FESTIVAL_HEADER = re.compile(r"^#[ \t]*\n(?=\s*\d)", re.MULTILINE)


def _matches(text: str, pattern: re.Pattern[str], layout: str, skip: str = "") -> Iterator[tuple[str, ...]]:
    """The fields of each line that is not blank and does not match `skip`."""
    for number, line in enumerate(text.split("\n"), 1):
        if match := pattern.fullmatch(line):
            if pattern in (AUDACITY, FAVE) and _number(match.groups()[-2]) < _number(match.groups()[-3]):
                raise ValueError(f"line {number} ends before it starts: '{line[:60]}'")
            yield match.groups("")
        elif line.strip() and not (skip and re.match(skip, line)):
            raise ValueError(f"line {number} should be {layout}, not '{line[:60]}'")


def _number(word: str) -> float:
    return float(word.replace(",", "."))


def is_fave(text: str) -> bool:
    """Whether one of the first lines has FAVE's five columns."""
    lines = _unquoted(text[:2000]).split("\n")[:10]
    return any(FAVE.fullmatch(line) and not AUDACITY.fullmatch(line) for line in lines)


def _unquoted(text: str) -> str:
    """Without the quotation marks that a spreadsheet puts round its cells."""
    return QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"').replace("\n", " "), text)


def _fave_tiers(text: str) -> Tiers:
    """A tier for each speaker. A title and the names of the columns may come first."""
    layout = "a speaker's code, their name, start, end and text with tabs between"
    rows = _matches(FAVE_HEADER.sub(lambda lines: "\n" * lines[0].count("\n"), _unquoted(text)), FAVE, layout)
    return tiers_of_turns(
        (name.strip() or code.strip(), _number(start), _number(end), words.strip())
        for code, name, start, end, words in rows
    )


def read_tabbed(path: Path) -> Tiers:
    """FAVE's transcript, or Audacity's labels. A line of frequencies starts with a backslash."""
    if is_fave(text := read_text(path)):
        return _fave_tiers(text)
    rows = _matches(text, AUDACITY, "start, end and label with tabs between", skip=r"\\\t")
    spans = [(_number(start), _number(end), label.rstrip("\t")) for start, end, label in rows]
    points = bool(spans) and all(start == end for start, end, _ in spans)
    return Tiers((tier_of(spans, DEFAULT_TIER_NAME, points=points),))


def _spans_in_seconds(text: str, rate: int) -> list[tuple[float, float, str]]:
    """Read lines of start, end and label. Whole numbers count `rate` to the second; decimals are seconds."""
    rows = list(_matches(text, SPACE_SEPARATED, "start, end and label", skip=r'#|\s*\.\s*$|"'))
    unit = rate if all(start.isdigit() and end.isdigit() for start, end, _ in rows) else 1
    return [(_number(start) / unit, _number(end) / unit, label.strip()) for start, end, label in rows]


def read_timit(path: Path, rate: int = TIMIT_RATE) -> Tiers:
    """A `.phn` or `.wrd` file, whose times are sample numbers."""
    name = "words" if path.suffix.lower() == ".wrd" else "phones"
    return Tiers((tier_of(_spans_in_seconds(read_text(path), rate), name),))


def read_lab(path: Path) -> Tiers:
    """HTK's labels, or Festival's, which give only the ends after a header that closes with `#`."""
    text = read_text(path)
    if header := FESTIVAL_HEADER.search(text):
        body = "\n" * text.count("\n", 0, header.end()) + text[header.end() :]
        rows = list(_matches(body, SPACE_SEPARATED, "end, colour and label"))
        ends = [_number(end) for end, _, _ in rows]
        labels = [label.partition(" ; ")[0].strip() for _, _, label in rows]
        return Tiers((tier_of(zip([0.0, *ends], ends, labels), "phones"),))
    # `///` starts the next-best alternative, and a score or a word may follow a label.
    spans = _spans_in_seconds(text.partition("\n///")[0], HTK_RATE)
    if text.count('\n"') > 1:
        raise ValueError("it is a master label file for several recordings. Give each its own .lab file")
    tier = tier_of(((start, end, "".join(label.split()[:1])) for start, end, label in spans), "phones")
    if len(tier) and tier.duration < MIN_HTK_SECONDS:
        raise ValueError(
            "its times are too small for HTK's unit of 100 ns. Write seconds with a decimal point"
        )
    return Tiers((tier,))


def read_ctm(path: Path) -> Tiers:
    """A tier for each recording and channel. A tier is named for its channel."""
    layout = "recording, channel, start, duration and label"
    found: dict[tuple[str, str], list[tuple[float, float, str]]] = {}
    for recording, channel, start, length, label in _matches(read_text(path), CTM, layout, skip=";;|#"):
        end = round(_number(start) + _number(length), 9)
        found.setdefault((recording, channel), []).append((_number(start), end, label))
    several = len({recording for recording, _ in found}) > 1
    return Tiers(
        tuple(
            tier_of(spans, f"{recording} - {channel}" if several else channel)
            for (recording, channel), spans in found.items()
        )
    )


def write_audacity(tiers: Tiers) -> bytes:
    """One label track, with the tiers one after another."""
    lines = (
        f"{start:.6f}\t{end:.6f}\t{' '.join(label.split())}\n"
        for tier in tiers
        for start, end, label in labelled(tier)
    )
    return "".join(lines).encode()


def write_ctm(tiers: Tiers, id: str) -> bytes:
    """A lone tier is channel 1; several have their names there. Spaces inside a field become `_`."""

    def lines(tier: Segments) -> Iterator[str]:
        channel = _ctm_field(tier.name) if len(tiers.tiers) > 1 else "1"
        for start, end, label in labelled(tier):
            duration = round(end, 6) - round(start, 6)
            yield f"{_ctm_field(id)} {channel} {start:.6f} {duration:.6f} {_ctm_field(label)}\n"

    return "".join(line for tier in tiers for line in lines(tier)).encode()


def _ctm_field(text: str) -> str:
    return "_".join(text.split()) or "_"
