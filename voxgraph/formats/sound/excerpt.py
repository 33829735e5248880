"""The sound of one item of a corpus: a channel and a stretch of its file."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from voxgraph.formats.last_file import cache_last_file
from voxgraph.formats.sound.channels import DifferentVoices
from voxgraph.formats.sound.reading import read_sound, seeks_exactly
from voxgraph.formats.sound.span import WHOLE, Span
from voxgraph.values.audio import Audio, Conversation
from voxgraph.values.doubt import doubts, flag

Reader = Callable[..., Any]


def read_audio(read: Reader, path: Path, channel: int | None, start: float, end: float) -> Audio:
    """A channel and a stretch of a file, through its format's reader."""
    span = Span(start, end)
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if span == WHOLE:
            return _read_whole(path, read, channel)
        if read is read_sound and _seeks_exactly(path):
            return read_sound(path, channel, span)
        return span.cut(_read_whole_once(path, read, channel))
    except (ValueError, OSError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_conversation(
    read: Reader, path: Path, channel: int | None, start: float, end: float
) -> Conversation:
    """As `read_audio`, but channels that hold different voices are kept, and need no flag.

    A whole MP3 is put on Praat's clock, because its TextGrid will be opened there.
    """
    if read is read_sound and Span(start, end) == WHOLE:
        read = partial(read_sound, as_praat=True)
    with doubts() as reasons:
        mixture = read_audio(read, path, channel, start, end)
    channels = None
    for reason in reasons:
        if isinstance(reason, DifferentVoices):
            channels = np.empty((reason.channel_count, len(mixture.samples)), np.float16)
            with doubts():  # The mixture has shown what else is wrong with the file.
                for number, samples in enumerate(channels, 1):
                    samples[:] = read_audio(read, path, number, start, end).samples
        else:
            flag(reason)
    return Conversation(mixture.samples, mixture.rate, channels=channels)


def _read_whole(path: Path, read: Reader, channel: int | None) -> Audio:
    if channel is not None and "channel" not in inspect.signature(read).parameters:
        raise ValueError("this format's reader cannot choose a channel")
    audio = read(path) if channel is None else read(path, channel=channel)
    if not isinstance(audio, Audio):
        raise ValueError(f"it holds {type(audio).__name__}, not sound")
    return audio


_read_whole_once = cache_last_file(_read_whole)
_seeks_exactly = cache_last_file(seeks_exactly)
