"""From blocks of frames by channels to one channel, with the checks that all sound gets."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from voxgraph.values.arrays import Array
from voxgraph.values.audio import Audio
from voxgraph.values.doubt import flag

SAMPLE_LIMIT = 2_000_000_000
RATE_LIMIT = 1_000_000
SILENT = 1e-4  # A channel with this share of the loudest one's energy (-40 dB) is an unused input.
CANCELLED = 0.25  # Of the energy that unrelated channels would have given.
CLIPPED = 1e-3  # Of the samples, lying in flat runs at full scale.

Blocks = Iterable[tuple[Array, int]]


class _Mix(NamedTuple):
    """The mean of some channels, their inner products, the count of clipped frames and the peak."""

    audio: Audio
    products: Array
    flat: float
    peak: float


def one_channel(decode: Callable[[], Blocks], channel: int | None = None) -> Audio:
    """The chosen channel (from 1), or else the mean of those that carry sound.

    Args:
        decode: Gives each block with its rate. It is called again if the plain mean was the wrong mix.
    """
    mix = _mix(decode(), None if channel is None else [channel - 1])
    if len(mix.products) > 1 and len(useful := _useful(mix.products)) < len(mix.products):
        del mix
        mix = _mix(decode(), useful)
    if (share := mix.flat / len(mix.audio.samples)) > CLIPPED:
        flag(f"the recording is clipped: {share:.1%} of its samples are at full scale")
    if mix.peak > 4:
        flag(f"the samples reach {mix.peak:.3g}, where full scale is 1")
    return mix.audio


def check_length(samples: int) -> None:
    if samples > SAMPLE_LIMIT:
        raise ValueError(f"it is longer than the limit of {SAMPLE_LIMIT:,} samples. Cut it into parts")


def _mix(blocks: Blocks, chosen: list[int] | None) -> _Mix:
    # A bytearray grows in place, so an unknown length costs no second copy. A lone block never enters it.
    earlier, latest, length = bytearray(), np.zeros(0, np.float32), 0
    products, flat, peak = np.zeros((1, 1)), 0.0, 0.0
    for block, rate in blocks:
        if not 0 < rate <= RATE_LIMIT:
            raise ValueError(f"its sample rate of {rate} Hz is outside 1 to {RATE_LIMIT:,} Hz")
        if chosen is not None:
            if not 0 <= max(chosen) < block.shape[1]:
                raise ValueError(f"it has no channel {max(chosen) + 1}: choose from 1 to {block.shape[1]}")
            block = block.take(chosen, axis=1)
        level, width = max(float(block.max()), -float(block.min())), block.shape[1]
        if not level < 1e12:
            frame = length + np.argmin((np.abs(block) < 1e12).all(axis=1))
            raise ValueError(f"the sample at {frame / rate:.3f} s is NaN or infinite. Export the sound again")
        peak = max(peak, level)
        if level > 0.99:
            held = (np.abs(block[2:]) > 0.99) & (block[2:] == block[1:-1]) & (block[2:] == block[:-2])
            flat += np.count_nonzero(held) / width
        if width > 1:
            products = products + block.T @ block
            block = block @ np.full(width, 1 / width, np.float32)
        earlier += latest.data
        latest, length = block.ravel(), length + len(block)
        check_length(length)
    if not length:
        raise ValueError("it holds no samples")
    if earlier:
        earlier += latest.data
    return _Mix(Audio(np.frombuffer(earlier, np.float32) if earlier else latest, rate), products, flat, peak)


def _useful(products: Array) -> list[int]:
    """The channels that are not silent, or the loudest alone if those cancel each other."""
    energy = products.diagonal()
    live = np.flatnonzero(energy >= SILENT * energy.max())
    if products[np.ix_(live, live)].sum() < CANCELLED * energy[live].sum():
        return [int(energy.argmax())]
    return [int(channel) for channel in live]
