"""The one toolbar: files, the transport, what a click writes, the model, and the views."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from chimp_studio.music import SATB, Choir
from chimp_studio.ui.menus.notes import VALUES, VOICE_COMMANDS
from chimp_studio.ui.theme import blend, colours
from chimp_studio.ui.timeline.lane import sized
from chimp_studio.ui.timeline.note_shapes import note_style, outline
from chimp_studio.ui.window import MainWindow

# In a narrow window these buttons give way, the first one first. Each is in a menu too.
_SPARE = ("new", "open", "save", "heat_map", "redo", "undo", "sixteenth", "view_roll", "view_score")
_ROOM_FOR_SEARCH = 1270  # pixels of width, from which its button has a caption
_VOICE_WIDTHS = 52, 34, 72  # pixels: the least for a name, that for an initial, and the most


class VoiceButton(QToolButton):
    """Drawn as its voice's notes are, so that the buttons are also the roll's legend."""

    def __init__(self, voice: int, action: QAction) -> None:
        super().__init__()
        self._voice, self._style, self._caption = voice, 0, ""
        self.setDefaultAction(action)

    def show_voice(self, choir: Choir) -> None:
        """Its name if there is room for every voice's, and otherwise its initial."""
        metrics, (least, short, most) = QFontMetrics(sized(self.font(), 11, bold=True)), _VOICE_WIDTHS
        widths = [max(least, metrics.horizontalAdvance(voice.title) + 14) for voice in choir]
        named = len(choir) <= len(SATB) and max(widths) <= most
        self._style, initial = note_style(choir, self._voice)
        self._caption = choir[self._voice].title if named else initial
        self.setAccessibleName(choir[self._voice].title)
        self.setFixedSize(QSize(widths[self._voice] if named else short, 30))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        colour = c.voices[self._style]
        shape = outline(QRectF(self.rect()).adjusted(2.5, 3.5, -2.5, -3.5), self._style)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shape, colour if self.isChecked() else blend(colour, c.canvas, 0.14))
            painter.strokePath(shape, QPen(c.text, 2) if self.hasFocus() else QPen(colour, 1))
            painter.setFont(sized(self.font(), 11, bold=self.isChecked()))
            painter.setPen(c.canvas if self.isChecked() else c.text)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._caption)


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
        self._workspace = window.workspace
        self._voices = [
            VoiceButton(voice, window.commands[name]) for voice, name in enumerate(VOICE_COMMANDS)
        ]
        self._voice_places = [bar.addWidget(each) for each in self._voices]
        bar.addSeparator()
        self._add("note_input", *VALUES, "dot")
        bar.addSeparator()
        self._add("new_take", "harmonise", labelled=True)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        self._add("heat_map", "view_roll", "view_both", "view_score")
        bar.addSeparator()
        self._add("search")
        window.commands["search"].setIconText("Search")
        self._show_voices()
        window.workspace.voices_changed.connect(self._show_voices)
        for each in bar.findChildren(QToolButton):
            each.setAccessibleName(each.accessibleName() or each.text().replace("&", "") or "More")
        bar.installEventFilter(self)

    @property
    def buttons(self) -> list[QWidget]:
        """From left to right."""
        places = filter(None, map(self._bar.widgetForAction, self._bar.actions()))
        return [
            each for place in places for each in (place, *place.children()) if isinstance(each, QToolButton)
        ]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _show_voices(self) -> None:
        choir = self._workspace.score.choir
        for voice, (button, place) in enumerate(zip(self._voices, self._voice_places, strict=True)):
            place.setVisible(voice < len(choir))
            if voice < len(choir):
                button.show_voice(choir)
        if self._bar.isVisible():
            self._fit()

    def _fit(self) -> None:
        roomy, style = self._bar.width() >= _ROOM_FOR_SEARCH, Qt.ToolButtonStyle
        search = cast(QToolButton, self._bar.widgetForAction(self._places["search"]))
        search.setToolButtonStyle(style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly)
        for name in _SPARE:
            self._places[name].setVisible(True)
        for name in _SPARE:
            if self._bar.sizeHint().width() > self._bar.width():
                self._places[name].setVisible(False)

    def _add(self, *names: str, before: QAction | None = None, labelled: bool = False) -> None:
        """Buttons of our own can be hidden; hiding an action would take it out of its menu."""
        for name in names:
            button = QToolButton()
            button.setDefaultAction(self._commands[name])
            button.setIconSize(self._bar.iconSize())
            if labelled:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar = self._bar
            self._places[name] = bar.insertWidget(before, button) if before else bar.addWidget(button)
