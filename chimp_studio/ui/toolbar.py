"""The one toolbar: files, the transport, what a click writes, the model, and the views."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from chimp_studio.music import VOICE_NAMES
from chimp_studio.ui.menus.notes import VALUES
from chimp_studio.ui.theme import blend, colours
from chimp_studio.ui.timeline.lane import sized
from chimp_studio.ui.timeline.note_shapes import outline
from chimp_studio.ui.window import MainWindow

# In a narrow window these buttons give way, the first one first. Each is in a menu too.
_SPARE = ("new", "open", "save", "heat_map", "redo", "undo", "view_roll", "view_score", "view_both")


class VoiceButton(QToolButton):
    """Drawn as its voice's notes are, so that the four are also the roll's legend."""

    def __init__(self, voice: int, action: QAction) -> None:
        super().__init__()
        self._voice = voice
        self.setDefaultAction(action)
        self.setAccessibleName(action.text())
        self.setFixedSize(QSize(66 if voice == 0 else 52, 30))

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        colour = c.voices[self._voice]
        shape = outline(QRectF(self.rect()).adjusted(2.5, 3.5, -2.5, -3.5), self._voice)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shape, colour if self.isChecked() else blend(colour, c.canvas, 0.14))
            painter.strokePath(shape, QPen(c.text, 2) if self.hasFocus() else QPen(colour, 1))
            painter.setFont(sized(self.font(), 11, bold=self.isChecked()))
            painter.setPen(c.canvas if self.isChecked() else c.text)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())


class Toolbar(QObject):
    """Fills the window's toolbar round the transport, and fits it to the window's width."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        bar = self._bar = window.toolbar
        self._commands = window.commands
        self._places: dict[str, QAction] = {}
        transport = bar.actions()[0]
        self._add("new", "open", "save", "undo", "redo", before=transport)
        bar.insertSeparator(transport)
        for voice, name in enumerate(VOICE_NAMES):
            bar.addWidget(VoiceButton(voice, window.commands[name]))
        bar.addSeparator()
        self._add("note_input", *VALUES, "dot")
        bar.addSeparator()
        self._add("new_take", "harmonise", labelled=True)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        self._add("heat_map", "view_roll", "view_both", "view_score")
        for each in bar.findChildren(QToolButton):
            each.setAccessibleName(each.accessibleName() or each.text().replace("&", "") or "More")
        bar.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            for name in _SPARE:
                self._places[name].setVisible(True)
            for name in _SPARE:
                if self._bar.sizeHint().width() > self._bar.width():
                    self._places[name].setVisible(False)
        return False

    def _add(self, *names: str, before: QAction | None = None, labelled: bool = False) -> None:
        """Buttons of our own can be hidden; hiding an action would take it out of its menu."""
        for name in names:
            button = QToolButton()
            button.setDefaultAction(self._commands[name])
            button.setIconSize(self._bar.iconSize())
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if labelled:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar = self._bar
            self._places[name] = bar.insertWidget(before, button) if before else bar.addWidget(button)
