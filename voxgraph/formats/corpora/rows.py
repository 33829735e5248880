"""What a folder or manifest says about each recording, before any of them is opened."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH120, PTH122

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from voxgraph.values.spellings import usual_spellings

CLASSES = ("label", "speaker", "sex", "gender")


@dataclass(slots=True)
class Row:
    """One future item.

    Args:
        fault: Why this item will fail. The others still run.
        where: Its place in a manifest, for messages.
    """

    path: str
    id: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    fault: str = ""
    where: str = ""


def common_parent(paths: Sequence[str]) -> str:
    """The deepest folder that holds all these absolute paths. Across Windows drives there is none."""
    try:
        return os.path.commonpath(list({os.path.dirname(path) for path in paths}))
    except ValueError:
        return ""


def id_below(root: str, path: str) -> str:
    """A path below a folder, without its suffix."""
    below = path[len(root) :] if root else path.replace(":", "", 1)
    return os.path.splitext(below)[0].replace(os.sep, "/").lstrip("/")


def check_ids(rows: Sequence[Row]) -> None:
    """Ids name output files, so each must stay in its folder and differ on any file system."""
    seen: dict[str, Row] = {}
    for row in rows:
        parts = row.id.replace("\\", "/").split("/")
        forbidden = '\0\n\r<>:"|?*' if os.name == "nt" else "\0\n\r"
        if any(not part.strip(". ") for part in parts) or any(sign in row.id for sign in forbidden):
            raise ValueError(
                f"{row.where or row.path}: the id {row.id!r} cannot name an output file. Change it"
            )
        first = seen.setdefault(unicodedata.normalize("NFC", row.id).casefold(), row)
        if first is not row:
            raise ValueError(
                f"{first.where or first.path} and {row.where or row.path} would both be written as "
                f"'{row.id}'. Remove one, or give each its own `id` in a manifest"
            )


def merge_spellings(rows: Sequence[Row]) -> None:
    for name in CLASSES:
        spellings = usual_spellings((row.columns[name] for row in rows if name in row.columns), name)
        for row in rows:
            if name in row.columns:
                row.columns[name] = spellings[row.columns[name]]
