"""A table of recordings: a `path` for each, and any other columns."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH100, PTH111, PTH118, PTH122

import os
import unicodedata
from pathlib import Path

from voxgraph.formats.corpora.rows import Row, common_parent, id_below
from voxgraph.formats.sound.span import Span
from voxgraph.formats.tables.sheet import check_distinct, read_sheet

PATHS = ("path", "file", "filename", "file_name", "file name", "filepath", "file_path", "audio", "wav")
# Common Voice's names.
ALIASES = {"sentence": "text", "client_id": "speaker"}
VERBATIM = {"id", "speaker", "label", "text"}
TRANSCRIPT_FILES = (".txt", ".lab", ".textgrid")


def manifest_rows(path: Path) -> list[Row]:
    """In the manifest's order. Paths start from its folder."""
    try:
        sheet = read_sheet(path, wanted=PATHS)
        names = _names(sheet.names)
    except ValueError as error:
        raise ValueError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    common_voice = "client_id" in sheet.names and (path.parent / "clips").is_dir()
    folder = os.path.abspath(path.parent / "clips" if common_voice else path.parent)
    rows = []
    for line, cells in sheet.rows:
        columns = {name: cell.strip() for name, cell in zip(names, cells)}
        columns.update({name: sheet.number(cell) for name, cell in columns.items() if name not in VERBATIM})
        sound, id = columns.pop("path"), columns.pop("id", "").replace("\\", "/")
        if (suffix := os.path.splitext(sound)[1]) and any(
            suffix in cell.partition("\n")[2] for cell in cells
        ):
            raise ValueError(
                f"{path}:{line}: an open quotation mark swallows the rows below. Close or remove it"
            )
        fault = sheet.fault(line, cells) or ("" if sound else f"line {line} has no path")
        if columns.get("transcript", "").lower().endswith(TRANSCRIPT_FILES):
            columns["transcript"] = _located(folder, columns["transcript"])
        elif words := columns.pop("transcript", ""):
            columns["text"] = columns.get("text") or words
        rows.append(Row(sound and _located(folder, sound), id, columns, fault, f"{path}:{line}"))
    _name_rows(rows, folder)
    return rows


def _names(header: list[str]) -> list[str]:
    names = [" ".join(name.split()).casefold() for name in header]
    path = next((name for name in PATHS if name in names), None)
    if path is None:
        raise ValueError(
            f"a manifest needs a column named `path`, but its header is: {', '.join(header)[:200]}"
        )
    check_distinct(names)
    renamed = {old: new for old, new in {**ALIASES, path: "path"}.items() if new not in names}
    return [renamed.get(name, name) for name in names]


def _located(folder: str, cell: str) -> str:
    path = os.path.abspath(os.path.join(folder, os.path.expanduser(cell.replace("\\", "/"))))
    if path.isascii():
        return path
    # A file that came from a Mac may spell its accents apart from their letters.
    spellings = (path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD")))
    return next(filter(os.path.exists, spellings), path)


def _name_rows(rows: list[Row], folder: str) -> None:
    """An id for each row that has none."""
    inside = os.path.join(folder, "")
    elsewhere = [row.path for row in rows if row.path and not row.path.startswith(inside)]
    root = common_parent([row.path for row in rows if row.path]) if elsewhere else folder
    for row in rows:
        if row.id:
            continue
        row.id = id_below(root, row.path) or f"line{row.where.rpartition(':')[2]}"
        start, end = row.columns.get("start", ""), row.columns.get("end", "")
        if start or end:
            try:
                times = (f"{time:.12g}" for time in Span.parse(start, end))
                row.id += "_" + "-".join(times).replace("inf", "end")
            except ValueError:
                row.id += f"_line{row.where.rpartition(':')[2]}"
