"""Matching two sequences in time."""

NODES = {"dtw": "matching"}
TYPES = {"Warp": "warp"}
