"""The mouse on the roll: a click pins, a drag moves, resizes or selects."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from chimp_studio.document import notes
from chimp_studio.document.pins import Edit, pin_note
from chimp_studio.document.project import Project
from chimp_studio.document.revising import extent
from chimp_studio.errors import InputError
from chimp_studio.music import QUARTER, REST, Note, Region, within
from chimp_studio.ui.theme import colours, translucent
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.timeline.note_shapes import PAD, NoteStyle, draw_note, note_style
from chimp_studio.ui.timeline.roll import Roll
from chimp_studio.ui.timeline.roll_menu import roll_menu
from chimp_studio.ui.timeline.view import AFTER_THE_NOTES
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.describing import describe_note
from chimp_studio.workspace.navigation import sound_at

_EDGE = 6  # pixels at a note's end that resize it
_TAP = 10  # milliseconds; a button that is down for longer leaves time to begin on the pin


@dataclass(eq=False)
class RollDrag:
    """It is also the gesture that makes its steps one undo step. `base` is the project before it."""

    origin: QPoint
    tick: int
    held: tuple[int, Note] | None
    resizes: bool
    base: Project | None = None
    region: Region | None = None
    amount: tuple[int, int] = (0, 0)  # ticks and semitones


class RollEditor(Roll):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window.timeline)
        self._window, self._entry = window, window.entry
        self._drag: RollDrag | None = None
        self._band = QRect()
        self._ghost: tuple[QRect, NoteStyle] | None = None
        self._just_pinned = False
        self._held_down = QTimer(self, singleShot=True, interval=_TAP)
        self._held_down.timeout.connect(self._precompute_pin)
        self._readout, self._readout_due = "", QTimer(self, singleShot=True, interval=AFTER_THE_NOTES)
        self._readout_due.timeout.connect(lambda: window.readout.setText(self._readout))
        self.setMouseTracking(True)
        self.workspace.selected.connect(self._follow_entry)
        self.workspace.changed.connect(self._drop_overtaken_drag)
        self.workspace.voices_changed.connect(self._end_drag)

    def cancel_drag(self) -> bool:
        drag = self._end_drag()
        if drag:
            self.workspace.abandon(drag)
        return drag is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, workspace = event.position().toPoint(), self.workspace
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._just_pinned = False
        if point.x() < GUTTER:
            workspace.chord_wanted.emit({workspace.voice: self.rows.pitch(point.y())})
            return
        held = None if event.modifiers() & Qt.KeyboardModifier.AltModifier else self.note_under(point)
        if held and event.modifiers() & Qt.KeyboardModifier.ShiftModifier and (old := workspace.selection):
            voices = tuple(sorted({*old.voices, held[0]}))
            workspace.select(Region(min(old.start, held[1].start), max(old.end, held[1].end), voices))
            return
        self._drag = RollDrag(point, self.axis.tick(point.x()), held, self._on_edge(point, held))
        if held:
            self._entry.active = False
            if self._drag.resizes or not self._is_selected(*held):
                workspace.select(_region_of(*held))
            workspace.set_voice(held[0])
            sound_at(workspace, held[1].start)
        else:
            self._held_down.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, drag = event.position().toPoint(), self._drag
        if drag is None:
            self._hover(point)
            return
        if drag.base is None:
            if (point - drag.origin).manhattanLength() < min(QApplication.startDragDistance(), self.rows.row):
                return
            drag.base, drag.region, self.dragging = self.workspace.project, self.workspace.selection, True
            self._show_ghost(None)
        if beyond := max(0, point.x() - self.width()) + min(0, point.x() - GUTTER):
            self.axis.scroll_to(self.axis.offset + beyond / 2)
        if drag.held:
            self._drag_notes(drag, point)
        else:
            self._stretch_band(QRect(QPoint(self.axis.x(drag.tick), drag.origin.y()), point).normalized())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or (drag := self._end_drag()) is None or drag.base:
            return
        workspace = self.workspace
        if drag.held:
            workspace.select(_region_of(*drag.held))
        elif note := self._note_for(drag.origin):
            workspace.apply(pin_note(workspace.project, workspace.voice, note))
            if self._entry.active:
                workspace.set_cursor(note.end)
            else:
                workspace.select(_region_of(workspace.voice, note))
            sound_at(workspace, note.start)
            self._just_pinned = True
        else:
            workspace.select(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        held = self.note_under(event.position().toPoint())
        if held is None or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif not self._just_pinned:
            toggle = notes.release if held[1].pinned else notes.lock
            self.workspace.apply(toggle(self.workspace.project, _region_of(*held)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pointed = None
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            pointed = self.note_under(event.pos())
            if pointed and not self._is_selected(*pointed):
                self.workspace.select(_region_of(*pointed))
            elif not pointed and (note := self._note_for(event.pos())):
                pointed = self.workspace.voice, note
        roll_menu(self._window, pointed).popup(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._show_ghost(None)
        self._read_out("")

    def paint_overlay(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self.rect().adjusted(GUTTER, 0, 0, 0))
        if not self._band.isEmpty():
            painter.setPen(colours().accent)
            painter.setBrush(translucent(colours().accent, 0.08))
            painter.drawRect(self._band)
        if self._ghost:
            painter.setOpacity(1 if self.dragging else 0.45)
            draw_note(painter, *self._ghost, self.devicePixelRatioF())
        painter.restore()

    def _precompute_pin(self) -> None:
        drag, workspace = self._drag, self.workspace
        if drag and not (drag.held or drag.base) and (note := self._note_for(drag.origin)):
            workspace.precompute_edit(pin_note(workspace.project, workspace.voice, note))

    def _note_for(self, point: QPoint) -> Note | None:
        tick = self.axis.tick(point.x())
        inside = point.x() >= GUTTER and 0 <= tick < self.workspace.score.length
        return self._entry.note_for(tick, self.rows.pitch(point.y())) if inside else None

    def _on_edge(self, point: QPoint, held: tuple[int, Note] | None) -> bool:
        box = self.box(*held) if held else None
        return box is not None and box.right() - point.x() < min(_EDGE, box.width() / 3)

    def _is_selected(self, voice: int, note: Note) -> bool:
        region = self.workspace.selection
        return region is not None and voice in region.voices and region.start <= note.start < region.end

    def _hover(self, point: QPoint) -> None:
        held, shapes = self.note_under(point), Qt.CursorShape
        self.setCursor(shapes.SizeHorCursor if self._on_edge(point, held) else shapes.ArrowCursor)
        voice, note = held or (self.workspace.voice, self._note_for(point))
        self._show_ghost((voice, note) if note and not held else None)
        self._read_out(self._describe(voice, note) if note else "")

    def _read_out(self, text: str) -> None:
        """New text lays the status bar out again, which can wait until the notes are painted."""
        self._readout = text
        if not self._readout_due.isActive():
            self._readout_due.start()

    def _describe(self, voice: int, note: Note) -> str:
        text, analysis = describe_note(self.workspace.score, voice, note), self.workspace.analysis
        fit = next((fit for fit in analysis.fits if fit.start <= note.start < fit.end), None)
        if fit and analysis.fits_voice == voice and self.heat_map and note.pitch != REST:
            chance = fit.chances.get(note.pitch, 0)
            text += f": {chance:.0%} likely" if chance >= 0.01 else ": under 1% likely"
        return text

    def _show_ghost(self, placed: tuple[int, Note] | None) -> None:
        ghost = placed and (
            self.box(*placed),
            NoteStyle(
                *note_style(self.workspace.score.choir, placed[0]),
                True,
                placed[1].pitch == REST,
                True,
                self.dragging,
            ),
        )
        if ghost != self._ghost:
            for box, _ in filter(None, (self._ghost, ghost)):
                self.update_overlay(box.adjusted(-PAD, -PAD, PAD, PAD))
            self._ghost = ghost

    def _drag_notes(self, drag: RollDrag, point: QPoint) -> None:
        assert drag.held and drag.base and drag.region
        (voice, note), workspace = drag.held, self.workspace
        grid = self._entry.grid(note.start)
        grid = min(grid, QUARTER // 2) if drag.resizes else min(grid, note.duration)
        ticks = round((self.axis.tick(point.x()) - drag.tick) / grid) * grid
        semitones = 0 if drag.resizes else self.rows.pitch(point.y()) - self.rows.pitch(drag.origin.y())
        if (ticks, semitones) == drag.amount or (drag.resizes and note.duration + ticks <= 0):
            return
        try:
            if drag.resizes:
                moved = note._replace(duration=note.duration + ticks)
                edit, region = notes.resize(drag.base, voice, note, moved.duration), _region_of(voice, moved)
            else:
                moved, edit = (
                    notes.shifted(note, ticks, semitones),
                    notes.move(drag.base, drag.region, ticks, semitones),
                )
                region = drag.region._replace(
                    start=max(0, drag.region.start + ticks), end=drag.region.end + ticks
                )
        except InputError:
            return  # beyond the piece or the keyboard: the notes wait where they were
        drag.amount = ticks, semitones
        self._step(drag, edit)
        workspace.select(region._replace(end=min(region.end, workspace.score.length)))
        self._show_ghost((voice, moved))
        self._read_out(self._describe(voice, moved))
        sound_at(workspace, moved.start)

    def _step(self, drag: RollDrag, edit: Edit) -> None:
        if drag.amount == (0, 0):
            self.workspace.abandon(drag)
        else:
            self.workspace.apply(edit, drag)

    def _drop_overtaken_drag(self) -> None:
        """A key that edits during a drag ends it, since the drag's next step would undo that edit."""
        drag, workspace = self._drag, self.workspace
        if drag and drag.base and not workspace.history.continues(drag):
            if drag.amount == (0, 0):
                drag.base = workspace.project
            elif workspace.project is not drag.base:
                self._end_drag()

    def _stretch_band(self, band: QRect) -> None:
        self.update_overlay(self._band.united(band).adjusted(-1, -1, 2, 2))
        self._band = band
        start, end = self.axis.tick(band.left()), self.axis.tick(band.right()) + 1
        lines = self.workspace.score.voices
        caught = {
            v: tuple(n for n in within(lines[v], start, end) if self.box(v, n).intersects(band))
            for v in range(len(lines))
        }
        runs = {voice: run for voice, run in caught.items() if run}
        self._entry.active = False
        self.workspace.select(extent(runs) if runs else None)

    def _end_drag(self) -> RollDrag | None:
        drag, self._drag, self.dragging = self._drag, None, False
        self._held_down.stop()
        if not self._band.isNull():
            self.update_overlay(self._band.adjusted(-1, -1, 2, 2))
        self._band = QRect()
        self._show_ghost(None)
        self.follow_project()
        self.timeline.catch_up_soon()
        return drag

    def _follow_entry(self) -> None:
        if self.typing != self._entry.active:
            self.typing = self._entry.active
            self.update()


def _region_of(voice: int, note: Note) -> Region:
    return Region(note.start, note.end, (voice,))
