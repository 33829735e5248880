"""Taking out what lies below the voice: an offset, a drift, or the rumble of traffic and ventilation."""

from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range, flag
from voxgraph_nodes.signal.blocks import in_blocks
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.filtering import high_pass
from voxgraph_nodes.signal.fourier import quick_size
from voxgraph_nodes.signal.remembering import remembered
from voxgraph_nodes.signal.spans import overlapping
from voxgraph_nodes.voice.finding import find_voice
from voxgraph_nodes.voice.levels import block_means, block_powers, decimated, power_ratio, quantile
from voxgraph_nodes.voice.pitch_range import range_of

BLOCK_SECONDS = 0.1
RUMBLE_HZ = 70  # Rumble is looked for below this, and the voice above twice this.
CUTOFF_SHARE = 0.8  # of the voice's lowest pitch
MAX_CUTOFF_HZ = 150
# Less than this, relative to the loud parts, is usual in clean recordings and is left alone.
MIN_OFFSET_DB = -32
STEADY_DB = -22  # for three quarters of the time
GUSTS_DB = 11  # Rumble for a fifth of the time has to be so much louder than steady rumble.


def remove_rumble(audio: Audio, *, least_db: Annotated[float, Range(-80, 0)] = STEADY_DB) -> Audio:
    """Take out an offset, a drift and rumble below the voice. A recording with little of them is unchanged.

    Rumble that reaches up to the voice's own pitch is flagged.

    Args:
        least_db: Steady rumble is left in if it is further below the loud parts, as in many studios.

    >>> from voxgraph.testing import vowel
    >>> shifted = Audio(vowel().samples + 0.2, 16000)
    >>> abs(round(float(remove_rumble(shifted).samples.mean()), 2))
    0.0
    """
    check_samples(audio, needed=0)
    if audio.duration < 2 * BLOCK_SECONDS:
        return audio
    size = round(BLOCK_SECONDS * audio.rate)
    offset, loud = quantile(block_means(audio.samples, size), 0.5), loud_power(audio)
    if offset**2 > loud * power_ratio(MIN_OFFSET_DB):
        audio = Audio(audio.samples - offset, audio.rate)
    if not rumbles(audio, RUMBLE_HZ, loud, least_db):
        return audio
    own = range_of(find_voice(high_pass(audio, 2 * RUMBLE_HZ)))
    cutoff_hz = min(CUTOFF_SHARE * own.lowest_hz, MAX_CUTOFF_HZ) if own else RUMBLE_HZ
    if not rumbles(audio, cutoff_hz, loud, least_db):
        return audio
    cleaned = high_pass(audio, cutoff_hz)
    # Just above the cutoff the voice has nothing, so a twelfth as much there is enough to matter.
    if own and rumbles(cleaned, 1.2 * cutoff_hz, loud_power(cleaned) / 12, STEADY_DB):
        flag(f"rumble reaches the pitch of the voice. What lies below {cutoff_hz:.0f} Hz was taken out")
    return cleaned


@remembered
def loud_power(audio: Audio) -> float:
    return quantile(block_powers(audio.samples, round(BLOCK_SECONDS * audio.rate)), 0.85)


def rumbles(audio: Audio, below_hz: float, loud: float, least_db: float) -> bool:
    """Whether there is much sound below a frequency, for three quarters of the time or in gusts."""
    powers = powers_below(audio, below_hz)
    level = max(quantile(powers, 0.25), quantile(powers, 0.8) / power_ratio(GUSTS_DB))
    return level > loud * power_ratio(least_db)


@remembered
def powers_below(audio: Audio, hz: float) -> Array:
    """The power below a frequency, in each block."""
    samples, rate = decimated(audio, 1000)
    width = round(BLOCK_SECONDS * rate)

    def low_powers(blocks: Array) -> Array:
        size = quick_size(blocks.size)
        low = np.fft.irfft(np.fft.rfft(blocks.ravel(), size)[: int(hz * size / rate) + 1], size)
        return np.asarray(np.square(low[: blocks.size]).reshape(blocks.shape).mean(axis=1))

    return in_blocks(low_powers, overlapping(samples, width, width), reach=8, size=1000)
