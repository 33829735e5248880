"""Each label format, for all of a recording's tiers and for a single one."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from voxgraph.formats.format import Format
from voxgraph.formats.labels.chat import read_chat
from voxgraph.formats.labels.elan import read_elan, write_elan
from voxgraph.formats.labels.line_formats import (
    read_ctm,
    read_lab,
    read_tabbed,
    read_timit,
    write_audacity,
    write_ctm,
)
from voxgraph.formats.labels.subtitles import read_subtitles, write_subtitles
from voxgraph.formats.labels.textgrid import read_textgrid, write_textgrid
from voxgraph.formats.labels.tiers import DEFAULT_TIER_NAME, PHONE_TIER_NAMES, find_tier, labelled, tier_of
from voxgraph.formats.sound.span import seconds
from voxgraph.formats.tables.delimited import write_table
from voxgraph.formats.tables.sheet import read_sheet
from voxgraph.values.segments import Segments, Tiers
from voxgraph.values.table import Table


def read_label_table(path: Path) -> Tiers:
    """A table with `start`, `end`, `label` and perhaps `tier`."""
    sheet = read_sheet(path, wanted=["start"])
    names = [name.casefold() for name in sheet.names]
    if not {"start", "end", "label"} <= set(names):
        raise ValueError(f"labels need the columns start, end and label, not: {', '.join(sheet.names)}")
    found: dict[str, list[tuple[float, float, str]]] = {}
    spellings: dict[str, str] = {}
    for (line, _), cells in zip(sheet.rows, sheet.regular_rows()):
        row = dict(zip(names, map(str.strip, cells)))
        try:
            start, end = (seconds(sheet.number(row[edge])) for edge in ("start", "end"))
        except ValueError as error:
            raise ValueError(f"{sheet.row_word} {line}: {error}") from None
        name = unicodedata.normalize("NFC", row.get("tier") or DEFAULT_TIER_NAME)
        found.setdefault(spellings.setdefault(name.casefold(), name), []).append((start, end, row["label"]))
    return Tiers(tuple(tier_of(spans, name) for name, spans in found.items()))


def write_label_table(tiers: Tiers, suffix: str) -> bytes:
    """A row for each labelled segment."""
    rows = (
        (tier.name, round(start, 9), round(end, 9), label)
        for tier in tiers
        for start, end, label in labelled(tier)
    )
    return write_table(Table.of(("tier", "start", "end", "label"), rows), suffix)


def _read_one_tier(read: Callable[[Path], Tiers], path: Path) -> Segments:
    tiers = read(path)
    tier = tiers.tiers[0] if len(tiers.tiers) == 1 else find_tier(tiers, PHONE_TIER_NAMES)
    if tier is None:
        raise ValueError(
            f"one tier is needed, or one named 'phones', but it has: {', '.join(tiers.names) or 'none'}. "
            "Take it as Tiers, and choose with the `tier` node"
        )
    # Only a TextGrid has to spell out its pauses. Elsewhere, a stretch without a label was marked on purpose.
    return labelled(tier) if read is read_textgrid else tier


def _write_one_tier(write: Callable[..., bytes], tier: Segments, *id: str) -> bytes:
    return write(Tiers((tier,)), *id)


def _for_tiers_and_segments(whole: Format) -> tuple[Format, Format]:
    """The format itself, and one that reads and writes a single tier in the same files."""
    read = whole.read and partial(_read_one_tier, whole.read)
    write = whole.write and partial(_write_one_tier, whole.write)
    return whole, replace(whole, read=read, write=write)


TIERS_TEXTGRID, TEXTGRID = _for_tiers_and_segments(Format(read_textgrid, write_textgrid))
TIERS_AUDACITY, AUDACITY = _for_tiers_and_segments(Format(read_tabbed, write_audacity))
TIERS_CTM, CTM = _for_tiers_and_segments(Format(read_ctm, write_ctm, named=True))
TIERS_CSV, CSV = _for_tiers_and_segments(Format(read_label_table, partial(write_label_table, suffix=".csv")))
TIERS_TSV, TSV = _for_tiers_and_segments(Format(read_label_table, partial(write_label_table, suffix=".tsv")))
TIERS_ELAN, ELAN = _for_tiers_and_segments(Format(read_elan, write_elan))
TIERS_SRT, SRT = _for_tiers_and_segments(Format(read_subtitles, partial(write_subtitles, kind="srt")))
TIERS_VTT, VTT = _for_tiers_and_segments(Format(read_subtitles, partial(write_subtitles, kind="vtt")))
TIERS_CHAT, CHAT = _for_tiers_and_segments(Format(read_chat))
TIERS_TIMIT, TIMIT = _for_tiers_and_segments(Format(read_timit))
TIERS_LAB, LAB = _for_tiers_and_segments(Format(read_lab))
TIERS_WORKBOOK, WORKBOOK = _for_tiers_and_segments(Format(read_label_table))
