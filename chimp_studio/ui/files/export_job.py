"""Writes an exported file in a worker."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, QTimer

from chimp_studio.document.arrangement_whole import whole
from chimp_studio.document.project import Project
from chimp_studio.formats import Printing
from chimp_studio.worker.jobs import FILES

if TYPE_CHECKING:
    from chimp_studio.formats.rehearsal_files import RehearsalChoices
    from chimp_studio.ui.window import MainWindow


class _Call(NamedTuple):
    """A function for a worker. One that `sings` has a worker to itself, which then gives its memory back."""

    function: str
    arguments: tuple[Any, ...]
    sings: bool = False
    reports_progress: bool = False


class _Export(QObject):
    """One file on its way. It waits for notes that are still being written, and the window waits for it."""

    def __init__(self, window: "MainWindow", path: Path, call: Callable[[Project], _Call]) -> None:
        super().__init__(window)
        self._window, self._workspace, self._path, self._call = window, window.workspace, path, call
        self._name = f"export {id(self)}"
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
        call = self._call(workspace.project)
        workspace.jobs.submit(
            self._name,
            call.function,
            *call.arguments,
            progress=self._progress if call.reports_progress else None,
            done=self._finish,
            failed=self._fail,
            worker=self._name if call.sings else FILES,
        )

    def _progress(self, share: float) -> None:
        self._workspace.say(f"Exporting {self._path.name}… {share:.0%}")

    def _finish(self, remarks: list[str] | None) -> None:
        self._leave(f"Exported {self._path.name}")
        if remarks:
            self._workspace.warn(" ".join((f"Exported {self._path.name}.", *remarks)))
        if self._close_after:
            self._window.banner.hide()
            QTimer.singleShot(0, self._window, self._window.close)

    def _fail(self, message: str) -> None:
        self._leave("")
        self._workspace.warn(message)

    def _leave(self, status: str) -> None:
        self._workspace.jobs.dismiss(self._name)
        self._window.removeEventFilter(self)
        self._workspace.say(status)
        self.deleteLater()


def export(window: "MainWindow", path: Path, printing: Printing) -> None:
    def call(project: Project) -> _Call:
        sings = path.suffix.lower() == ".wav" and bool(whole(project).mixer.sung)
        function = "chimp_studio.formats.sound:write_sung" if sings else "chimp_studio.formats:write_as"
        return _Call(function, (project, path, printing), sings)

    _begin(window, path, call)


def export_rehearsal(window: "MainWindow", folder: Path, choices: "RehearsalChoices") -> None:
    function = "chimp_studio.formats.rehearsal:export"
    _begin(window, folder, lambda project: _Call(function, (project, folder, choices), True, True))


def _begin(window: "MainWindow", path: Path, call: Callable[[Project], _Call]) -> None:
    """A second export never supersedes the first."""
    job = _Export(window, path, call)
    window.installEventFilter(job)
    window.workspace.say(f"Exporting {path.name}…")
    window.workspace.settled.connect(job.start)
    job.start()
