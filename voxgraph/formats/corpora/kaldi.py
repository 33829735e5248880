"""A Kaldi data folder: `wav.scp`, and any of `segments`, `text`, `utt2spk` and `spk2gender`."""

from pathlib import Path

from voxgraph.formats.corpora.rows import Row
from voxgraph.formats.text import read_text

COMMAND = "a command, which is never run. Convert the sound to files, and list their paths"


def read_pairs(path: Path) -> dict[str, str]:
    """The rest of each line, by its first word. A missing file gives no pairs."""
    pairs: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else (), 1):
        if fields := line.strip().split(maxsplit=1):
            if fields[0] in pairs:
                raise ValueError(f"{path}:{number}: '{fields[0]}' is listed twice")
            pairs[fields[0]] = "".join(fields[1:])
    return pairs


def kaldi_rows(folder: Path) -> list[Row]:
    sounds, segments, texts, speakers, sexes = (
        read_pairs(folder / name) for name in ("wav.scp", "segments", "text", "utt2spk", "spk2gender")
    )
    if sounds and all(entry.endswith("|") for entry in sounds.values()):
        raise ValueError(f"{folder / 'wav.scp'}: every entry is {COMMAND}")
    base = _base_folder(folder.absolute(), [entry for entry in sounds.values() if not entry.endswith("|")])
    rows = []
    for id, segment in (segments or {id: id for id in sounds}).items():
        recording, *times = segment.split() or [""]
        row = Row(str(base / sounds.get(recording, "")), id, where=f"'{id}' in {folder}")
        if recording not in sounds:
            row.error = f"wav.scp has no recording '{recording}'"
        elif sounds[recording].endswith("|"):
            row.error = f"its entry in wav.scp is {COMMAND}"
        elif len(times) not in (0, 2, 3):
            row.error = "its line in `segments` should be: utterance, recording, start, end"
        cells = dict(zip(("start", "end", "channel"), times))
        # Kaldi writes -1 for the end of the recording, and counts channels from 0.
        if cells.get("end", "").rstrip("0").rstrip(".") == "-1":
            del cells["end"]
        if cells.get("channel", "").isdecimal():
            cells["channel"] = str(int(cells["channel"]) + 1)
        speaker = speakers.get(id, "")
        cells.update(speaker=speaker, sex=sexes.get(speaker, ""), text=texts.get(id, ""))
        row.columns = {name: cell for name, cell in cells.items() if cell}
        rows.append(row)
    return rows


def _base_folder(folder: Path, entries: list[str]) -> Path:
    """The folder that the paths start from: the recipe's, above `data/train`, or the data folder itself."""
    bases = [folder, *folder.parents[:2], Path.cwd()]
    return max(bases, key=lambda base: sum((base / entry).exists() for entry in entries[:20]))
