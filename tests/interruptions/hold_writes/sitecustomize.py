"""Loaded by each process of a program under test, to hold it in the middle of writing a user's file."""

import os
import sys
import time
from pathlib import Path

_FOLDER, _fsync = Path(os.environ["SANDBOX_FOLDER"]), os.fsync


def fsync(descriptor):
    wanted = _FOLDER / (
        "hold-worker" if sys.argv[0].endswith(("main_loop.py", "parallel.py")) else "hold-main"
    )
    if wanted.exists() and Path(f"/proc/self/fd/{descriptor}").readlink().is_relative_to(_FOLDER / "music"):
        held = wanted.rename(_FOLDER / f"held-{os.getpid()}")
        while held.exists():
            time.sleep(0.01)
    _fsync(descriptor)


os.fsync = fsync
