"""Which channels of a recording can be averaged into one voice."""

from heapq import nlargest
from operator import itemgetter

import numpy as np

from voxgraph.values.arrays import Array
from voxgraph.values.doubt import flag

# Levels are measured on sums of neighbouring samples at about this rate, so that vowels count and fricatives,
# on which microphones differ most, do not. A frame is this many sums, or about 0.13 s.
LEVEL_RATE = 4000
SUMS_PER_FRAME = 512
# A channel with this share of the loudest one's energy (-40 dB) is an unused input.
UNUSED_SHARE = 1e-4
# Channels whose samples correlate this well are copies of each other, and need no closer look.
COPY_CORRELATION = 0.9999
# Channels are opposed if their sum has this share of the energy that unrelated ones would have given.
OPPOSED_SHARE = 0.25

# A delay between channels is sought in their loudest frames, at the frequencies of formants.
LOUDEST_FRAMES = 8
FORMANT_BAND_HZ = (100, 5000)
# The mean is a comb filter if this share of those frequencies keeps less than this share of its power.
NOTCHED_SHARE = 0.1
NOTCH_POWER = 0.6
CHANCE = 0.02

# A frame is speech if it lies this near its channel's loudest, and this far above its quietest.
SPEECH_BELOW_PEAK_DB = 12
SPEECH_ABOVE_FLOOR_DB = 15
# Two people move the balance of two channels by twice the crosstalk, and one person's vowels by less.
TWO_VOICES_DB = 9
ECHO_DECAY_DB = 6  # From one frame to the next, in a very live room.
MIN_TURN_FRAMES = 3


class DifferentVoices(str):
    """The reason to doubt a mixture of different people. A reader that keeps the channels looks for it."""

    channel_count: int


class ChannelSurvey:
    """Collects, block by block, what is needed to tell how a recording's channels are related."""

    def __init__(self, channel_count: int, rate: int) -> None:
        self.channel_count, self.rate = channel_count, rate
        self.samples_per_sum = max(round(rate / LEVEL_RATE), 1)
        self.frame_size = SUMS_PER_FRAME * self.samples_per_sum
        self.products = np.zeros((channel_count, channel_count))
        self.frame_energies: list[Array] = []
        self.loudest_frames: list[tuple[float, Array]] = []  # Each with its energy, the loudest first.

    def add(self, channels: Array) -> None:
        self.products += np.vecdot(channels[:, None], channels)
        count = channels.shape[1] // self.frame_size
        frames = channels[:, : count * self.frame_size].reshape(len(channels), count, self.frame_size)
        groups = frames.reshape(len(channels), count * SUMS_PER_FRAME, self.samples_per_sum)
        sums = (groups @ np.ones(self.samples_per_sum, np.float32)).reshape(
            len(channels), count, SUMS_PER_FRAME
        )
        sums -= sums.mean(axis=2, keepdims=True)  # An offset is not sound.
        self.frame_energies.append(energies := np.vecdot(sums, sums))
        totals = energies.sum(axis=0)
        candidates = [(float(totals[n]), frames[:, n].copy()) for n in totals.argsort()[-LOUDEST_FRAMES:]]
        self.loudest_frames = nlargest(LOUDEST_FRAMES, self.loudest_frames + candidates, key=itemgetter(0))

    def channels_to_average(self) -> list[int]:
        """Those in use, or the loudest alone if their mean would cancel part of the voice.

        Two people on two channels are flagged, and both are kept.
        """
        energies = self.products.diagonal()
        loudest = int(energies.argmax())
        used = [int(channel) for channel in np.flatnonzero(energies >= UNUSED_SHARE * energies[loudest])]
        as_copies = COPY_CORRELATION * np.sqrt(energies * energies[loudest])
        others = [channel for channel in used if self.products[loudest, channel] < as_copies[channel]]
        if not others:
            return used
        frame_energies = np.concatenate(self.frame_energies, axis=1)
        for other in others:
            if _are_two_voices(frame_energies[loudest], frame_energies[other]):
                first, second = sorted([loudest + 1, other + 1])
                reason = DifferentVoices(
                    f"channels {first} and {second} hold different voices, which were averaged. Choose one "
                    f"with audio.channel={first} or audio.channel={second}, or with a `channel` column"
                )
                reason.channel_count = self.channel_count
                flag(reason)
                return used
        are_opposed = self.products[np.ix_(used, used)].sum() < OPPOSED_SHARE * energies[used].sum()
        has_notches = any(self._mean_has_notches(loudest, other) for other in others)
        return [loudest] if are_opposed or has_notches else used

    def _mean_has_notches(self, first: int, second: int) -> bool:
        """Whether two channels cancel at some frequencies, as they do when one is late.

        At each frequency, the power of their sum is compared with what it would be if they were in phase.
        """
        if len(self.loudest_frames) < 2:
            return False
        low, high = (round(hz * self.frame_size / self.rate) for hz in FORMANT_BAND_HZ)
        window = np.hanning(self.frame_size)
        # Frames by the two channels by frequencies.
        spectra = np.array(
            [np.fft.rfft(frame[[first, second]] * window)[:, low:high] for _, frame in self.loudest_frames]
        )
        powers = (spectra.real**2 + spectra.imag**2).sum(axis=0)
        cross = (spectra[:, 0] * spectra[:, 1].conj()).sum(axis=0)
        apart = powers.sum(axis=0)
        cancels = apart + 2 * cross.real < NOTCH_POWER * (apart + 2 * np.abs(cross))
        # Unrelated noise cancels here and there too, so the channels must be more coherent than by chance.
        chance_coherence = 1 - CHANCE ** (1 / (len(spectra) - 1))
        is_coherent = np.abs(cross) ** 2 > chance_coherence * powers.prod(axis=0)
        return bool(np.count_nonzero(cancels & is_coherent) > NOTCHED_SHARE * len(cross))


def _are_two_voices(energies: Array, other_energies: Array) -> bool:
    """Whether the balance of two channels, frame by frame, depends on which of them carries speech."""
    if len(energies) < 2 * MIN_TURN_FRAMES:
        return False
    levels = 10 * np.log10(np.stack([energies, other_energies]) + 1e-12)
    leads = []
    for own, other in (levels, levels[::-1]):
        floor, peak = np.sort(own)[[len(own) // 20, -1 - len(own) // 100]]
        is_speech = own > max(peak - SPEECH_BELOW_PEAK_DB, floor + SPEECH_ABOVE_FLOOR_DB)
        if np.count_nonzero(is_speech) < MIN_TURN_FRAMES:
            return False
        # How far this channel is ahead in its own turns. A few odd frames, such as a knock, do not count.
        # Nor does the room's echo of what the other channel has just heard.
        ahead = np.sort((own - np.maximum(other, np.roll(other, 1) - ECHO_DECAY_DB))[is_speech])
        leads.append(ahead[-max(MIN_TURN_FRAMES, len(ahead) // 30)])
    return bool(sum(leads) > TWO_VOICES_DB)
