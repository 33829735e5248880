"""From a decoder's blocks to one channel, with the checks that all sound gets."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from voxgraph.formats.sound.blocks import Block, check_length
from voxgraph.formats.sound.channels import ChannelSurvey
from voxgraph.formats.sound.clipping import clipped_samples
from voxgraph.values.audio import Audio
from voxgraph.values.doubt import flag

MAX_RATE = 1_000_000
MAX_CLIPPED_SHARE = 1e-3
# Floats may pass full scale a little. Far above it, they are probably on the scale of integers.
MAX_PLAUSIBLE_PEAK = 4
# A larger sample would overflow when it is squared and summed.
MAX_FINITE_PEAK = 1e12


class _Mix(NamedTuple):
    """The mean of some channels, and what was seen on the way.

    Args:
        survey: Present where there were several channels.
        clipped: How many samples of a channel are clipped, on average.
    """

    audio: Audio
    survey: ChannelSurvey | None
    clipped: float
    peak: float


def one_channel(decode: Callable[[], Iterable[Block]], channel: int | None = None) -> Audio:
    """The chosen channel (from 1), or else the mean of those that can be averaged.

    Args:
        decode: It is called again if the mean of all channels turns out to be the wrong mix.
    """
    mix = _mix(decode(), None if channel is None else [channel - 1])
    if mix.survey and len(chosen := mix.survey.channels_to_average()) < mix.survey.channel_count:
        del mix  # A long recording is not held twice.
        mix = _mix(decode(), chosen)
    if (share := mix.clipped / len(mix.audio.samples)) > MAX_CLIPPED_SHARE:
        flag(f"the recording is clipped: {share:.1%} of its samples lie on flattened peaks")
    if mix.peak > MAX_PLAUSIBLE_PEAK:
        flag(f"the samples reach {mix.peak:.3g}, where full scale is 1")
    return mix.audio


def _mix(blocks: Iterable[Block], chosen: list[int] | None) -> _Mix:
    # A bytearray grows in place, so an unknown length costs no second copy. A lone block never enters it.
    earlier, latest, length = bytearray(), np.zeros(0, np.float32), 0
    survey, clipped, peak = None, 0.0, 0.0
    for channels, rate in blocks:
        if not 0 < rate <= MAX_RATE:
            raise ValueError(f"its sample rate of {rate} Hz is outside 1 to {MAX_RATE:,} Hz")
        if chosen is not None and not 0 <= max(chosen) < len(channels):
            raise ValueError(f"it has no channel {max(chosen) + 1}: choose from 1 to {len(channels)}")
        channels = np.ascontiguousarray(channels if chosen is None else channels[chosen])
        for samples in channels:
            lowest, highest = float(samples.min()), float(samples.max())
            if not -MAX_FINITE_PEAK < lowest <= highest < MAX_FINITE_PEAK:
                time = (length + np.argmin(np.abs(samples) < MAX_FINITE_PEAK)) / rate
                raise ValueError(f"the sample at {time:.3f} s is NaN or infinite. Export the sound again")
            peak = max(peak, highest, -lowest)
            clipped += clipped_samples(samples, lowest, highest) / len(channels)
        earlier += latest.data
        if len(channels) == 1:
            latest = channels[0]
        else:
            survey = survey or ChannelSurvey(len(channels), rate)
            survey.add(channels)
            latest = np.full(len(channels), 1 / len(channels), np.float32) @ channels
        length += len(latest)
        check_length(length)
    if not length:
        raise ValueError("it holds no samples")
    if earlier:
        earlier += latest.data
    return _Mix(Audio(np.frombuffer(earlier, np.float32) if earlier else latest, rate), survey, clipped, peak)
