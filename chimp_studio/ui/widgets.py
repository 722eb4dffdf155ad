"""The few kinds of control that panels and dialogs are made of."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from chimp_studio.ui.icons import set_icon

_WINDOW_FRAME = QSize(4, 40)


def label(text: str = "", role: str = "") -> QLabel:
    """Plain text that wraps. The roles are "title", "heading", "hint" and "problem"."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setIndent(0)
    # Or one long word, such as a file's name, would push the controls beside it out of sight.
    widget.setMinimumWidth(1)
    widget.setProperty("role", role)
    return widget


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is, even if it looks like markup."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def menu_text(text: str) -> str:
    """For a menu or a button, where a lone ampersand would mark a key."""
    return text.replace("&", "&&")


class Button(QPushButton):
    """Enter presses it while it has the keyboard, even in a dialog that has a default button."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, run: Callable[[], object], icon: str | None = None, role: str = "") -> QPushButton:
    """The roles are "primary", "link" and "back"."""
    widget = Button(text)
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    # A click leaves the keyboard with the music.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        set_icon(widget, icon)
    widget.clicked.connect(lambda: run())
    return widget


def check_box(text: str, chosen: Callable[[bool], object]) -> QCheckBox:
    """`chosen` hears only the user."""
    box = QCheckBox(text)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(lambda on: chosen(on))
    return box


def focus_first(parent: QWidget, name: str = "") -> None:
    """Give the keyboard to the first control within `parent`, or the first whose name begins with `name`."""
    for child in parent.findChildren(QWidget):
        usable = (
            child.isVisibleTo(parent) and child.isEnabled() and child.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        if usable and child.accessibleName().startswith(name):
            child.setFocus(Qt.FocusReason.TabFocusReason)
            return


def room_on_screen(widget: QWidget) -> QSize:
    """The largest that a window can be."""
    return widget.screen().availableSize() - _WINDOW_FRAME


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(6)
    for widget in widgets:
        layout.addWidget(widget, 1)
    return layout


def form(*fields: QWidget) -> QFormLayout:
    """Fields in a column, each beside its accessible name."""
    layout = QFormLayout()
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        layout.addRow(field.accessibleName(), field)
    return layout


def suggesting(name: str, suggestions: tuple[str, ...], placeholder: str) -> QComboBox:
    """A field for any text, with a list of the usual ones."""
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setAccessibleName(name)
    box.addItems(suggestions)
    # Completion would turn a typed AAB into AABA.
    box.setCompleter(None)  # type: ignore[arg-type]
    if field := box.lineEdit():
        field.setPlaceholderText(placeholder)
    return box


def sentence_list(name: str, chosen: Callable[[int], object] | None = None) -> QListWidget:
    """`chosen` hears each row that is reached or clicked, even if it was the current one already."""
    widget = QListWidget()
    if chosen:
        widget.currentRowChanged.connect(lambda index: index >= 0 and chosen(index))
        widget.clicked.connect(lambda index: chosen(index.row()))
    widget.setWordWrap(True)
    widget.setMinimumHeight(90)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    widget.setAlternatingRowColors(True)
    widget.setAccessibleName(name)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setTextElideMode(Qt.TextElideMode.ElideNone)
    return widget


def ask(parent: QWidget, text: str, buttons: dict[QMessageBox.StandardButton, str]) -> int:
    """A question in plain text. The first button is the default."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "CHiMP Studio", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for standard, caption in buttons.items():
        box.addButton(standard).setText(caption)
    box.setDefaultButton(next(iter(buttons)))
    answer = box.exec()
    box.deleteLater()
    return answer


class ProgressBar(QProgressBar):
    """Out of sight, though it keeps its place, until there is progress to show."""

    def __init__(self, name: str = "Progress") -> None:
        super().__init__(maximum=100)
        self.setAccessibleName(name)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()

    def show_share(self, share: float | None) -> None:
        self.setValue(round(100 * (share or 0)))
        self.setVisible(share is not None)


class Menu(QMenu):
    """While it is open, a letter chooses one of its items and never types a note."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


def popup_menu(parent: QWidget) -> Menu:
    menu = Menu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Dropdown(QComboBox):
    """A list of (text, value). `chosen` hears only the user, and the wheel is left to the panel."""

    def __init__(
        self, name: str, options: Iterable[tuple[str, Any]], chosen: Callable[[Any], object] | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self._values: list[Any] = []
        self.set_options(options)
        if chosen:
            self.activated.connect(lambda: chosen(self.value))

    def add(self, text: str, value: Any) -> None:
        self._values.append(value)
        self.addItem(text)

    def set_options(self, options: Iterable[tuple[str, Any]]) -> None:
        self.clear()
        self._values.clear()
        for text, value in options:
            self.add(text, value)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_value(self, value: Any, text: str = "") -> None:
        """A value that is not on the list joins it."""
        if value not in self._values:
            self.add(text or str(value), value)
        self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberField(QSpinBox):
    """A whole number. `chosen` hears only the user, and only once typing is done."""

    def __init__(
        self, name: str, lowest: int, highest: int, chosen: Callable[[int], object] | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setRange(lowest, highest)
        if chosen:
            self.valueChanged.connect(lambda value: chosen(value))

    def show_value(self, value: int) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
