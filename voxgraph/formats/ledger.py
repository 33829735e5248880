"""The list that an output folder keeps of the files that voxgraph wrote in it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PRIVATE = ".voxgraph"
LEDGER = f"{PRIVATE}/written"


class Written(NamedTuple):
    """One line of the ledger.

    Args:
        name: The file's path below the folder.
        digest: The SHA-256 of what was written.
        subject: A digest of the recordings that it describes. A model describes none.
        run: The run that wrote it.
    """

    name: str
    digest: str
    subject: str = ""
    run: str = ""

    def line(self) -> bytes:
        return json.dumps(self).encode() + b"\n"


def read_ledger(folder: Path) -> dict[str, list[Written]]:
    """By name, the latest last. A name has several lines if a run was killed while replacing it."""
    path = folder / LEDGER
    ledger: dict[str, list[Written]] = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, TypeError, AttributeError):  # A line that a kill cut short.
            written = Written(*json.loads(line))
            ledger.setdefault(inside(written.name), []).append(written)
    return ledger


def inside(name: str) -> str:
    """A name that cannot lead out of the folder, on any system."""
    if name.startswith(("/", "\\")) or name[1:2] == ":" or ".." in name.replace("\\", "/").split("/"):
        raise ValueError(f"'{name}' would be written outside the output folder")
    return name
