"""How a run ends before its time: by a signal to stop, or by a fault in the program."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [signal.Signals[name] for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class StopSignal(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.status = 128 + number


def _raise_stopped(number: int) -> None:
    raise StopSignal(number)


@contextmanager
def stopping(stop: Callable[[int], None] = _raise_stopped) -> Iterator[None]:
    """Treat a kill or a closed terminal as Ctrl+C. A signal that is ignored, as under nohup, stays so."""

    def heard(number: int, _: object) -> None:
        # Whoever presses Ctrl+C twice will not wait; a terminal that closes may say so twice by itself.
        signal.signal(number, signal.SIG_DFL if number == signal.SIGINT else signal.SIG_IGN)
        stop(number)

    before = {
        each: signal.signal(each, heard) for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def log_fault(error: BaseException) -> str:
    """Add a traceback to the log, and return the sentence that says where it is."""
    import time
    import traceback

    from chimp_studio.files import user_folder

    try:
        log = user_folder("logs") / "errors.log"
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), file=file)
            traceback.print_exception(error, file=file)
    except OSError as failure:
        return f"Something went wrong in the program ({error!r:.200}); no log was kept: {failure.strerror}."
    return f"Something went wrong in the program; the details are in {log}"
