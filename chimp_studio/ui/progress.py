"""The status bar's message that notes are still being written."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel

from chimp_studio.workspace import Workspace

DELAY = 200  # milliseconds; anything quicker needs no message


class BusyLabel(QLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(lambda: self.setText("Writing the notes…  "))
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        if not self._workspace.busy:
            self._timer.stop()
            self.clear()
        elif not self._timer.isActive():
            self._timer.start()
