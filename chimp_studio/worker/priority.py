"""Lowers a worker's priority, so that the composer and the window have a core when they want one."""

import ctypes
import os
import sys
from contextlib import suppress

# As `nice` counts them:
NORMAL, LOW, LOWEST = 0, 5, 19
_WINDOWS_CLASSES = {LOW: 0x4000, LOWEST: 0x40}  # below normal, and idle


def lower_priority(niceness: int) -> None:
    """For this thread, and the threads that it will start. The system may decline."""
    if niceness == NORMAL:
        return
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _WINDOWS_CLASSES[niceness])
        return
    with suppress(OSError):
        os.nice(niceness)
        if sys.platform == "linux" and niceness == LOWEST:
            # A core that runs only such threads counts as free, and is given up at once.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
