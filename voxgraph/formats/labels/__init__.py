"""Tiers of labels, and transcripts."""
