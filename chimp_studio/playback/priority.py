"""Asks the system to wake the player on time, ahead of the window and the composer. It may decline."""

import ctypes
import os
import platform
import struct
import sys
from contextlib import suppress

_REAL_TIME_PRIORITY = 4  # below the sound servers'
_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}
_SLICE_NANOSECONDS = 300_000
_HIGH_PRIORITY_CLASS = 0x80
_APPROACH_SECONDS, _SHORT_SLEEP_SECONDS = 0.006, 0.001
_SWITCH_SECONDS = 0.0003  # no thread may keep another from the interpreter for longer


def raise_priority() -> bool:
    """For this thread, and the threads and processes that it will start. True if real time is granted."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _HIGH_PRIORITY_CLASS)
    elif sys.platform == "linux":
        try:
            os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(_REAL_TIME_PRIORITY))
            return True
        except OSError:
            # Anyone may ask for short turns, which Linux from 6.12 on gives sooner.
            _set_slice(0, _SLICE_NANOSECONDS)
    return False


def reset_priority(pid: int) -> None:
    """For a child that has inherited a raised priority, but computes for long stretches."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_OTHER, os.sched_param(0))
        _set_slice(pid, 0)


def sleep_seconds(seconds_left: float) -> float:
    """How long to sleep towards a moment. Waking from a long sleep can be slow, so it ends in short ones."""
    return max(seconds_left - _APPROACH_SECONDS, min(seconds_left, _SHORT_SLEEP_SECONDS), 0)


def _set_slice(pid: int, nanoseconds: int) -> None:
    if number := _SCHED_SETATTR.get(platform.machine()):
        attributes = struct.pack("IIQiIQQQ", 48, 0, 0, os.nice(0), 0, nanoseconds, 0, 0)
        ctypes.CDLL(None).syscall(number, pid, attributes, 0)
