"""Accents that are learnt from any speech, and so can be given to any other."""
