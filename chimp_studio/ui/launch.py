"""Starts the application round a workspace."""

import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from chimp_studio.ui.garbage import collect_when_idle
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.workspace import Workspace


def open_window(workspace: Workspace, path: Path | None = None) -> StudioWindow:
    """Show the window, and once it is painted offer autosaved work and open `path`."""
    window = StudioWindow(workspace)
    # A save that hangs on a lost drive ends in a kill.
    window.documents.saving.connect(window.autosave.write)
    window.show()
    QTimer.singleShot(0, window, lambda: welcome(window, path))
    return window


def welcome(window: StudioWindow, path: Path | None) -> None:
    recovered = window.workspace.path if window.autosave.offer() else None
    # Recovered changes to the very file that was named are its newest state.
    if path and not (recovered and recovered.resolve() == path.resolve()):
        window.documents.open(path)


def launch(workspace: Workspace, path: Path | None, log_fault: Callable[[BaseException], str]) -> int:
    """Run until the window closes, or until a signal arrives that has a handler, which must not raise.

    The status is then 128 plus the signal's number, and unsaved work is left to be offered back.
    """
    # Python runs no handler while Qt waits, but it does write the signal's number to a socket.
    signals, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.fileno())
    application = QApplication(["chimp-studio"])
    application.setApplicationName("CHiMP Studio")
    application.setDesktopFileName("chimp-studio")
    notifier = QSocketNotifier(signals.fileno(), QSocketNotifier.Type.Read, application)
    notifier.activated.connect(lambda: application.exit(128 + signals.recv(1)[0]))
    window = open_window(workspace, path)
    collect_when_idle(window.timeline)
    sys.excepthook = lambda _kind, error, _trace: window.autosave.report_fault(log_fault(error))
    application.styleHints().colorSchemeChanged.connect(lambda: window.set_theme(window.theme))
    with signals, wakeup:
        status = application.exec()
        signal.set_wakeup_fd(-1)
    if status:
        kept = window.autosave.close_keeping_copy()
        window.closing.emit()
        print(
            "Stopped." + " Your unsaved changes will be offered back at the next start." * kept,
            file=sys.stderr,
        )
    return status
