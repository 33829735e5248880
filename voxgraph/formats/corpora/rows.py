"""What a folder or manifest says about each recording, before any of them is opened."""

# A `Path` for every file would cost more than the rest of the search.
# ruff: noqa: PTH120, PTH122

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from voxgraph.values.spellings import usual_spellings

CLASS_COLUMNS = ("label", "speaker", "sex", "gender")
FORBIDDEN_IN_IDS = '\0\n\r<>:"|?*' if os.name == "nt" else "\0\n\r"


@dataclass(slots=True)
class Row:
    """What is known of one item before its file is read.

    Args:
        error: Why this item will fail. The others still run.
        where: Its place in a manifest, for messages.
    """

    path: str
    id: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    error: str = ""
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
    """Refuse an id that would leave the output folder, or that some file system takes for another."""
    seen: dict[str, Row] = {}
    for row in rows:
        parts = row.id.replace("\\", "/").split("/")
        if any(not part.strip(". ") for part in parts) or any(sign in row.id for sign in FORBIDDEN_IN_IDS):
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
    """In each column of classes, give `Cold`, `cold ` and `cold` their commonest spelling."""
    for name in CLASS_COLUMNS:
        spellings = usual_spellings((row.columns[name] for row in rows if name in row.columns), name)
        for row in rows:
            if name in row.columns:
                row.columns[name] = spellings[row.columns[name]]
