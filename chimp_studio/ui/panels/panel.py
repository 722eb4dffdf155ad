"""The base of the panels, each of which fills one page."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QPushButton, QVBoxLayout, QWidget

from chimp_studio.ui.widgets import button, check_box, label
from chimp_studio.ui.window import MainWindow


class Panel(QWidget):
    """Refreshed only while it shows, and only after the notes are painted."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main, self.workspace = window, window.workspace
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 4, 0, 0)
        self.column.setSpacing(6)
        window.timeline.paused.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        """Show the project as it now is."""

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def guarded(self, change: Callable[[Any], object]) -> Callable[[Any], None]:
        """A field's listener that explains a refused value and puts the old one back."""

        def attempt(value: Any) -> None:
            if not self.workspace.attempt(lambda: change(value)):
                self.refresh()

        return attempt

    def add(self, *parts: QWidget | QLayout | str) -> None:
        """A string is a heading."""
        for part in parts:
            if isinstance(part, QLayout):
                self.column.addLayout(part)
            else:
                self.column.addWidget(label(part, "heading") if isinstance(part, str) else part)

    def command_button(
        self, text: str, name: str, icon: str | None = None, primary: bool = False
    ) -> QPushButton:
        action = self.main.commands[name]
        widget = button(text, action.trigger, icon, "primary" * primary)
        widget.setToolTip(action.toolTip())
        widget.setEnabled(action.isEnabled())
        action.enabledChanged.connect(widget.setEnabled)
        return widget

    def command_box(self, name: str, text: str = "") -> QCheckBox:
        """A box that stands for a command that is on or off."""
        action = self.main.commands[name]
        box = check_box(text or action.iconText(), lambda _: action.trigger())
        box.setToolTip(action.toolTip())
        box.setChecked(action.isChecked())
        action.toggled.connect(box.setChecked)
        return box
