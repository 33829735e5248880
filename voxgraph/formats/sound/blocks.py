"""What a decoder gives: blocks of samples, so that a long recording is never held with all its channels."""

from typing import NamedTuple

from voxgraph.values.arrays import Array

BLOCK_SAMPLES = 1 << 18
MAX_SAMPLES = 2_000_000_000
DAMAGED = "part of it is damaged and could not be decoded, so some sound is missing"


class Block(NamedTuple):
    """Float32 samples with a row for each channel, and their rate in Hz."""

    channels: Array
    rate: int


def check_length(samples: int) -> None:
    if samples > MAX_SAMPLES:
        raise ValueError(f"it is longer than the limit of {MAX_SAMPLES:,} samples. Cut it into parts")
