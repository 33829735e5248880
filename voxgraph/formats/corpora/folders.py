"""Recordings in a folder or under a glob, with the speaker from the sub-folder."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH100, PTH112, PTH118, PTH120, PTH122, PTH207

import glob
import logging
import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from voxgraph.formats.corpora.kaldi import read_pairs
from voxgraph.formats.corpora.rows import Row, common_parent, id_below


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def _is_output(folder: str) -> bool:
    """Whether a run wrote there. Searching it would feed a run's outputs to the next."""
    if marked := os.path.isdir(os.path.join(folder, ".voxgraph")):
        logging.getLogger("voxgraph").warning("%s holds the outputs of a run, and is left out", folder)
    return marked


def _walk(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """Every file, through links too, but not round a loop of them."""
    if (real := os.path.realpath(folder)) in above:
        return
    with os.scandir(folder) as found:
        entries = [entry for entry in found if not _is_litter(entry.name)]
    for entry in entries:
        if not entry.is_dir():
            yield entry.path
        elif not _is_output(entry.path):
            yield from _walk(entry.path, (*above, real))


def folder_rows(folder: str, suffixes: Collection[str]) -> list[Row]:
    root = os.path.abspath(folder)
    return _rows(_sounds(_walk(root), suffixes), root)


def glob_rows(pattern: str, suffixes: Collection[str]) -> list[Row]:
    """A folder that matches stands for everything in it."""
    paths: set[str] = set()
    named = os.path.abspath(os.path.dirname(re.split(r"[*?[]", pattern)[0]))

    @cache
    def searched(folder: str) -> bool:
        """Folders that only a wildcard reached are left out as in any search."""
        parent, name = os.path.split(folder)
        return len(folder) <= len(named) or (
            searched(parent) and not _is_litter(name) and not _is_output(folder)
        )

    for match in map(os.path.abspath, glob.iglob(pattern, recursive=True)):
        if os.path.splitext(match)[1].lower() not in suffixes and os.path.isdir(match):
            paths.update(_walk(match) if searched(match) else ())
        elif searched(os.path.dirname(match)):
            paths.add(match)
    sounds = _sounds(paths, suffixes)
    return _rows(sounds, common_parent(sounds))


def _sounds(paths: Iterable[str], suffixes: Collection[str]) -> list[str]:
    return [path for path in paths if os.path.splitext(path)[1].lower() in suffixes]


def _rows(paths: list[str], root: str) -> list[Row]:
    """The speaker is the first folder at which the paths part, or else the one sub-folder that they share."""
    rows = sorted((Row(path, id_below(root, path)) for path in paths), key=lambda row: (row.id, row.path))
    shared = common_parent(paths)[len(root) :].strip(os.sep)
    depth = shared.count(os.sep) + 1 if shared else 0
    chapters: dict[str, dict[str, str]] = {}
    for row in rows:
        *folders, stem = row.id.split("/")
        if folders:
            row.columns["speaker"] = folders[min(depth, len(folders) - 1)]
        if stem.count("-") == 2:
            _add_librispeech(row, stem, chapters)
    return rows


def _add_librispeech(row: Row, stem: str, chapters: dict[str, dict[str, str]]) -> None:
    """`19-198-0001.flac` has its words in `19-198.trans.txt`."""
    speaker, chapter, _ = stem.split("-")
    listing = os.path.join(os.path.dirname(row.path), f"{speaker}-{chapter}.trans.txt")
    if listing not in chapters:
        chapters[listing] = read_pairs(Path(listing))
    if chapters[listing]:
        row.columns.update(speaker=speaker, chapter=chapter, text=chapters[listing].get(stem, ""))
