"""From what the user typed after `audio=` to items that are read when they are needed."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH111, PTH112, PTH118, PTH122, PTH208

import os
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from voxgraph.formats.corpora.rows import Row, check_ids, merge_spellings
from voxgraph.formats.registry import read_file, reader, suffix_for, suffixes
from voxgraph.formats.sound.excerpt import read_audio
from voxgraph.formats.sound.span import Span
from voxgraph.values.audio import Audio, Recording
from voxgraph.values.corpus import Corpus, Item
from voxgraph.values.deferred import Deferred, refuse
from voxgraph.values.segments import Tiers, Transcript

MANIFESTS = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")
SIDECARS = (".textgrid", ".phn", ".lab", ".txt", ".wrd")
# Beside a recording, a table is more often its manifest or its measures than its labels.
NOT_SIDECARS = (".csv", ".tsv", ".npz")


def open_recordings(spec: str, kind: type[Audio], columns: Mapping[str, str]) -> Item | Corpus[Any]:
    """An item for one file; a corpus for a folder, a glob, a manifest or a Kaldi data folder.

    Args:
        kind: A `Recording` comes with the labels and text beside its file.
        columns: For every item that has no such cell of its own.
    """
    if not spec:
        raise ValueError("give a recording, a folder, a glob or a manifest")
    path, sounds = Path(os.path.expanduser(spec)), suffixes(Audio)
    _choices(columns)
    opener = _Opener(issubclass(kind, Recording))
    try:
        if path.suffix.lower() in sounds and path.is_file():
            row = Row(str(path), path.stem.strip(". ") or "recording", dict(columns))
            return opener.item(row)
        rows = _rows(path, sounds)
    except OSError as error:
        raise ValueError(f"{error.filename or spec} cannot be read: {error.strerror}") from None
    if not rows:
        raise ValueError(f"{spec} has no recordings. These are read: {' '.join(sorted(sounds))}")
    for row in rows:
        row.columns.update({name: cell for name, cell in columns.items() if not row.columns.get(name)})
    check_ids(rows)
    merge_spellings(rows)
    return Corpus(tuple(map(opener.item, rows)))


def open_files(spec: str, kind: type) -> Item | Corpus[Any]:
    """The same for labels or any other type: a file, a folder or a glob, with ids that meet their sounds'.

    Where a folder has files in the format that we write, such as TextGrids, only those are taken.
    """
    from voxgraph.formats.corpora.folders import folder_rows, glob_rows

    def item(id: str, columns: Mapping[str, str], path: Path) -> Item:
        return Item(id, columns, Deferred(read_file, (path, kind, path.suffix)))

    if (path := Path(os.path.expanduser(spec))).is_file():
        reader(kind, path)  # An unknown suffix is refused before the run starts.
        return item(path.stem, {}, path)
    if not spec or not (path.exists() or _is_glob(spec)):
        raise ValueError(f"there is no file or folder {spec}" if spec else "give a file or a folder")
    search = partial(folder_rows if path.is_dir() else glob_rows, str(path))
    rows = search({suffix_for(kind).lower()}) or search(suffixes(kind))
    if not rows:
        raise ValueError(f"{spec} has no files of {kind.__name__}")
    check_ids(rows)
    return Corpus(tuple(item(row.id, row.columns, Path(row.path)) for row in rows))


def _is_glob(spec: str) -> bool:
    return any(sign in spec for sign in "*?[")


def _rows(path: Path, sounds: set[str]) -> list[Row]:
    from voxgraph.formats.corpora.folders import folder_rows, glob_rows
    from voxgraph.formats.corpora.kaldi import kaldi_rows
    from voxgraph.formats.corpora.manifest import manifest_rows

    if path.is_dir():
        return kaldi_rows(path) if (path / "wav.scp").exists() else folder_rows(str(path), sounds)
    if not path.exists():
        if _is_glob(str(path)):
            return glob_rows(str(path), sounds)
        raise ValueError(f"there is no file or folder {path}")
    if path.name == "wav.scp":
        return kaldi_rows(path.parent)
    if path.suffix.lower() in MANIFESTS:
        return manifest_rows(path)
    if path.suffix.lower() in WORKBOOKS:
        raise ValueError(f"{path} is a workbook. Choose File > Save As > CSV UTF-8, and give that file")
    raise ValueError(f"{path} is neither a manifest (.csv, .tsv) nor sound ({' '.join(sorted(sounds))})")


def _choices(columns: Mapping[str, str]) -> tuple[int | None, float, float]:
    """The channel, start and end that the columns ask for."""
    cell = columns.get("channel", "")
    number = {"left": "1", "right": "2", "l": "1", "r": "2", "a": "1", "b": "2"}.get(cell.lower(), cell)
    if cell and not (number.isdecimal() and int(number) >= 1):
        raise ValueError(f"'{cell}' is not a channel. Give its number, counted from 1, or left or right")
    return int(number) if cell else None, *Span.parse(columns.get("start", ""), columns.get("end", ""))


class _Opener:
    """Makes items, listing each folder and looking up each format only once."""

    def __init__(self, with_sidecars: bool) -> None:
        self.with_sidecars = with_sidecars
        self.reader = cache(lambda kind, suffix: reader(kind, Path(f"file{suffix}")))
        self.listing = cache(_sidecars_in)

    def item(self, row: Row) -> Item:
        try:
            value = Deferred(refuse, (row.fault,)) if row.fault else self._value(row)
        except ValueError as error:
            value = Deferred(refuse, (f"{row.where or row.path}: {error}",))
        return Item(row.id, row.columns, value)

    def _value(self, row: Row) -> Deferred:
        folder, name = os.path.split(row.path)
        stem, suffix = os.path.splitext(name)
        read: Callable[..., Any] = self.reader(Audio, suffix.lower())
        audio = Deferred(read_audio, (read, Path(row.path), *_choices(row.columns)))
        if not self.with_sidecars:
            return audio
        from voxgraph.formats.corpora.sidecars import read_recording

        given = None
        if transcript := row.columns.get("transcript"):
            given = Deferred(read_file, (Path(transcript), Transcript, Path(transcript).suffix))
        beside = self.listing(folder).get(stem, ())
        sources = tuple((suffix, self.reader(Tiers, suffix)) for suffix, _ in beside)
        paths = (Path(path) for _, path in beside)
        return Deferred(read_recording, (audio, row.id, row.columns, given, sources, *paths))


def _sidecars_in(folder: str) -> dict[str, list[tuple[str, str]]]:
    """By stem: the suffix and path of each file of labels or text, in order of preference."""
    order = [*SIDECARS, *sorted(suffixes(Tiers).difference(SIDECARS, NOT_SIDECARS))]
    found: dict[str, list[tuple[str, str]]] = {}
    for name in os.listdir(folder or ".") if os.path.isdir(folder or ".") else ():
        stem, suffix = os.path.splitext(name)
        if suffix.lower() in order:
            found.setdefault(stem, []).append((suffix.lower(), os.path.join(folder, name)))
    return {
        stem: sorted(files, key=lambda file: (order.index(file[0]), file)) for stem, files in found.items()
    }
