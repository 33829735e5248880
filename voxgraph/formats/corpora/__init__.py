"""Corpora from folders, globs and manifests."""
