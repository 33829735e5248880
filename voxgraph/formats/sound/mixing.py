"""From a decoder's blocks to one channel, with the checks that all sound gets."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from voxgraph.formats.sound.blocks import Block, check_length
from voxgraph.formats.sound.channels import ChannelSurvey
from voxgraph.formats.sound.clipping import clipped_samples
from voxgraph.values.audio import Audio, Conversation
from voxgraph.values.doubt import flag

MAX_RATE = 1_000_000
MAX_CLIPPED_SHARE = 1e-3
# Floats may pass full scale a little. Far above it, they are probably on the scale of integers.
MAX_PLAUSIBLE_PEAK = 4
# A larger sample would overflow when it is squared and summed.
MAX_FINITE_PEAK = 1e12


@dataclass
class _Mix:
    """The mean of some channels, or of all, and what was seen on the way.

    Args:
        survey: Present where there were several channels.
        clipped: How many samples of a channel are clipped, on average.
    """

    chosen: list[int] | None
    survey: ChannelSurvey | None = None
    clipped: float = 0.0
    peak: float = 0.0
    length: int = 0
    rate: int = 0

    def audio(self, blocks: Iterable[Block], lower_rate: int | None) -> Audio:
        means = self._means(blocks)
        means = chain(list(islice(means, 1)), means)  # The first block tells the rate.
        if not lower_rate or self.rate <= lower_rate:
            return _joined(means)
        from voxgraph.formats.sound.ffmpeg import at_lower_rate

        audio = _joined(at_lower_rate(means, lower_rate))
        whole_samples = self.length * audio.rate // self.rate
        return Conversation(audio.samples[:whole_samples], audio.rate, file_duration=self.length / self.rate)

    def _means(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for channels, rate in blocks:
            if not 0 < rate <= MAX_RATE:
                raise ValueError(f"its sample rate of {rate} Hz is outside 1 to {MAX_RATE:,} Hz")
            if self.chosen and not 0 <= (last := max(self.chosen)) < len(channels):
                raise ValueError(f"it has no channel {last + 1}: choose from 1 to {len(channels)}")
            channels = np.ascontiguousarray(channels[self.chosen] if self.chosen else channels)
            for samples in channels:
                lowest, highest = float(samples.min()), float(samples.max())
                if not -MAX_FINITE_PEAK < lowest <= highest < MAX_FINITE_PEAK:
                    time = (self.length + np.argmin(np.abs(samples) < MAX_FINITE_PEAK)) / rate
                    raise ValueError(f"the sample at {time:.3f} s is NaN or infinite. Export the sound again")
                self.peak = max(self.peak, highest, -lowest)
                self.clipped += clipped_samples(samples, lowest, highest) / len(channels)
            if len(channels) > 1:
                self.survey = self.survey or ChannelSurvey(len(channels), rate)
                self.survey.add(channels)
                channels = (np.full(len(channels), 1 / len(channels), np.float32) @ channels)[None]
            self.length, self.rate = self.length + channels.shape[1], rate
            check_length(self.length)
            yield Block(channels, rate)


def one_channel(
    decode: Callable[[], Iterable[Block]], channel: int | None = None, lower_rate: int | None = None
) -> Audio:
    """The chosen channel (from 1), or else the mean of those that can be averaged.

    Args:
        decode: It is called again if the mean of all channels turns out to be the wrong mix.
        lower_rate: Sound at a higher rate is brought down to this one, and is never held at its own.
    """
    mix = _Mix(None if channel is None else [channel - 1])
    audio = mix.audio(decode(), lower_rate)
    if mix.survey and len(chosen := mix.survey.channels_to_average()) < mix.survey.channel_count:
        del audio  # A long recording is not held twice.
        mix = _Mix(chosen)
        audio = mix.audio(decode(), lower_rate)
    if (share := mix.clipped / mix.length) > MAX_CLIPPED_SHARE:
        flag(f"the recording is clipped: {share:.1%} of its samples lie on flattened peaks")
    if mix.peak > MAX_PLAUSIBLE_PEAK:
        flag(f"the samples reach {mix.peak:.3g}, where full scale is 1")
    return audio


def _joined(blocks: Iterable[Block]) -> Audio:
    samples = bytearray()  # It grows in place, so an unknown length costs no second copy.
    for block in blocks:
        samples += block.channels[0].data
    if not samples:
        raise ValueError("it holds no samples")
    return Audio(np.frombuffer(samples, np.float32), block.rate)
