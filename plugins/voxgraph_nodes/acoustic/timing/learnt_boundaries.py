"""A learnt rule for boundaries: a network says how much each moment sounds like each kind of boundary.

A kind of boundary is a pair of kinds of sound, such as a nasal and then a vowel. Each boundary goes to the
mean of the moments near it, weighted by those scores. It learnt from English, and gains nothing elsewhere.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.neural.network import Network, log_softmax
from voxgraph_nodes.acoustic.neural.scorer import levelled
from voxgraph_nodes.acoustic.timing.boundaries import STEP_SECONDS
from voxgraph_nodes.phones import Phone, is_pause, phones_in
from voxgraph_nodes.signal.blocks import in_blocks

# The kinds of sound are the pause, these manners, and these groups of the other consonants.
MANNERS = ("vowel", "nasal", "lateral", "affricate")
GROUPS = ("ptk", "bdɡ", "sʃ", "zʒ", "fθ", "vð", "h", "w", "j", "ɹ")
SOUND_KINDS = ("pause", *MANNERS, *GROUPS)
UNKNOWN = -1
SPREAD_SECONDS = 0.02  # about how far the earlier steps' boundaries lie from the true ones
REACH_STEPS = 16  # to either side, which is four times that


@lru_cache(maxsize=4096)
def sound_kind(phone: Phone) -> int:
    if is_pause(phone.label):
        return SOUND_KINDS.index("pause")
    if phone.manner in MANNERS:
        return SOUND_KINDS.index(phone.manner)
    groups = [group for group in GROUPS for sound in phone.sounds[:1] if sound.letter in group]
    return SOUND_KINDS.index(groups[0]) if groups else UNKNOWN


def boundary_kinds(phones: Sequence[str]) -> Array:
    """For each phone and the next, the network's class, or `UNKNOWN` if either is not an English sound."""
    kinds = np.array([sound_kind(phone) for phone in phones_in(phones)])
    before, after = kinds[:-1], kinds[1:]
    return np.where((before == UNKNOWN) | (after == UNKNOWN), UNKNOWN, before * len(SOUND_KINDS) + after)


def by_learnt_rule(network: Network, logs: Array, edges: Array, phones: Sequence[str]) -> Array:
    """Phone `i` lasts from `edges[i]` until `edges[i + 1]`, in seconds. The outer edges stay.

    Args:
        logs: From `fine_bands`.
    """
    kinds, inner = boundary_kinds(phones), edges[1:-1]
    # Boundaries by the steps around them.
    steps = np.rint(inner / STEP_SECONDS).astype(int)[:, None] + np.arange(-REACH_STEPS, REACH_STEPS + 1)
    times = steps * STEP_SECONDS
    outputs = in_blocks(network.outputs, levelled(logs), reach=network.reach)
    fits = outputs[steps.clip(0, len(logs) - 1), kinds[:, None]]
    nearness = -0.5 * ((times - inner[:, None]) / SPREAD_SECONDS) ** 2
    weights = np.exp(log_softmax(fits + nearness))
    moved = np.where(kinds == UNKNOWN, inner, (weights * times).sum(axis=1))
    return np.concatenate([edges[:1], moved, edges[-1:]])
