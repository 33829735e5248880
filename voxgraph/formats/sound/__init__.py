"""Sound files: decoding, channels, and stretches of a recording."""
