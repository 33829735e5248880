"""Praat's TextGrid: long, short and binary are one sequence of values, spelt three ways."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from voxgraph.formats.labels.tiers import tier_of
from voxgraph.formats.text import read_bytes, read_text
from voxgraph.values.segments import Segments, Tiers

BINARY_SIGNATURE = b"ooBinaryFile\x08TextGrid"
# Praat reads only what stands free: "text", numbers and <flags>. Other words and `!` comments are for people.
VALUE = re.compile(r'"([^"]*(?:""[^"]*)*)"|(?<![^\s=])([-+.\d]\S*|<\w+>)|![^\n]*')
ROUNDING_SECONDS = 1e-9
USE_CSV = "Write it with `--format csv`"


class _TextReader:
    """Gives the values of a long or short text file, one after another."""

    def __init__(self, text: str) -> None:
        self.source, self.position = text, 0
        self.values = (match for match in VALUE.finditer(text) if match.lastindex)

    def _next(self, group: int, wanted: str) -> str:
        match = next(self.values, None)
        if match is None:
            raise ValueError(f"the TextGrid was cut short: it ends where {wanted} should be")
        self.position = match.start()
        if match.lastindex != group:
            raise self.misplaced(match[0], wanted)
        return match[group]

    def misplaced(self, found: str, wanted: str) -> ValueError:
        line = self.source.count("\n", 0, self.position) + 1
        return ValueError(
            f"line {line} has {found[:40]} where {wanted} should be. Check the sizes and quotes"
        )

    def text(self, _width: int = 2) -> str:
        return self._next(1, "a quoted text").replace('""', '"')

    def number(self) -> float:
        word = self._next(2, "a number")
        try:
            return float(word.replace(",", "."))
        except ValueError:
            raise self.misplaced(word, "a number") from None

    def count(self) -> int:
        number = self.number()
        if number < 0 or not number.is_integer():
            raise self.misplaced(f"{number:g}", "a count")
        return int(number)

    def exists(self) -> bool:
        return self._next(2, "<exists>") != "<absent>"


class _BinaryReader:
    """Gives the values of a binary file, one after another."""

    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, len(BINARY_SIGNATURE)

    def _take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self.data):
            raise ValueError("the binary TextGrid was cut short")
        return self.data[self.position - size : self.position]

    def _integer(self, size: int) -> int:
        return int.from_bytes(self._take(size), "big")

    def text(self, width: int = 2) -> str:
        """A length and then bytes; or all ones, a length in characters and then UTF-16."""
        if (length := self._integer(width)) != 256**width - 1:
            return self._take(length).decode("latin-1")
        units = bytearray()
        for _ in range(self._integer(width)):
            units += self._take(2)
            if 0xD8 <= units[-2] <= 0xDB:  # The first half of a surrogate pair.
                units += self._take(2)
        return units.decode("utf-16-be")

    def number(self) -> float:
        return float(struct.unpack(">d", self._take(8))[0])

    def count(self) -> int:
        return self._integer(4)

    def exists(self) -> bool:
        return bool(self._integer(1))


def read_textgrid(path: Path) -> Tiers:
    """Every tier, with its empty intervals."""
    values: _TextReader | _BinaryReader
    if (data := read_bytes(path)).startswith(BINARY_SIGNATURE):
        values = _BinaryReader(data)
    else:
        values = _TextReader(text := read_text(path))
        if '"ooTextFile' not in text[:200] or not (values.text() and values.text().startswith("TextGrid")):
            raise ValueError("it is not a TextGrid. In Praat, select one and use 'Save as text file'")
    values.number()  # The start of the whole grid.
    duration = values.number()
    tiers = [_read_tier(values, duration) for _ in range(values.count() if values.exists() else 0)]
    if isinstance(values, _TextReader) and (extra := next(values.values, None)):
        values.position = extra.start()
        raise values.misplaced(extra[0], "the end")
    return Tiers(tuple(tiers))


def _read_tier(values: _TextReader | _BinaryReader, duration: float) -> Segments:
    kind, name = values.text(1), values.text()
    if kind not in ("IntervalTier", "TextTier"):
        raise ValueError(f"'{kind[:40]}' is no kind of tier. Check the sizes and quotes before it")
    empty_interval = values.number(), values.number(), ""
    spans, points = [], kind == "TextTier"
    for _ in range(values.count()):
        start = values.number()
        spans.append((start, start if points else values.number(), values.text()))
    return tier_of(spans if spans or points else [empty_interval], name, duration, points)


def write_textgrid(tiers: Tiers) -> bytes:
    """Praat's long format in UTF-8. Every tier covers the whole recording."""
    if not tiers.tiers:
        raise ValueError("a TextGrid needs at least one tier")
    begin = min(float(tier.starts.min(initial=0)) for tier in tiers)
    end = max(float(tier.ends.max(initial=tier.duration)) for tier in tiers)
    if not begin < end < np.inf:
        raise ValueError(f"a TextGrid cannot last {end - begin:g} s")
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_fields(0, xmin=begin, xmax=end)]
    lines += ["tiers? <exists> ", f"size = {len(tiers.tiers)} ", "item []: "]
    for number, tier in enumerate(tiers, 1):
        lines.append(f"    item [{number}]:")
        kind, plural = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        lines += _fields(2, **{"class": kind}, name=tier.name, xmin=begin, xmax=end)
        spans = _checked_points(tier) if tier.points else list(_without_gaps(tier, begin, end))
        lines.append(f"        {plural}: size = {len(spans)} ")
        for index, (start, stop, label) in enumerate(spans, 1):
            lines.append(f"        {plural} [{index}]:")
            if tier.points:
                lines += _fields(3, number=start, mark=label)
            else:
                lines += _fields(3, xmin=start, xmax=stop, text=label)
    return "\n".join([*lines, ""]).encode()


def _fields(depth: int, **fields: str | float) -> list[str]:
    return [f"{'    ' * depth}{name} = {_format_value(value)} " for name, value in fields.items()]


def _format_value(value: str | float) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    # Some readers other than Praat do not know exponents.
    return np.format_float_positional(value, trim="-")


def _checked_points(tier: Segments) -> list[tuple[float, float, str]]:
    if len(set(tier.starts.tolist())) < len(tier):
        raise ValueError(
            f"tier '{tier.name}' has two points at one time, and Praat would drop one. {USE_CSV}"
        )
    return list(tier)


def _without_gaps(tier: Segments, begin: float, end: float) -> Iterator[tuple[float, float, str]]:
    """Intervals that meet exactly, as Praat needs. Gaps and overlaps within rounding error are closed."""
    reached = begin
    for start, stop, label in tier:
        stop = end if end - stop < ROUNDING_SECONDS else stop
        if start < reached - ROUNDING_SECONDS or (stop <= max(start, reached) and label):
            raise ValueError(
                f"in tier '{tier.name}', '{label}' at {start:g} s overlaps the label before it "
                f"or has no length, which a TextGrid cannot hold. {USE_CSV}"
            )
        if start > reached + ROUNDING_SECONDS:
            yield reached, start, ""
            reached = start
        if stop > reached:
            yield reached, stop, label
            reached = stop
    if reached < end:
        yield reached, end, ""
