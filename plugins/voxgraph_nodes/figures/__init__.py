"""Drawings that are particular to a job. A pipeline lists them under `report:`."""

NODES = {
    "draw_accent": "accent",
    "draw_profile": "condition",
    "draw_importance": "condition",
    "draw_pronunciation": "pronunciation",
    "draw_splices": "splices",
}
