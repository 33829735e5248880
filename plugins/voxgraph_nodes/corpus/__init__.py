"""Choosing among a corpus's items."""

NODES = {
    "select": "filtering",
    "group": "grouping",
    "split": "splitting",
    "normalise_by": "normalising",
    "tier": "tiers",
}
