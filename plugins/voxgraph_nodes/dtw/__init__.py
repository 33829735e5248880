"""Dynamic time warping. Read `recurrence.py` first, then `search.py`, then `coarse_to_fine.py`."""

NODES = {"dtw": "matching"}
TYPES = {"Warp": "warp"}
