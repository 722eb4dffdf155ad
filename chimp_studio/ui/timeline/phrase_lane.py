"""Phrases with their keys, cadences and fermatas. A click adds a fermata, and a drag moves one."""

from bisect import bisect_left, bisect_right
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter

from chimp_studio.document import markings
from chimp_studio.document.project import Project
from chimp_studio.music import CADENCES, Key, PhraseEnd
from chimp_studio.ui.theme import blend, colours
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.timeline.lane import LEFT, RIGHT, Lane, sized
from chimp_studio.ui.timeline.signs import draw_chip, draw_fermata
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.ui.widgets import popup_menu


class PhraseLane(Lane):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline, "Phrases", 24)
        self.setFont(sized(self.font(), 11))
        self._held: PhraseEnd | None = None
        self._base: Project | None = None  # the project before a drag
        self._beat = 0
        self._gesture = object()
        self._names: dict[PhraseEnd, QRect] = {}  # where each cadence was last named

    def findings(self) -> object:
        return self.workspace.analysis.cadences

    def paint_lane(self, painter: QPainter, start: int, end: int) -> None:
        c, score = colours(), self.workspace.score
        taken, self._names = [], {}
        for tick, key in score.keys:
            if start <= tick < end:
                box = self._key_box(tick, key)
                painter.setPen(c.text)
                painter.drawText(box, LEFT, str(key))
                taken.append(box.right())
        first = bisect_right(score.phrases, start, key=attrgetter("end"))
        opened = score.phrases[first - 1].end if first else 0
        for phrase in score.phrases[first : bisect_left(score.phrases, (end,)) + 1]:
            if opened < end:
                left, sign = self.axis.x(opened), self._sign(phrase)
                band = self.span(opened, phrase.end).adjusted(2, 20, -2, -2)
                painter.fillRect(band, blend(c.accent, c.panel, 0.3))
                if phrase.fermata:
                    draw_fermata(painter, sign.center().x(), 15, c.text)
                else:
                    painter.fillRect(sign.center().x(), 6, 2, 10, c.text)
                left = max([left, *(x for x in taken if x < sign.left())])
                self._paint_cadence(painter, phrase, QRect(left + 4, 2, sign.left() - left - 6, 17))
            opened = phrase.end

    def tip_at(self, point: QPoint) -> str:
        if self._phrase_under(point) is None:
            return "Click to select this phrase" if self._on_key(point) else "Click to end a phrase here"
        return "Drag to move this phrase end. Click to choose its cadence, or to remove it."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, workspace = event.position().toPoint(), self.workspace
        tick = self.axis.tick(point.x())
        if (
            event.button() != Qt.MouseButton.LeftButton
            or point.x() < GUTTER
            or not 0 <= tick < self.axis.length
        ):
            return
        self._held, self._base, self._gesture = self._phrase_under(point), None, object()
        self._beat = markings.beat_at(workspace.score, tick).start
        if self._held is None and self._on_key(point):
            workspace.select(markings.phrase_around(workspace.score, tick)[0])
            workspace.say("The page “Selection” sets this phrase’s key, and “Piece” the piece’s.")
        elif self._held is None:
            workspace.apply(markings.end_phrase(workspace.project, tick))
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        workspace = self.workspace
        beat = markings.beat_at(workspace.score, self.axis.tick(event.position().x())).start
        if self._held and beat != self._beat:
            self._beat, self._base = beat, self._base or workspace.project
            workspace.apply(markings.end_phrase(self._base, beat, self._held), self._gesture)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held and self._base is None:
            self._offer(self._held, event.globalPosition().toPoint())
        self._held = self._base = None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if phrase := markings.phrase_around(self.workspace.score, self.axis.tick(event.pos().x()))[1]:
            self._offer(phrase, event.globalPos())

    def _key_box(self, tick: int, key: Key) -> QRect:
        indent = 24 if markings.phrase_ending(self.workspace.score, tick) else 5
        return QRect(self.axis.x(tick) + indent, 0, self.fontMetrics().horizontalAdvance(str(key)) + 4, 23)

    def _on_key(self, point: QPoint) -> bool:
        return any(self._key_box(*change).contains(point) for change in self.workspace.score.keys)

    def _sign(self, phrase: PhraseEnd) -> QRect:
        left = self.axis.x(phrase.tick)
        return QRect(min(left + 3, (left + self.axis.x(phrase.end)) // 2 - 9), 0, 18, self.height())

    def _phrase_under(self, point: QPoint) -> PhraseEnd | None:
        score = self.workspace.score
        named = (phrase for phrase, box in self._names.items() if box.left() <= point.x() <= box.right())
        signed = next((phrase for phrase in score.phrases if self._sign(phrase).contains(point)), None)
        signed = signed or next((phrase for phrase in named if phrase in score.phrases), None)
        return signed or markings.phrase_ending(score, self.axis.tick(point.x()))

    def _paint_cadence(self, painter: QPainter, phrase: PhraseEnd, room: QRect) -> None:
        c, metrics = colours(), painter.fontMetrics()
        name = phrase.cadence or self.workspace.analysis.cadences.get(phrase.tick, "")
        fitting = (
            text for text in (name, name.split(" ")[0]) if metrics.horizontalAdvance(text) <= room.width()
        )
        if phrase.cadence and room.width() > 20:
            room.setLeft(max(room.left(), room.right() - metrics.horizontalAdvance(name) - 12))
            draw_chip(painter, room, name, c.accent, c.canvas)
            self._names[phrase] = room
        elif text := next(fitting, ""):
            painter.setPen(c.faint)
            painter.drawText(room.adjusted(0, 0, 0, 2), RIGHT, text)
            self._names[phrase] = room.adjusted(room.width() - metrics.horizontalAdvance(text), 0, 6, 0)

    def _offer(self, phrase: PhraseEnd, where: QPoint) -> None:
        workspace, menu = self.workspace, popup_menu(self)

        def pin(cadence: str | None) -> None:
            workspace.apply(markings.set_cadence(workspace.project, phrase, cadence))

        for cadence in (None, *CADENCES):
            action = menu.addAction(f"{cadence or 'any'} cadence".capitalize(), partial(pin, cadence))
            action.setCheckable(True)
            action.setChecked(cadence == phrase.cadence)
        menu.addSeparator()
        hold = menu.addAction(
            "Hold with a fermata",
            lambda: workspace.apply(markings.set_hold(workspace.project, phrase, not phrase.fermata)),
        )
        hold.setCheckable(True)
        hold.setChecked(phrase.fermata)
        menu.addAction(
            "Remove this phrase end",
            lambda: workspace.apply(markings.remove_phrase_end(workspace.project, phrase)),
        )
        menu.popup(where)
