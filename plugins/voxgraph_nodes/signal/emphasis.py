"""Lifting the high frequencies."""

from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Range


def emphasised(samples: Array, coefficient: float) -> Array:
    """Each sample less a share of the one before, along the last axis. The first loses a share of itself."""
    result = np.empty_like(samples, order="C")
    np.multiply(samples[..., :-1], -coefficient, out=result[..., 1:])
    result[..., :1] = -coefficient * samples[..., :1]
    result += samples
    return result


def pre_emphasis(audio: Audio, *, coefficient: Annotated[float, Range(0, 1)] = 0.97) -> Audio:
    """Tilt the spectrum up by 6 dB an octave. `framing` does this itself where its preset asks for it.

    Args:
        coefficient: The share of each sample that is taken from the next.

    >>> pre_emphasis(Audio(np.array([0.0, 1.0, 1.0]), 16000), coefficient=0.75).samples
    array([0.  , 1.  , 0.25], dtype=float32)
    """
    return Audio(emphasised(audio.samples, coefficient), audio.rate)
