"""The open piece, engraved: it shares the roll's selection and playhead, and a drag re-pitches a note."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPen, QWheelEvent

from chimp_studio.document import notes
from chimp_studio.document.pins import pin_note
from chimp_studio.document.project import Project
from chimp_studio.formats.engraving.system import SPACE, NoteHead
from chimp_studio.formats.options import Printing
from chimp_studio.music import PITCHES, REST, Key, Note, Region, note_at
from chimp_studio.music.pitch import Spelled
from chimp_studio.ui.score.row_picture import RowPicture
from chimp_studio.ui.score.view import ScoreView
from chimp_studio.ui.theme import colours, translucent
from chimp_studio.workspace.copy_report import copy_region
from chimp_studio.workspace.navigation import sound_at

if TYPE_CHECKING:
    from chimp_studio.ui.window import MainWindow


@dataclass(eq=False)
class ScoreDrag:
    """It is also the gesture that makes its steps one undo step. `base` is the project before it."""

    voice: int
    note: Note
    base: Project
    head: QPointF
    pressed_y: float
    steps: int = 0


class ScoreEditor(ScoreView):
    def __init__(self, window: "MainWindow", printing: Printing) -> None:
        super().__init__(window.workspace.jobs, printing)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(120)
        self._window, self._workspace = window, window.workspace
        self._drag: ScoreDrag | None = None
        self._playhead = QRectF()
        self._playing_row: int | None = None
        self._turn_due = self._roll_moved = False
        workspace = self._workspace
        workspace.answered.connect(self._follow_score)
        workspace.loaded.connect(lambda: self.show_score(workspace.score, afresh=True))
        workspace.voices_changed.connect(self._follow_voices)
        workspace.selected.connect(self._follow_selection)
        workspace.playhead_moved.connect(self._follow_playhead)
        workspace.analysis.changed.connect(self._follow_copies)
        window.timeline.axis.changed.connect(self._note_roll_moved)
        window.timeline.paused.connect(self._follow_roll)
        window.theme_changed.connect(self.viewport().update)
        self.show_score(workspace.score)
        self._follow_copies()
        workspace.in_sight = self._ticks_in_sight

    def centre(self, head: NoteHead, corner: QPointF) -> QPointF:
        return corner + QPointF(head.x, head.y) * self.scale

    def paint_under(self, painter: QPainter, picture: RowPicture, corner: QPointF) -> None:
        super().paint_under(painter, picture, corner)
        workspace, c, space = self._workspace, colours(), SPACE * self.scale
        region, choir, heads = workspace.selection, workspace.score.choir, picture.system.heads
        if region:
            painter.setBrush(c.selection)
            painter.drawRoundedRect(self.band(picture, corner, region), 4, 4)
        # Nothing outlines a head or touches it, which would make a quarter note look like a half.
        locked = _locked_voices(picture)
        for head in heads:
            centre, ink = self.centre(head, corner), c.voice(choir, head.voice)
            if (
                region
                and len(region.voices) < len(choir)
                and head.voice in region.voices
                and region.start <= head.tick < region.end
            ):
                painter.setBrush(translucent(ink, 0.3))
                painter.drawRoundedRect(QRectF(-space, -space, 2 * space, 2 * space).translated(centre), 2, 2)
            elif head.pinned and head.voice not in locked:
                painter.setBrush(translucent(ink, 0.22))
                painter.drawEllipse(centre, 1.15 * space, 1.15 * space)

    def paint_over(self, painter: QPainter, picture: RowPicture, corner: QPointF) -> None:
        c, workspace, space = colours(), self._workspace, SPACE * self.scale
        choir, system = workspace.score.choir, picture.system
        inks = [c.voice(choir, voice) for voice in choir.indices]
        for voice in _locked_voices(picture):
            # One pin in the margin stands for all of the row's, so that colour is not the only sign.
            y = system.top + (system.bottom - system.top) * (voice + 0.5) / len(choir)
            knob = corner + QPointF(system.width - 1.5 * SPACE, y - SPACE / 2) * self.scale
            painter.setPen(QPen(inks[voice], 1.2))
            painter.setBrush(inks[voice])
            painter.drawLine(knob, knob + QPointF(0, 1.3 * space))
            painter.drawEllipse(knob, 0.35 * space, 0.35 * space)
        if self._window.entry.active:
            painter.fillRect(self._line_at(picture, corner, workspace.cursor), inks[workspace.voice])
        if workspace.playhead is not None:
            line = self._line_at(picture, corner, workspace.playhead)
            painter.fillRect(line, translucent(c.playhead, 0.6))
        if self._drag and self._drag.steps:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(inks[self._drag.voice])
            painter.drawEllipse(
                self._drag.head - QPointF(0, self._drag.steps * space / 2), 0.65 * space, space / 2
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        workspace, point = self._workspace, event.position()
        self._window.entry.active = False
        found = self._note_under(point)
        if found is None:
            workspace.select(None)
            for picture, corner in self.placed_pictures():
                if corner.y() <= point.y() < corner.y() + picture.system.height * self.scale:
                    workspace.set_cursor(picture.tick(point.x() / self.scale))
            return
        voice, note, centre = found
        region, old = Region(note.start, note.end, (voice,)), workspace.selection
        if old and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            voices = tuple(sorted({*old.voices, voice}))
            workspace.select(Region(min(old.start, note.start), max(old.end, note.end), voices))
            return
        if note.pitch != REST:
            self._drag = ScoreDrag(voice, note, workspace.project, centre, point.y())
        workspace.select(region)
        sound_at(workspace, note.start)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, workspace = self._drag, self._workspace
        if drag is None:
            return
        rise = drag.pressed_y - event.position().y()
        # A click that slips a pixel or two must not change the note.
        steps = round(rise / (SPACE * self.scale / 2)) if drag.steps or abs(rise) >= 4 else 0
        if steps == drag.steps:
            return
        if not workspace.history.continues(drag):
            if drag.steps:
                self._drag = None  # a key has edited meanwhile, and the next step would undo that
                return
            drag.base = workspace.project
        score = drag.base.score
        pitch, spelling = _stepped(score.spell(drag.note), steps, score.key_at(drag.note.start))
        if pitch not in PITCHES:
            return
        drag.steps = steps
        if steps:
            moved = drag.note._replace(pitch=pitch, spelling=spelling)
            workspace.apply(pin_note(drag.base, drag.voice, moved)._replace(name="Change pitch"), drag)
        else:
            workspace.abandon(drag)
        sound_at(workspace, drag.note.start)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._note_under(event.position())):
            voice, note, _ = found
            toggle = notes.release if note.pinned else notes.lock
            self._workspace.apply(toggle(self._workspace.project, Region(note.start, note.end, (voice,))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_space(SPACE * self.scale * 1.1 ** (event.angleDelta().y() / 120))
        else:
            super().wheelEvent(event)

    def _note_under(self, point: QPointF) -> tuple[int, Note, QPointF] | None:
        """Where two voices share a head, the active one has it."""
        workspace, reach = self._workspace, 1.6 * SPACE * self.scale
        near = [
            (distance, head.voice != workspace.voice, head, centre)
            for picture, corner in self.placed_pictures()
            for head in picture.system.heads
            if (distance := ((centre := self.centre(head, corner)) - point).manhattanLength()) <= reach
        ]
        if not near:
            return None
        *_, head, centre = min(near, key=lambda candidate: candidate[:2])
        note = note_at(workspace.score.voices[head.voice], head.tick)
        return note and (head.voice, note, centre)

    def _line_at(self, picture: RowPicture, corner: QPointF, tick: int) -> QRectF:
        system = picture.system
        if not system.columns[0][0] <= tick < system.columns[-1][0]:
            return QRectF()
        top, height = system.top - 2 * SPACE, system.bottom - system.top + 4 * SPACE
        return QRectF(
            (picture.x(tick) - SPACE) * self.scale, corner.y() + top * self.scale, 2, height * self.scale
        )

    def _ticks_in_sight(self) -> tuple[int, int]:
        """The roll's, unless the score is shown alone."""
        roll = self._window.timeline
        return roll.axis.visible() if roll.isVisible() or not self.rows else self._ticks_shown()

    def _note_roll_moved(self) -> None:
        self._roll_moved = True

    def _follow_roll(self) -> None:
        """Once the roll has been scrolled right away from the rows in sight, they go after it."""
        moved, self._roll_moved = self._roll_moved, False
        if moved and self.rows and self._workspace.playhead is None and self._may_turn():
            (start, end), (first, last) = self._ticks_in_sight(), self._ticks_shown()
            if last <= start or end <= first:
                self.reveal(start + (end - start) // 4)

    def _ticks_shown(self) -> tuple[int, int]:
        """A row that only peeps in does not count."""
        assert self.score
        bars, rows = self.score.bars, [self.rows[index] for index in self._in_sight()]
        rows = [row for row in rows if self._shows(bars[row[0]].start)] or rows
        return bars[rows[0][0]].start, bars[rows[-1][-1]].end

    def _follow_voices(self) -> None:
        self._drag = None
        self.show_score(self._workspace.score, afresh=True)
        self._follow_copies()

    def _follow_score(self) -> None:
        # Typing past the end makes rows that were not there when the cursor moved.
        turns = (self._turn_due or self._window.entry.active) and self._may_turn()
        self._turn_due = False
        self.show_score(self._workspace.score, tick=self._workspace.cursor if turns else None)

    def _follow_selection(self) -> None:
        self.viewport().update()
        # Drawing new rows would hold up the notes on the roll.
        self._turn_due = self._workspace.waiting
        if not self._turn_due and self._may_turn():
            self.reveal(self._workspace.cursor)

    def _may_turn(self) -> bool:
        """The music must not move under a pressed button."""
        return self.isVisible() and not (self._drag or (self.underMouse() and QGuiApplication.mouseButtons()))

    def _follow_playhead(self) -> None:
        """Only the line is painted again, and the view turns with it only from one row to the next."""
        tick, old = self._workspace.playhead, self._playhead
        if not self.isVisible():
            return
        self._playhead = QRectF()
        if tick is not None:
            if self.rows and (row := self.row_of(tick)) != self._playing_row:
                self._playing_row = row
                self.reveal(tick)
            for picture, corner in self.placed_pictures():
                self._playhead |= self._line_at(picture, corner, tick)
        else:
            self._playing_row = None
        for line in (old, self._playhead):
            self.viewport().update(line.toAlignedRect().adjusted(-1, -1, 1, 1))

    def _follow_copies(self) -> None:
        score, copies = self._workspace.score, self._workspace.analysis.copies
        self.highlight([(copy_region(score, copy), 0.28 if copy.over_limit else 0.1) for copy in copies])


def _locked_voices(picture: RowPicture) -> set[int]:
    """Those whose every note in a row is pinned, as in an imported score."""
    heads = picture.system.heads
    return {head.voice for head in heads} - {head.voice for head in heads if not head.pinned}


def _stepped(spelled: Spelled, steps: int, key: Key) -> tuple[int, int]:
    """The pitch and spelling of the key's note that stands `steps` lines and spaces higher."""
    # A step is two places on the line of fifths, and on average twelve sevenths of a semitone.
    near = spelled.pitch - spelled.alter + round(steps * 12 / 7)
    return notes.letter_pitch(spelled.spelling + 2 * steps, key, near)
