"""Making a corpus from a recording, and choosing, grouping and dividing a corpus's items."""

NODES = {
    "cut": "cutting",
    "select": "filtering",
    "group": "grouping",
    "split": "splitting",
    "normalise_by": "normalising",
    "tier": "tiers",
    "in_register": "tiers",
    "for_praat": "tiers",
    "either": "either",
}
