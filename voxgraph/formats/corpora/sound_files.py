"""Telling which of the files in a folder are recordings."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH113, PTH122

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from voxgraph.formats.registry import suffixes
from voxgraph.values.audio import Audio


def _suffix_set(names: str) -> set[str]:
    return {f".{name}" for name in names.split()}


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
    usual, chosen, others = suffixes(Audio), [], []
    for path in paths:
        suffix = os.path.splitext(path)[1].lower()
        if suffix in usual:
            chosen.append(path)
        elif suffix not in NEVER_RECORDINGS:
            others.append(path)
    by_stem = {os.path.splitext(path)[0]: path for path in chosen} if others else {}
    for path in others:
        stem, suffix = os.path.splitext(path)
        is_recording = suffix.lower() in RARER_RECORDINGS
        if by_stem.get(os.path.splitext(stem)[0]) == stem:  # A copy, such as `talk.wav.bak`.
            continue
        if stem in by_stem:
            if is_recording:
                logging.getLogger("voxgraph").warning("%s is read in place of %s", by_stem[stem], path)
        elif is_recording or _holds_sound(path):
            chosen.append(path)
    return chosen


def _holds_sound(path: str) -> bool:
    from voxgraph.formats.sound.ffmpeg import holds_sound

    return os.path.isfile(path) and holds_sound(Path(path))
