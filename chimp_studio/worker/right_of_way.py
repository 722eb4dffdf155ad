"""For a frame, other workers' jobs and replies wait, so that the answer to an edit is painted first."""

from time import monotonic, sleep

_FRAME, _PAINTING = 0.016, 0.004  # seconds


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
