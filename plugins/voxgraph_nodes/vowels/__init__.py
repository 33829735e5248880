"""A table of vowels: their formants, their contexts and the reasons to doubt them."""

NODES = {
    "each_speaker": "speakers",
    "own_turns": "speakers",
    "vowel_tokens": "tokens",
    "vowel_table": "table",
}
TYPES = {"VowelTokens": "tokens"}
