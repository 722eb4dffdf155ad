"""What every lane of the timeline has: a title, bar lines, the selection and the playhead."""

from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QFont, QHelpEvent, QPainter, QPaintEvent, QPixmap, QRegion
from PySide6.QtWidgets import QToolTip, QWidget

from chimp_studio.music import Bar, bar_index
from chimp_studio.ui.theme import colours
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.ui.widgets import plain_tip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def sized(font: QFont, pixels: int, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


class Lane(QWidget):
    """Keeps a picture of itself, so that the playhead moves without any music being drawn again."""

    def __init__(self, timeline: Timeline, title: str, height: int | None) -> None:
        super().__init__()
        self.timeline, self.axis, self.workspace = timeline, timeline.axis, timeline.workspace
        self.title = title
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFont(sized(self.font(), 12))
        if height:
            self.setFixedHeight(height)
        self.area = QRect()  # the part of the picture that is being drawn
        self._stale = QRegion()
        self._picture = QPixmap()
        self._findings_drawn: object = None
        self.workspace.analysis.changed.connect(self._follow_analysis)
        timeline.playhead_moved.connect(self._follow_playhead)

    @property
    def up_to_date(self) -> bool:
        return self._stale.isEmpty()

    def paint_lane(self, painter: QPainter, start: int, end: int) -> None:
        """Draw what lies between two ticks."""
        raise NotImplementedError

    def findings(self) -> object:
        """All that it draws of the analysis; it is drawn again when that changes."""
        return None

    def tip_at(self, point: QPoint) -> str:
        """Plain text for a tooltip."""
        return ""

    def update(self, *area: Any) -> None:
        self._stale += (QRect(*area) if area else self.rect()) & self.rect()
        super().update(*area)

    def paint_overlay(self, painter: QPainter) -> None:
        """Draw what follows the pointer, over the picture."""

    def update_overlay(self, area: QRect) -> None:
        super().update(area)

    def bars_between(self, start: int, end: int) -> tuple[Bar, ...]:
        bars = self.workspace.score.bars
        return bars[bar_index(bars, start) : bar_index(bars, end) + 1]

    def paint_ground(self, painter: QPainter, start: int, end: int) -> None:
        c, height = colours(), self.height()
        painter.fillRect(self.rect(), c.panel)
        for bar in self.bars_between(start, end):
            painter.fillRect(self.axis.x(bar.start), 0, 1, height, c.grid)
        if region := self.workspace.selection:
            painter.fillRect(self.span(region.start, region.end), c.selection)
        painter.fillRect(0, height - 1, self.width(), 1, c.grid)

    def paint_gutter(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, GUTTER, self.height(), colours().window)
        painter.setFont(sized(self.font(), 11))
        painter.setPen(colours().faint)
        painter.drawText(QRect(0, 0, GUTTER - 7, min(self.height(), 24)), RIGHT, self.title)

    def span(self, start: int, end: int) -> QRect:
        """The lane's whole height between two ticks, cut to what can be seen."""
        left, right = max(self.axis.x(start), -20), min(self.axis.x(end), self.width() + 20)
        return QRect(left, 0, max(0, right - left), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture.size() != self.size() * ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._stale = QRegion(self.rect())
        stale, self._stale = self._stale, QRegion()
        for area in stale:  # type: ignore[attr-defined]
            self.area, self._findings_drawn = area, self.findings()
            self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            self.paint_overlay(painter)
            if self.hasFocus():
                painter.fillRect(0, 0, self.width(), 2, colours().accent)
            playhead = self.workspace.playhead
            if playhead is not None and (x := self.axis.x(playhead)) > GUTTER:
                painter.fillRect(x - 1, 0, 2, self.height(), colours().playhead)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.update()
        elif isinstance(event, QHelpEvent) and (tip := self.tip_at(event.pos())):
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().event(event)

    def _follow_analysis(self) -> None:
        if self.findings() != self._findings_drawn:
            self.update()

    def _follow_playhead(self, *places: int) -> None:
        for x in places:
            self.update_overlay(QRect(x - 1, 0, 3, self.height()))

    def _draw(self) -> None:
        start, end = self.axis.visible()
        with QPainter(self._picture) as painter:
            painter.setClipRect(self.area)
            painter.setFont(self.font())
            self.paint_ground(painter, start, end)
            painter.save()
            painter.setPen(colours().text)
            self.paint_lane(painter, start, end)
            painter.restore()
            if self.area.left() < GUTTER:
                self.paint_gutter(painter)
                painter.fillRect(GUTTER - 1, 0, 1, self.height(), colours().bar_line)
