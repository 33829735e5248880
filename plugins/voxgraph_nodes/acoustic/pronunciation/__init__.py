"""Scoring how well each sound of a known text was said, and saying what to practise."""
