"""Refusing sound that cannot be analysed, or that is not what an earlier step analysed."""

import numpy as np

from voxgraph import Audio
from voxgraph_nodes.signal.remembering import remembered


def check_samples(audio: Audio, needed: int) -> None:
    """Refuse a recording of fewer than `needed` samples, or with one that is NaN or absurdly large.

    >>> check_samples(Audio(np.zeros(100), 16000), needed=400)
    Traceback (most recent call last):
    ValueError: the recording is too short: it has 100 samples, and one window needs 400 (25 ms at 16000 Hz)
    """
    if len(audio.samples) < needed:
        raise ValueError(
            f"the recording is too short: it has {len(audio.samples)} samples, and one window needs "
            f"{needed} ({1000 * needed / audio.rate:.3g} ms at {audio.rate} Hz)"
        )
    check_sizes(audio)


@remembered
def check_sizes(audio: Audio) -> None:
    if not np.vdot(audio.samples, audio.samples) < 1e20:  # more would overflow float32 in a power spectrum
        at = np.argmax(np.abs(audio.samples))
        raise ValueError(
            f"the sample at {at / audio.rate:.3f} s is {audio.samples[at]:g}, where full scale is 1. "
            "Repair the recording or export it again"
        )


def check_source(audio: Audio, duration: float, what: str) -> None:
    """Refuse an analysis of a recording of another length. Resampling may change the length a little."""
    if abs(duration - audio.duration) > 0.005:
        raise ValueError(
            f"{what} came from a recording of {duration:g} s, but this one has {audio.duration:g} s"
        )
