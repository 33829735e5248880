"""Spreadsheets, and the tables and figures that a run writes."""
