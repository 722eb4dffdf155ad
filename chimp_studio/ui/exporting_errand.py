"""Writes an exported file in a worker."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer

from chimp_studio.formats import Printing

if TYPE_CHECKING:
    from chimp_studio.ui.window import MainWindow


class _Export(QObject):
    """One file on its way. It waits for notes that are still being written, and the window waits for it."""

    def __init__(self, window: "MainWindow", path: Path, printing: Printing) -> None:
        super().__init__(window)
        self._window, self._workspace, self._path, self._printing = window, window.workspace, path, printing
        self._history = window.workspace.history
        self._close_after = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close or self._close_after:
            return False
        self._close_after = True
        self._workspace.warn(
            f"The window will close once {self._path.name} is written; close again to drop it."
        )
        event.ignore()
        return True

    def start(self) -> None:
        workspace = self._workspace
        if workspace.busy:
            return
        workspace.settled.disconnect(self.start)
        if workspace.history is not self._history:
            self._fail(
                f"{self._path.name} was not exported: its piece was closed before the notes were written."
            )
            return
        workspace.jobs.submit(
            f"export {id(self)}",
            "chimp_studio.formats:write_as",
            workspace.project,
            self._path,
            self._printing,
            done=self._finish,
            failed=self._fail,
            worker="errands",
        )

    def _finish(self, _: None) -> None:
        self._leave(f"Exported {self._path.name}")
        if self._close_after:
            self._window.banner.hide()
            QTimer.singleShot(0, self._window, self._window.close)

    def _fail(self, message: str) -> None:
        self._leave("")
        self._workspace.warn(message)

    def _leave(self, status: str) -> None:
        self._window.removeEventFilter(self)
        self._workspace.say(status)
        self.deleteLater()


def export(window: "MainWindow", path: Path, printing: Printing) -> None:
    """A second export never supersedes the first."""
    errand = _Export(window, path, printing)
    window.installEventFilter(errand)
    window.workspace.say(f"Exporting {path.name}…")
    window.workspace.settled.connect(errand.start)
    errand.start()
