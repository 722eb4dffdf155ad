"""For a frame, other workers and their jobs and replies wait, so that an edit's answer is painted first."""

import os
import signal
from contextlib import suppress
from time import monotonic, sleep

_FRAME, _PAINTING = 0.016, 0.004  # seconds
# Windows has none. A process that has yet to listen for this one ignores it.
_STAND_ASIDE = getattr(signal, "SIGURG", None)


class RightOfWay:
    """One thread claims and releases it; any other may give way."""

    def __init__(self) -> None:
        self._until = 0.0

    def claim(self) -> None:
        self._until = monotonic() + _FRAME

    def release(self) -> None:
        self._until = monotonic() + _PAINTING

    def give_way(self) -> None:
        """A drag claims it again and again, so the wait has a limit."""
        limit = monotonic() + _FRAME + _PAINTING
        while (left := min(self._until, limit) - monotonic()) > 0:
            sleep(min(left, _PAINTING))


def stand_aside_when_asked() -> None:
    """For a worker's main thread. Being nice is not enough: every busy process still has its turn."""
    if _STAND_ASIDE:
        signal.signal(_STAND_ASIDE, lambda *_: sleep(_FRAME + _PAINTING))


def ask_to_stand_aside(pid: int) -> None:
    if _STAND_ASIDE:
        with suppress(ProcessLookupError):
            os.kill(pid, _STAND_ASIDE)
