"""Cutting and pasting sound."""

NODES = {"same_text": "same_text", "choose_vowels": "vowel_choice", "splice": "splicing"}
