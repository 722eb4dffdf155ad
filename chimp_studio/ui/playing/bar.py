"""The transport's part of the toolbar, and the lane of the timeline that shows the loop."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QWidget

from chimp_studio.music import position
from chimp_studio.playback.settings import WHOLE_PIECE
from chimp_studio.ui.icons import set_icon
from chimp_studio.ui.theme import colours
from chimp_studio.ui.timeline.lane import Lane
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.transport import Transport


class TransportBar(QWidget):
    def __init__(self, window: MainWindow, transport: Transport) -> None:
        super().__init__()
        self._workspace, self._transport, self._play = window.workspace, transport, window.commands["play"]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for name in ("rewind", "play", "record", "loop", "metronome"):
            button = QToolButton()
            button.setIconSize(QSize(20, 20))
            button.setDefaultAction(window.commands[name])
            button.setAccessibleName(window.commands[name].iconText())
            layout.addWidget(button)
        self.place = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.place.setAccessibleName("Bar and beat")
        self.place.setToolTip("Bar and beat")
        self.place.setFixedWidth(self.fontMetrics().horizontalAdvance("0000 : 0"))
        layout.addWidget(self.place)
        transport.changed.connect(self._show_state)
        for event in (self._workspace.playhead_moved, window.timeline.paused):
            event.connect(self._show_place)
        self._show_place()

    def _show_state(self) -> None:
        set_icon(self._play, "stop" if self._transport.playing else "play")

    def _show_place(self) -> None:
        workspace = self._workspace
        tick = workspace.cursor if workspace.playhead is None else workspace.playhead
        bar, beat = position(workspace.score.bars, tick)
        self.place.setText(f"{bar} : {int(beat)}" if tick < workspace.score.length else "End")


class LoopLane(Lane):
    """Joins the timeline, where it is seen only while a part of the piece loops."""

    def __init__(self, timeline: Timeline, transport: Transport) -> None:
        super().__init__(timeline, "Loop", 15)
        self._transport = transport
        self._loop: tuple[int, int] | None = None
        timeline.add_lane(self)
        self.hide()
        transport.changed.connect(self._follow)

    def paint_lane(self, painter: QPainter, start: int, end: int) -> None:
        if self._loop:
            painter.fillRect(self.span(*self._loop).adjusted(0, 4, 0, -5), colours().accent)

    def _follow(self) -> None:
        if (loop := self._transport.settings.loop) != self._loop:
            self._loop = loop
            self.setVisible(loop not in (None, WHOLE_PIECE))
            self.update()
