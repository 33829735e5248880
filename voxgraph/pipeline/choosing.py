"""What a caller meant by a bundled file's name, or by an input that takes several types."""

import logging
from os import PathLike
from pathlib import Path
from typing import Any

from voxgraph.formats.ledger import read_ledger
from voxgraph.formats.registry import suffixes
from voxgraph.pipeline.graph import Input, Step
from voxgraph.pipeline.kinds import item_class, members
from voxgraph.pipeline.scope import Chosen
from voxgraph.suggest import suggest
from voxgraph.values.audio import Audio


def bundled_files(kind: Any) -> dict[str, Path]:
    """The files that come with a type, which its class lists by name in `bundled`."""
    return {name: path for member in members(kind) for name, path in getattr(member, "bundled", {}).items()}


def chosen_input(name: str, declared: Any, given: Any) -> tuple[Input, Any]:
    """The input with the type that was given, and its file or value. A folder is of the first type."""
    kinds, bundled = members(declared), bundled_files(declared)
    if bundled and isinstance(given, str):
        # A folder of that name may hold the first type's files. What an earlier run wrote is never meant.
        if given in bundled and len(kinds) > 1 and Path(given).is_dir() and not read_ledger(Path(given)):
            logging.getLogger("voxgraph").warning(
                "%s=%s is the folder here. For the bundled one, give %s", name, given, bundled[given]
            )
        elif given in bundled:
            given = bundled[given]
        elif given.isalpha() and not Path(given).exists():
            raise ValueError(f"{name}=: there is no file or folder '{given}'.{suggest(given, bundled)}")
    if len(kinds) == 1 or given is None:
        return Input(name, declared), given
    suffix = Path(given).suffix.lower() if isinstance(given, str | PathLike) else None
    fitting = (kind for kind in kinds if fits(item_class(kind), given, suffix))
    return Input(name, next(fitting, kinds[0])), given


def in_scope(value: Any, declared: Any) -> Any:
    """What `$name` means for an input. One of several types remembers that it could have been another."""
    return (
        Chosen(value, declared) if isinstance(value, Input | Step) and len(members(declared)) > 1 else value
    )


def fits(kind: type, given: Any, suffix: str | None) -> bool:
    """Any type can be kept in an `.npz`, but sound is not."""
    return (
        isinstance(given, kind)
        or suffix in suffixes(kind)
        or (suffix == ".npz" and not issubclass(kind, Audio))
    )
