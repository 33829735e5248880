"""Sharing the items of a corpus among processes or machines."""
