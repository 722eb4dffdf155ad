"""Keeps Python's full search for garbage, which takes longer than a frame, away from edits."""

import gc

from PySide6.QtCore import QTimer

from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.worker.memory import IDLE_SECONDS, release_memory

_NEVER = 2**30


def collect_when_idle(timeline: Timeline) -> None:
    """For a process's only window. What exists by now lasts as long as that does, and is not searched."""
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    idle = QTimer(timeline, singleShot=True, interval=1000 * IDLE_SECONDS)
    idle.timeout.connect(release_memory)
    timeline.paused.connect(idle.start)
