"""What a plugin may provide.

Each hook returns a mapping from names to objects, or to `"module:attribute"` strings that are imported
only when the name is used.
"""

from collections.abc import Mapping

import pluggy

hookspec = pluggy.HookspecMarker("voxgraph")
hookimpl = pluggy.HookimplMarker("voxgraph")


class Hooks:
    @hookspec
    def voxgraph_nodes(self) -> Mapping[str, object] | None:
        """Typed functions, by the name that a step's `use:` gives."""

    @hookspec
    def voxgraph_pipelines(self) -> Mapping[str, object] | None:
        """Paths of YAML files, by the name that `voxgraph run` and `use:` give."""

    @hookspec
    def voxgraph_types(self) -> Mapping[str, object] | None:
        """Dataclasses that a pipeline's inputs may name and that a saved model may hold, by class name."""

    @hookspec
    def voxgraph_formats(self) -> Mapping[str, object] | None:
        """`Format`s, by type name and lower-case suffix: `Audio.flac`."""

    @hookspec
    def voxgraph_executors(self) -> Mapping[str, object] | None:
        """Functions from (workers, address or None) to a context manager of a `futures.Executor`."""

    @hookspec
    def voxgraph_jobs(self) -> Mapping[str, object] | None:
        """The names of everyday pipelines and nodes, by their heading in `voxgraph list`."""
