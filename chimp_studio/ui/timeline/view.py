"""The timeline as a whole: its lanes in a column, scrolled, zoomed and repainted together."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QScrollBar, QVBoxLayout, QWidget

from chimp_studio.music import QUARTER
from chimp_studio.ui.timeline.axis import GUTTER, Axis
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.events import Event

SCROLL_BAR = 12
COMFORTABLE = 25 / QUARTER, 36 / QUARTER  # the scales between which a piece is shown when it is opened
AFTER_THE_NOTES = 25  # milliseconds


class Timeline(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.axis = Axis()
        self.axis.length = workspace.score.length
        self.lanes: list[QWidget] = []
        self.roll: QWidget | None = None
        self.paused = workspace.paused  # a moment after the last change of music, view or selection
        self.playhead_moved = Event()  # (x before, x now)
        self.time_bar = QScrollBar(Qt.Orientation.Horizontal)
        self.time_bar.setAccessibleName("Scroll through time")
        self.pitch_bar = QScrollBar(Qt.Orientation.Vertical)
        self.pitch_bar.setAccessibleName("Scroll through pitch")
        self._column = QVBoxLayout()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addLayout(self._column, 0, 0)
        self._grid.addWidget(self.pitch_bar, 1, 1)
        self._grid.addWidget(self.time_bar, 2, 0)
        self._grid.setRowStretch(1, 1)
        self._playhead_x = GUTTER
        self._fitted = True
        self._view: tuple[float, int, int] | None = None
        self._pause = QTimer(self, singleShot=True, interval=AFTER_THE_NOTES)
        self._pause.timeout.connect(self._catch_up)
        self.time_bar.valueChanged.connect(self._scroll_bar_moved)
        self.axis.changed.connect(self._axis_moved)
        workspace.in_sight = self.axis.visible
        workspace.changed.connect(self._music_changed)
        workspace.loaded.connect(self.reset_view)
        workspace.selected.connect(self._pause.start)
        workspace.playhead_moved.connect(self._playhead_moved)

    @property
    def catching_up(self) -> bool:
        return self._pause.isActive()

    def catch_up_soon(self) -> None:
        """Have the lanes repainted and `paused` emitted, once nothing has happened for a moment."""
        self._pause.start()

    def add_lane(self, lane: QWidget) -> None:
        self.lanes.append(lane)
        self._column.addWidget(lane)

    def set_roll(self, roll: QWidget) -> None:
        """The roll takes the room that is left, and looks after its own repainting when notes change."""
        self.roll = roll
        self._grid.addWidget(roll, 1, 0)

    def update_lanes(self) -> None:
        for lane in filter(None, (*self.lanes, self.roll)):
            lane.update()

    def reveal(self, tick: int) -> None:
        """Turn the page if a tick is out of sight."""
        if not GUTTER <= self.axis.x(tick) <= self.axis.width - 24:
            self.axis.scroll_to(tick * self.axis.scale - self.axis.room / 8)

    def zoom(self, factor: float, x: float | None = None) -> None:
        self._fitted = False
        if x is None:
            x = min(max(self.axis.x(self.workspace.cursor), GUTTER), self.axis.width)
        self.axis.zoom(factor, x)

    def fit(self) -> None:
        self._fitted = False
        self.axis.fit()

    def reset_view(self) -> None:
        self._fitted = True
        self.axis.fit(*COMFORTABLE)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Not a focus proxy, which would make Tab skip all that lies between the two."""
        if self.roll:
            self.roll.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.axis.width = self.width() - SCROLL_BAR
        self._refit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.2 ** (turn.y() / 120), event.position().x())
        else:
            self.axis.scroll_to(self.axis.offset - (turn.x() or turn.y()))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position().x())
            return True
        return super().event(event)

    def _refit(self) -> None:
        """Until the musician zooms or scrolls, the scale follows the room and the piece's length."""
        if self._fitted and not self.axis.offset:
            self.reset_view()
        else:
            self.axis.scroll_to(self.axis.offset)

    def _scroll_bar_moved(self, offset: int) -> None:
        if offset != self.axis.offset:
            self.axis.scroll_to(offset)

    def _axis_moved(self) -> None:
        self.time_bar.blockSignals(True)
        self.time_bar.setRange(0, self.axis.furthest)
        self.time_bar.setPageStep(self.axis.room)
        self.time_bar.setSingleStep(40)
        self.time_bar.setValue(self.axis.offset)
        self.time_bar.blockSignals(False)
        self._playhead_x = self._place_of_playhead()
        # If only the length has changed, the lanes follow after the notes, as for any edit.
        if (view := (self.axis.scale, self.axis.offset, self.axis.width)) != self._view:
            self._view = view
            self.update_lanes()
        self._pause.start()

    def _music_changed(self) -> None:
        if self.axis.length != self.workspace.score.length:
            self.axis.length = self.workspace.score.length
            self._refit()
        self._pause.start()

    def _catch_up(self) -> None:
        for lane in self.lanes:
            lane.update()
        self.paused.emit()

    def _playhead_moved(self) -> None:
        tick, before = self.workspace.playhead, self._playhead_x
        # The page does not turn under a hand that is editing it, or that has scrolled away to look.
        if tick is not None and GUTTER <= before <= self.axis.width and not self._held():
            self.reveal(tick)
        self._playhead_x = self._place_of_playhead()
        self.playhead_moved.emit(before, self._playhead_x)

    def _place_of_playhead(self) -> int:
        """At rest it counts as in sight, so that the view goes to wherever playing starts."""
        tick = self.workspace.playhead
        return GUTTER if tick is None else self.axis.x(tick)

    def _held(self) -> bool:
        return QApplication.mouseButtons() != Qt.MouseButton.NoButton
