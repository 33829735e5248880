"""The two functions that the manual of 0.1.0 imports from here."""

from voxgraph_nodes.dtw.matching import best_path, best_paths

__all__ = ["best_path", "best_paths"]
