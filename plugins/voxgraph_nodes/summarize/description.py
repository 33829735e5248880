"""A recording's measures, together with frames that a codebook has yet to pool."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from voxgraph import Array, Frames, Measures, internal


@dataclass(frozen=True, eq=False)
class Description:
    """All that can be computed from one recording before anything is learnt.

    Args:
        packed_names: Compressed, or they would be most of what is cached and sent between workers.
    """

    frames: Frames
    values: Array
    packed_names: bytes

    @property
    def measures(self) -> Measures:
        return Measures(unpacked(self.packed_names), self.values)


@internal
def describe(frames: Frames, measures: Sequence[Measures] = ()) -> Description:
    """Bundle frames, for `audio_words` or `word_statistics` to pool, with measures for them to pass on."""
    values = np.concatenate([np.empty(0), *(part.values for part in measures)], dtype=np.float32)
    return Description(frames, values, _packed(*(part.names for part in measures)))


@lru_cache(8)
def _packed(*parts: tuple[str, ...]) -> bytes:
    return zlib.compress(json.dumps(sum(parts, ())).encode())


@lru_cache(8)
def unpacked(packed: bytes) -> tuple[str, ...]:
    return tuple(json.loads(zlib.decompress(packed)))
