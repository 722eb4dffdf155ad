"""Gives the keyboard back to the music when a control outside it is finished with.

It also keeps the menus' keys from a control that needs them.
"""

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QToolButton,
    QWidget,
)

from chimp_studio.ui.window import MainWindow


class ShortcutGuard(QObject):
    """Qt asks the control with the focus before any shortcut fires, even one of macOS's own menu bar."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(watched, QWidget):
            return False
        assert isinstance(event, QKeyEvent)
        # Qt fires no shortcut of an action that is still disabled.
        self._window.commands.catch_up()
        if _types_a_character(watched, event) or self._is_for_the_music(watched, event):
            event.accept()
            return True
        return False

    def _is_for_the_music(self, widget: QWidget, event: QKeyEvent) -> bool:
        """The menu bar of macOS fires a key wherever the focus is, whatever the shortcut's context."""
        editor, key = self._window.editor, Qt.Key(event.key())
        if widget.window() is not self._window and widget.window().parent() is not self._window:
            return False
        if widget is editor or editor.isAncestorOf(widget) or key == Qt.Key.Key_Escape:
            return False
        keys = QKeyCombination(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, key)
        return self._window.commands.is_editor_key(QKeySequence(keys))


def _types_a_character(widget: QWidget, event: QKeyEvent) -> bool:
    """Such as # from Option+3 on a British Mac, or from AltGr+3, which Windows reports as Ctrl+Alt+3."""
    text = event.text()
    if not (text and text.isprintable() and event.modifiers() & Qt.KeyboardModifier.AltModifier):
        return False
    opens_a_menu = text.isascii() and text.isalpha()
    return not opens_a_menu and widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)


class FocusKeeper(QObject):
    """Watches whichever control has the focus, so that Space and the note keys do what is expected."""

    def __init__(self, window: MainWindow, *others: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._tabbed_to = False
        self._regions = window.side, window.toolbar, window.hint, window.banner, *others
        for region in self._regions:
            escape = QShortcut(Qt.Key.Key_Escape, region)
            escape.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            escape.activated.connect(window.focus_music)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)
        application.focusChanged.connect(ShortcutGuard(window).follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Space:
            # Space presses a button that was reached by Tab, and is no use in a number.
            if isinstance(watched, QAbstractButton | QAbstractSpinBox):
                event.setAccepted(isinstance(watched, QAbstractButton) and self._tabbed_to)
                return True
        elif event.type() == QEvent.Type.KeyPress and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            typed_in = isinstance(watched, QLineEdit | QAbstractSpinBox)
            if typed_in and not self._tabbed_to:
                QTimer.singleShot(0, self, self._window.focus_music)
            elif isinstance(watched, QToolButton):
                watched.click()
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and any(region.isAncestorOf(new) for region in self._regions):
            new.installEventFilter(self)
            if not isinstance(new, QComboBox) or old is not new.view():
                self._tabbed_to = QApplication.mouseButtons() == Qt.MouseButton.NoButton
            elif not self._tabbed_to and not new.isEditable():
                QTimer.singleShot(0, self, self._window.focus_music)
