"""A digest of a package's code and bundled data, so that an edit ends its cached results."""

import os
import re
import sys
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from voxgraph import _imported_ns
from voxgraph.catalogue import FILE_PREFIX
from voxgraph.runtime.caching.digests import Stamp, content_digest, digest_of, stamp_of

# `import a, b`, `from a import`, and a hook's `"a:attribute"`.
IMPORTS = re.compile(r"""\bfrom +(\w+)[\w.]* +import\b|\bimport +(.+)|["'](\w+)[\w.]*:\w""")
STRING = re.compile(r"""["'](?:\{\w+\}/)?([^"'\n]{1,200})["']""")  # without the folder of `f"{HERE}/net.pt"`


class Uncacheable(Exception):
    """Something has no digest that could be trusted: a closure, or code typed into a notebook."""


def source_digest(module: str) -> str:
    if (digest := package_digest(module.partition(".")[0])) is None:
        raise Uncacheable(module)
    return digest


@cache
def package_digest(name: str) -> str | None:
    """None if it has none. Remembered until the next run begins."""
    if name in sys.stdlib_module_names or name == "numpy":
        return f"{sys.version} {sys.modules['numpy'].__version__}"
    module = sys.modules.get(name)
    roots, file = list(getattr(module, "__path__", ())), getattr(module, "__file__", None)
    if name in ("__main__", "__mp_main__") or not (roots or file):
        return None
    if file and not roots:
        roots = neighbours(Path(file))
        if not name.startswith(FILE_PREFIX):  # A plugin file's module is named for the text that was loaded.
            roots.append(file)
    files = [(path.removeprefix(root), path, stamp_of(path)) for root in roots for path in files_below(root)]
    # Files edited under a running process no longer say which code is in its memory.
    if any(_imported_ns < changed <= time.time_ns() for *_, stamp in files for changed in stamp[2:]):
        return None
    return digest_of(name, sorted((below, file_digest(path, stamp)) for below, path, stamp in files))


def neighbours(file: Path) -> list[str]:
    """The user's own modules and packages beside a file that it or they import, and the files they name."""
    found, waiting = {file}, [] if file.parent.name in ("site-packages", "dist-packages") else [file]
    named: set[Path] = set()
    while waiting:
        source = waiting.pop().read_text("utf-8", "replace")
        named.update(filter(os.path.isfile, named_paths(source, file.parent)))
        for match in IMPORTS.finditer(source):
            for name in re.findall(r"(?<![.\w])\w+", match[match.lastindex or 0]):
                for path in {file.with_name(f"{name}.py"), file.with_name(name)} - found:
                    if code := [path] if path.is_file() else list(path.glob("*.py")):
                        found.add(path)
                        waiting += code
    return [str(path) for path in (found | named) - {file}]


def named_paths(source: str, folder: Path) -> Iterator[Path]:
    """Each string of some code as a path, and each few in a row, as in `HERE / "weights" / "net.pt"`."""
    for line in source.splitlines():
        strings = STRING.findall(line)
        for first in range(len(strings)):
            yield from (folder.joinpath(*strings[first : first + count]) for count in (1, 2, 3))


def files_below(path: str) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112
        yield path
        return
    for entry in os.scandir(path):
        if entry.name != "__pycache__" and not entry.name.startswith("."):
            yield from files_below(entry.path) if entry.is_dir() else [entry.path]


@lru_cache(maxsize=10_000)
def file_digest(path: str, stamp: Stamp) -> str:
    """Remembered for as long as the stamp stays the same."""
    return content_digest(path)
