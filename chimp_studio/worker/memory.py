"""Gives freed memory back to the system, in a process that has fallen idle."""

import ctypes
import gc
import sys

IDLE_SECONDS = 2


def release_memory() -> None:
    gc.collect()
    # The GNU allocator otherwise keeps all that a take once needed.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
