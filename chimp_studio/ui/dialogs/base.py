"""The frame of a small dialog: a column, a line for what went wrong, and two buttons."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QDialog,
    QDialogButtonBox,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from chimp_studio.errors import InputError, complaint
from chimp_studio.ui.widgets import focus_first, label, room_on_screen
from chimp_studio.ui.window import MainWindow


class Dialog(QDialog):
    def __init__(self, window: MainWindow, title: str, verb: str) -> None:
        super().__init__(window)
        self.main, self.workspace = window, window.workspace
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self._body, self.problem, self.buttons = QWidget(), label(role="problem"), QDialogButtonBox()
        self.cancel = self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._attempt)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self._body)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(9)
        self._outer = QVBoxLayout(self)
        self._outer.setContentsMargins(18, 14, 18, 14)
        self._outer.addWidget(self._body, 1)
        self._outer.addWidget(self.problem)
        self._outer.addWidget(self.buttons)
        self.go.setDefault(True)

    def add(self, *parts: QWidget | QLayout) -> None:
        for part in parts:
            if isinstance(part, QLayout):
                self.column.addLayout(part)
            else:
                self.column.addWidget(part, isinstance(part, QAbstractScrollArea))

    def perform(self) -> None:
        """Do the job, and `accept` when it is done. An InputError leaves the dialog open."""
        raise NotImplementedError

    def setVisible(self, visible: bool) -> None:
        if visible and self.isHidden():
            if not self.focusWidget():
                focus_first(self._body)
            self._scroll_if_tall()
        super().setVisible(visible)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            # Qt leaves wrapped text out of a window's least height, and controls would then overlap.
            needed = min(self._outer.totalMinimumHeightForWidth(self.width()), room_on_screen(self).height())
            self.resize(self.width(), max(self.height(), needed))
        return handled

    def _scroll_if_tall(self) -> None:
        """On a low screen the fields scroll, so that the buttons stay in sight."""
        room, wanted, focused = room_on_screen(self), self.sizeHint(), self.focusWidget()
        if wanted.height() > room.height() and self._body.parent() is self:
            area = QScrollArea(widgetResizable=True)
            area.setFrameShape(QScrollArea.Shape.NoFrame)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._outer.replaceWidget(self._body, area)
            area.setWidget(self._body)
            self.resize(wanted.width() + area.verticalScrollBar().sizeHint().width(), room.height())
            if focused:
                focused.setFocus()

    def _attempt(self) -> None:
        self.problem.clear()
        try:
            self.perform()
        except (InputError, OSError) as error:
            self.problem.setText(complaint(error))
