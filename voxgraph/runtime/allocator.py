"""Getting glibc to give back the memory that numpy has freed. Other systems are left as they are."""

import ctypes
import sys

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # as in malloc.h
LARGE_BYTES, KEPT_BYTES = 1 << 22, 1 << 25


def tune_allocator() -> None:
    """Keep a kernel's temporaries for its next block, but give a long recording's arrays back at once.

    This holds for the whole process and cannot be undone, so only the command does it.
    """
    call_libc("mallopt", MMAP_THRESHOLD, LARGE_BYTES)
    call_libc("mallopt", TRIM_THRESHOLD, KEPT_BYTES)


def release_free_memory() -> None:
    """Each thread has a heap of its own, and keeps the gaps in it."""
    call_libc("malloc_trim", 0)


def call_libc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
