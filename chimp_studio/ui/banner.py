"""Banners for the first hint and for warnings, which stay in sight without stopping the work."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QToolButton, QVBoxLayout

from chimp_studio.ui.icons import set_icon
from chimp_studio.ui.widgets import label

LETTERS_A_SECOND = 20


class Banner(QFrame):
    def __init__(self, role: str, dismissed: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("role", role)
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.dismiss = QToolButton()
        self.dismiss.setAccessibleName(f"Dismiss the {role}")
        self.dismiss.setToolTip("Dismiss")
        set_icon(self.dismiss, "close")
        self.dismiss.clicked.connect(self.hide)
        if dismissed:
            self.dismiss.clicked.connect(lambda: dismissed())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 1, 6, 1)
        self._lines = QVBoxLayout()
        self._lines.setSpacing(0)
        self._lines.addWidget(self.message)
        layout.addLayout(self._lines, 1)
        layout.addWidget(self.dismiss)
        self.hide()

    def tell(self, text: str) -> None:
        self.message.setText(text)
        self.show()


class WarningBanner(Banner):
    """Lies over the status bar, so that it hides no note and its coming moves none from under the pointer."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__("warning")
        self._window, self._read_by = window, 0.0
        self.earlier = label()  # a message that another has followed before it could be read
        self._lines.addWidget(self.earlier)
        self.earlier.hide()
        self.setParent(window)
        self.hide()

    def tell(self, text: str) -> None:
        unread = not self.isHidden() and time.monotonic() < self._read_by
        if not unread or text != self.message.text():
            self.earlier.setText(self.message.text() if unread else "")
            self.earlier.setVisible(unread)
        self._read_by = time.monotonic() + 2 + len(text + self.earlier.text()) / LETTERS_A_SECOND
        super().tell(text)
        self.place()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleEvent(self.message, QAccessible.Event.Alert))

    def hide_if_read(self) -> None:
        """The work has gone on, and there has been time to read the message."""
        if time.monotonic() > self._read_by:
            self.hide()

    def place(self) -> None:
        width, foot = self._window.width(), self._window.height()
        height = min(self.heightForWidth(width), foot // 2)
        self.setGeometry(0, foot - height, width, height)
