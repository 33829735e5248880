"""Finding each speaker's own channel, where people had a microphone each."""

from collections.abc import Mapping

import numpy as np

from voxgraph import Array, Audio, Conversation, Segments, flag

FRAME_SECONDS = 0.05
LEAST_LEAD_DB = 3  # by which a speaker's own channel stands out, once the channels' gains are allowed for
MIXED_VOICES = (
    "its channels hold different voices, which were averaged because the text does not tell them apart. "
    "Name the speakers in it, or choose one channel with audio.channel=1 or a `channel` column"
)


def has_voices(audio: Audio) -> bool:
    """Whether its channels were kept, because they hold different voices."""
    return isinstance(audio, Conversation) and audio.channels is not None


def on_channel(audio: Audio, channel: int | None, stretch: slice = slice(None)) -> Audio:
    """One channel of a conversation, counted from 1. None is the mixture."""
    if channel and isinstance(audio, Conversation) and audio.channels is not None:
        return Audio(audio.channels[channel - 1, stretch], audio.rate)
    return Audio(audio.samples[stretch], audio.rate)


def own_channels(audio: Audio, speech: Mapping[str, Segments]) -> dict[str, int | None]:
    """As `loudest_channels`, with a flag if there are different voices and someone's cannot be found."""
    found = loudest_channels(audio, speech)
    if has_voices(audio) and not any(found.values()):
        flag(MIXED_VOICES)
    return found


def loudest_channels(audio: Audio, speech: Mapping[str, Segments]) -> dict[str, int | None]:
    """For each speaker, the channel that stands out while they speak, or None if none does.

    Args:
        speech: When each speaks. Vowels serve best, since they tell people apart even if both talk at once.
    """
    found: dict[str, int | None] = dict.fromkeys(speech)
    if not isinstance(audio, Conversation) or audio.channels is None:
        return found
    size = round(FRAME_SECONDS * audio.rate)
    frames = audio.channels[:, : len(audio.samples) // size * size].reshape(len(audio.channels), -1, size)
    levels = 10 * np.log10(np.einsum("cfs,cfs->fc", frames, frames, dtype=np.float32) + 1e-6)
    times = (np.arange(len(levels)) + 0.5) * size / audio.rate
    talks = [tier.at(times) >= 0 for tier in speech.values()]
    if len(talks) == 1:  # The other voice was not transcribed.
        talks.append(~talks[0])
    balances = {number: balance(levels[own]) for number, own in enumerate(talks) if own.any()}
    # Midway between the speakers lies the balance that the gains alone would give.
    known = np.array(list(balances.values()) or [np.zeros(1)])
    middle = (known.min(axis=0) + known.max(axis=0)) / 2
    for number, name in enumerate(speech):
        if number in balances and np.ptp(leads := balances[number] - middle) >= LEAST_LEAD_DB:
            found[name] = int(leads.argmax()) + 1
    return found


def balance(levels: Array) -> Array:
    """Each channel's level over the mean of all, in the louder half of some frames."""
    loud = levels[levels.max(axis=1) >= np.median(levels.max(axis=1))].mean(axis=0)
    return np.asarray(loud - loud.mean())
