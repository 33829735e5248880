"""How glibc keeps the memory that numpy frees. Other systems are left as they are."""

import ctypes
import sys

TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8  # as in malloc.h
LARGE_BYTES = 1 << 24


def tune_allocator() -> None:
    """Keep a kernel's temporaries for its next block, but give a long recording's arrays back at once.

    All threads share one heap, so that each can use what another has freed. This holds for the whole
    process and cannot be undone, so only the command does it.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(MMAP_THRESHOLD, LARGE_BYTES)
        mallopt(TRIM_THRESHOLD, 2 * LARGE_BYTES)
        mallopt(ARENA_MAX, 1)
