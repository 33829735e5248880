"""Telling which of the files in a folder are recordings."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from voxgraph.formats.corpora.rows import folded
from voxgraph.formats.registry import suffixes
from voxgraph.values.audio import Audio


def _suffix_set(names: str) -> set[str]:
    return {f".{name}" for name in names.split()}


DEEPEST_FOLDER = 2  # A manifest may lie in a home folder, which is too large to search.
# Such a file is an item even if it cannot be decoded, so that the run reports it.
RARER_RECORDINGS = _suffix_set(
    "3g2 3ga ac3 ape asf avi awb bwf ds2 dss flv g722 gsm m2ts m4b m4v mka mkv mov mp2 mpeg mpg mts nsp ogv "
    "pcm raw shn snd spx ul vox wave weba wma wmv wv wv1 wv2"
)
# These are common beside recordings, and are not even opened.
NEVER_RECORDINGS = _suffix_set(
    "ark cha csv ctm docx eaf gz html jpg json lab log md npy npz ods pdf phn png pt py scp srt svg textgrid "
    "tsv txt vtt wrd xls xlsb xlsm xlsx xml yaml zip"
)


def select_recordings(paths: Iterable[str]) -> list[str]:
    """The files with a suffix of sound, and any others in which FFmpeg finds some.

    A rarer file that has a recording's name, as `talk.mov` beside `talk.wav`, is taken as its source.
    """
    usual = suffixes(Audio)
    named = [(path, *os.path.splitext(path)) for path in paths]
    chosen = [path for path, _, suffix in named if suffix.lower() in usual]
    # Each under its stem, and under its whole name, which is the stem of a copy such as `talk.wav.bak`.
    taken = {name: path for path in chosen for name in (path, os.path.splitext(path)[0])}
    for path, stem, suffix in named:
        if suffix.lower() in usual or suffix.lower() in NEVER_RECORDINGS:
            continue
        if stem not in taken and (suffix.lower() in RARER_RECORDINGS or _holds_sound(path)):
            chosen.append(path)
        elif suffix.lower() in RARER_RECORDINGS:
            logging.getLogger("voxgraph").warning("%s is read in place of %s", taken[stem], path)
    return chosen


def found_below(folder: str, cells: Iterable[str]) -> dict[str, str]:
    """For a manifest none of whose paths exist: each cell's recording, where exactly one fits.

    A cell may lack the suffix or the leading folders, or give the whole path on another computer.
    """
    usual, by_name = suffixes(Audio), dict[str, list[Path]]()
    for path in (
        path for depth in range(DEEPEST_FOLDER + 1) for path in Path(folder).glob("*/" * depth + "*")
    ):
        if path.suffix.lower() in usual:
            for name in (path.name, path.stem):
                by_name.setdefault(folded(name), []).append(path)
    found = {}
    for cell in cells:
        *above, name = folded(cell).replace("\\", "/").removeprefix("./").split("/")
        fitting = [
            path
            for path in by_name.get(name, ())
            if all(a == folded(b) for a, b in zip(above[::-1], path.parent.relative_to(folder).parts[::-1]))
        ]
        if len(fitting) == 1:
            found[cell] = str(fitting[0])
    if found:
        logging.getLogger("voxgraph").warning("Files were found by name: '%s' is %s", *min(found.items()))
    return found


def _holds_sound(path: str) -> bool:
    from voxgraph.formats.sound.ffmpeg import holds_sound

    return os.path.isfile(path) and holds_sound(Path(path))
