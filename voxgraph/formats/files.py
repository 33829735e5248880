"""Loading and saving one value from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar, overload

from voxgraph.catalogue import using
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph.formats.registry import encode, read_file, write_whole
from voxgraph.values.audio import Audio
from voxgraph.values.corpus import Item
from voxgraph.values.deferred import force

T = TypeVar("T")


@overload
def load(path: Path | str, kind: type[T], *, plugins: Iterable[Path | str] = ()) -> T: ...
@overload
def load(path: Path | str, *, plugins: Iterable[Path | str] = ()) -> Any: ...
def load(path: Path | str, kind: type = object, *, plugins: Iterable[Path | str] = ()) -> Any:
    """Read a value as a pipeline's input would be read. An `.npz` file needs no `kind`.

    >>> import voxgraph
    >>> load(Path(voxgraph.__file__).parent / "cli/demo/source.flac", Audio).rate
    16000
    """
    path = Path(path)
    is_archive = path.suffix.lower() == ".npz"
    if kind is object and not is_archive:
        raise ValueError(f"only an .npz file tells its own type. Give it, as in load('{path}', Audio)")
    with using(plugins):
        if is_archive or not issubclass(kind, Audio):
            return read_file(path, kind, path.suffix)
        opened = open_recordings(str(path), kind, {})
        if not isinstance(opened, Item):
            raise ValueError(f"{path} holds Corpus, not {kind.__name__}")
        return force(opened.value)


def save(value: object, path: Path | str, *, plugins: Iterable[Path | str] = ()) -> None:
    """Write a value in the format of the path's suffix, whole or not at all.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save(Audio([0.0, 0.5], 8000), f"{folder}/click.flac")
    ...     load(f"{folder}/click.flac", Audio).samples.tolist()
    [0.0, 0.5]
    """
    path = Path(path)
    with using(plugins):
        content = encode(value, path.suffix, path.stem)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
