"""An import path that the manual of 0.1.0 gave. New code imports from `voxgraph_nodes.api`."""
