"""The frame of a small dialog: a column, a line for what went wrong, and two buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QVBoxLayout, QWidget

from chimp_studio.errors import InputError, complaint
from chimp_studio.ui.widgets import label
from chimp_studio.ui.window import MainWindow


class Dialog(QDialog):
    def __init__(self, window: MainWindow, title: str, verb: str) -> None:
        super().__init__(window)
        self.main, self.workspace = window, window.workspace
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self.problem = label(role="problem")
        buttons = QDialogButtonBox()
        self.cancel = buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.go = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._attempt)
        buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(18, 14, 18, 14)
        self.column.setSpacing(9)
        self.column.addWidget(self.problem)
        self.column.addWidget(buttons)
        self.cancel.setAutoDefault(False)
        self.go.setDefault(True)

    def add(self, *parts: QWidget | QLayout) -> None:
        for part in parts:
            place = self.column.count() - 2
            if isinstance(part, QLayout):
                self.column.insertLayout(place, part)
            else:
                self.column.insertWidget(place, part)

    def perform(self) -> None:
        """Do the job, and `accept` when it is done. An InputError leaves the dialog open."""
        raise NotImplementedError

    def _attempt(self) -> None:
        self.problem.clear()
        try:
            self.perform()
        except (InputError, OSError) as error:
            self.problem.setText(complaint(error))
