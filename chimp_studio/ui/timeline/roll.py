"""The piano roll: what it shows, and which part of it to draw again after a change."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QResizeEvent, QWheelEvent

from chimp_studio.document.changes import changed_stretch
from chimp_studio.document.project import Project
from chimp_studio.harmony.findings import Fault
from chimp_studio.music import REST, Line, Note, PhraseEnd, Region, note_at, within
from chimp_studio.ui.theme import blend, colours, translucent
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.timeline.lane import Lane
from chimp_studio.ui.timeline.note_shapes import PAD, NoteStyle, draw_note, note_style
from chimp_studio.ui.timeline.pitch_rows import THICKEST, THINNEST, PitchRows
from chimp_studio.ui.timeline.signs import draw_warning
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.workspace.copy_report import copy_region

_FAR = 2**28  # ticks, beyond either edge of the view
_FAINTEST_FIT = 0.003
_WARNING_REACH = 9  # pixels to either side of a note's start that its warning sign covers
_NARROWEST_HEAT = 12  # pixels a beat, below which the heat map is only noise


class Roll(Lane):
    """Shows the music. `RollEditor` adds the mouse."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline, "Piano roll", None)
        self.rows = PitchRows()
        self.heat_map = True
        self.typing = False  # whether the cursor marks where notes will be typed
        self.dragging = False
        self.shown = self.workspace.project
        self.setMinimumHeight(120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._selection, self._voice = self.workspace.selection, self.workspace.voice
        self._cursor = 0
        self._fitted = True
        self.workspace.changed.connect(self.follow_project)
        self.workspace.selected.connect(self._follow_selection)
        self.workspace.loaded.connect(self.fit_rows)
        self.workspace.voices_changed.connect(self.fit_rows)
        timeline.pitch_bar.valueChanged.connect(self._scroll_rows)

    def box(self, voice: int, note: Note) -> QRect:
        """A rest is drawn in the middle of its voice's range."""
        pitch = sum(self.shown.score.choir.ranges[voice]) // 2 if note.pitch == REST else note.pitch
        left = self.axis.x(note.start) + 1
        return QRect(left, self.rows.y(pitch), max(2, self.axis.x(note.end) - left), self.rows.row)

    def note_under(self, point: QPoint) -> tuple[int, Note] | None:
        """The active voice is on top."""
        for voice in reversed(self._back_to_front()):
            note = note_at(self.shown.score.voices[voice], self.axis.tick(point.x()))
            if note and self.box(voice, note).adjusted(-1, 0, 1, 0).contains(point):
                return voice, note
        return None

    def heat_wanted(self) -> Region | None:
        start, end = self.axis.visible()
        if self.heat_map and self.isVisible() and start < end and self._beat_width(start) >= _NARROWEST_HEAT:
            return Region(start, end, (self.workspace.voice,))
        return None

    def tip_at(self, point: QPoint) -> str:
        faults = self._faults_between(*self.axis.visible())
        return "\n".join(fault.sentence for fault in faults if self._fault_box(fault).contains(point))

    def fit_rows(self) -> None:
        """Show every note, and room for the highest voice to rise."""
        self._fitted = True
        pitches = {note.pitch for line in self.shown.score.voices for note in line} - {REST}
        ranges = self.shown.score.choir.ranges
        self.rows.fit(min(ranges[-1][0] + 3, *pitches, 60), max(ranges[0][1] - 1, *pitches, 60))
        self._rows_moved()

    def zoom_rows(self, pixels: int) -> None:
        self._fitted = False
        middle = self.rows.pitch(self.height() / 2)
        self.rows.row = min(max(self.rows.row + pixels, THINNEST), THICKEST)
        self.rows.centre_on(middle)
        self._rows_moved()

    def reveal_pitch(self, pitch: int) -> None:
        if pitch != REST and not 0 <= (y := self.rows.y(pitch)) <= self.height() - self.rows.row:
            beyond = y - self.rows.row if y < 0 else y + 2 * self.rows.row - self.height()
            self.timeline.pitch_bar.setValue(self.rows.offset + beyond)

    def follow_project(self) -> None:
        same_choir = self.shown.score.choir is self.workspace.score.choir
        # Each step of a drag starts from the notes before it, which would flicker if shown unmended.
        if self.dragging and self.workspace.waiting and same_choir:
            return
        old, self.shown = self.shown, self.workspace.project
        for start, end in _changed_spans(old, self.shown):
            self._update_between(start, end)

    def paint_ground(self, painter: QPainter, start: int, end: int) -> None:
        c, area, axis = colours(), self.area, self.axis
        painter.fillRect(area, c.canvas)
        self.rows.paint_rows(painter, area.left(), area.width())
        start, end = self._area_ticks()
        for bar in self.bars_between(start, end):
            beat = bar.meter.beat_ticks
            if beat * axis.scale >= 10:
                for tick in range(bar.start + beat - bar.skipped % beat, bar.end, beat):
                    painter.fillRect(axis.x(tick), 0, 1, self.height(), c.grid)
            painter.fillRect(axis.x(bar.start), 0, 1, self.height(), c.bar_line)
        for phrase in self.shown.score.phrases_within(start - 1, end):
            painter.fillRect(axis.x(phrase.end), 0, 1, self.height(), blend(c.faint, c.canvas, 0.7))
        painter.fillRect(self.span(axis.length, axis.tick(self.width()) + 1).adjusted(1, 0, 0, 0), c.window)
        if region := self.workspace.selection:
            painter.fillRect(self.span(region.start, region.end), translucent(c.accent, 0.075))

    def findings(self) -> object:
        analysis = self.workspace.analysis
        return analysis.fits_voice, analysis.fits, analysis.faults, analysis.copies

    def paint_lane(self, painter: QPainter, start: int, end: int) -> None:
        start, end = self._area_ticks()
        self._paint_heat(painter, start, end)
        self._paint_copies(painter, start, end)
        self._paint_bans(painter, start, end)
        self._paint_notes(painter, start, end)
        for fault in self._faults_between(start, end):
            draw_warning(painter, self._fault_box(fault))
        if self.typing:
            colour = self._colour(self.workspace.voice)
            painter.fillRect(self.axis.x(self.workspace.cursor) - 1, 0, 3, self.height(), colour)

    def paint_gutter(self, painter: QPainter) -> None:
        voice = self.workspace.voice
        self.rows.paint_keyboard(painter, self._colour(voice), self.shown.score.choir.ranges[voice])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rows.height = self.height()
        if self._fitted:
            self.fit_rows()
        else:
            self._rows_moved()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, keys = event.angleDelta(), Qt.KeyboardModifier
        if event.modifiers() == keys.ControlModifier | keys.ShiftModifier:
            self.zoom_rows(1 if (turn.y() or turn.x()) > 0 else -1)
        elif not event.modifiers() and abs(turn.y()) > abs(turn.x()):
            self.timeline.pitch_bar.setValue(self.rows.offset - turn.y() // 3)
        else:
            event.ignore()

    def _colour(self, voice: int) -> QColor:
        return colours().voice(self.shown.score.choir, voice)

    def _back_to_front(self) -> list[int]:
        return sorted(
            self.shown.score.choir.indices, key=lambda voice: (voice == self.workspace.voice, -voice)
        )

    def _beat_width(self, tick: int) -> float:
        return self.shown.score.bar_at(tick).meter.beat_ticks * self.axis.scale

    def _area_ticks(self) -> tuple[int, int]:
        return self.axis.tick(max(self.area.left(), GUTTER) - 16), self.axis.tick(self.area.right() + 16)

    def _update_between(self, start: int, end: int) -> None:
        self.update(self.span(start, end).adjusted(-_WARNING_REACH, 0, _WARNING_REACH, 0))

    def _paint_notes(self, painter: QPainter, start: int, end: int) -> None:
        ratio, region = self.devicePixelRatioF(), self.workspace.selection
        lines = [within(line, start, end) for line in self.shown.score.voices]
        for voice, line in enumerate(lines):
            self._paint_steps(painter, voice, line)
        for voice in self._back_to_front():
            active, (style, label) = voice == self.workspace.voice, note_style(self.shown.score.choir, voice)
            chosen = range(region.start, region.end) if region and voice in region.voices else ()
            for note in lines[voice]:
                look = NoteStyle(style, label, note.pinned, note.pitch == REST, active, note.start in chosen)
                draw_note(painter, self.box(voice, note), look, ratio)

    def _paint_steps(self, painter: QPainter, voice: int, line: Line) -> None:
        """A thread from each note to the next, so that the eye can follow a voice."""
        rows, colour = self.rows, blend(self._colour(voice), colours().canvas, 0.55)
        for note, following in pairwise(line):
            low, high = sorted((note.pitch, following.pitch))
            if high > low > REST and note.end == following.start:
                painter.fillRect(
                    self.axis.x(note.end), rows.y(high) + rows.row // 2, 1, (high - low) * rows.row, colour
                )

    def _paint_heat(self, painter: QPainter, start: int, end: int) -> None:
        analysis, voice = self.workspace.analysis, self.workspace.voice
        if analysis.fits_voice != voice or not self.heat_wanted():
            return
        shades = _heat_shades(self._colour(voice).rgb())
        for fit in analysis.fits:
            if fit.start < end and fit.end > start:
                left = self.axis.x(fit.start) + 1
                width = self.axis.x(fit.end) - left
                for pitch, chance in fit.chances.items():
                    if chance >= _FAINTEST_FIT:
                        painter.fillRect(
                            left, self.rows.y(pitch), width, self.rows.row, shades[int(10 * chance**0.5)]
                        )

    def _paint_copies(self, painter: QPainter, start: int, end: int) -> None:
        """A band behind the copied notes, like a highlighter's."""
        c = colours()
        for copy in self.workspace.analysis.copies:
            if copy.start < end and copy.end > start:
                colour = blend(c.copy, c.canvas, 0.42 if copy.over_limit else 0.16)
                for voice in copy_region(self.shown.score, copy).voices:
                    for note in within(
                        self.shown.score.voices[voice], max(start, copy.start), min(end, copy.end)
                    ):
                        if note.pitch != REST:
                            painter.fillRect(self.box(voice, note).adjusted(-1, -PAD, 0, PAD), colour)

    def _paint_bans(self, painter: QPainter, start: int, end: int) -> None:
        for ban in self.shown.controls.bans:
            if ban.start < end and ban.end > start:
                box = (
                    self.box(
                        ban.voice, Note(ban.start, min(ban.end, end, self.axis.length) - ban.start, ban.pitch)
                    )
                    & self.area
                )
                painter.fillRect(box, QBrush(self._colour(ban.voice), Qt.BrushStyle.DiagCrossPattern))

    def _faults_between(self, start: int, end: int) -> list[Fault]:
        return [fault for fault in self.workspace.analysis.faults if start <= fault.tick <= end]

    def _fault_box(self, fault: Fault) -> QRect:
        """Just above the highest note at fault."""
        notes = ((voice, note_at(self.shown.score.voices[voice], fault.tick)) for voice in fault.voices)
        top = min((self.box(voice, note).top() for voice, note in notes if note), default=0)
        return QRect(self.axis.x(fault.tick) - 7, max(top - 17, 1), 15, 14)

    def _follow_selection(self) -> None:
        workspace = self.workspace
        if workspace.voice != self._voice:
            self.update()
        elif workspace.selection != self._selection:
            for region in filter(None, (self._selection, workspace.selection)):
                # A selected note may last beyond the selection.
                last = (note_at(line, region.end - 1) for line in self.shown.score.voices)
                self._update_between(region.start, max(region.end, *(n.end if n else 0 for n in last)))
        if self.typing:
            for tick in (self._cursor, workspace.cursor):
                self._update_between(tick, tick + 1)
        self._selection, self._voice, self._cursor = workspace.selection, workspace.voice, workspace.cursor

    def _rows_moved(self) -> None:
        bar = self.timeline.pitch_bar
        bar.blockSignals(True)
        bar.setRange(0, self.rows.furthest)
        bar.setPageStep(self.height())
        bar.setValue(self.rows.offset)
        bar.blockSignals(False)
        self.rows.offset = bar.value()
        self.update()

    def _scroll_rows(self, offset: int) -> None:
        self.rows.offset = offset
        self.update()


@cache
def _heat_shades(rgb: int) -> list[QColor]:
    """By the square root of a pitch's chance, in tenths."""
    return [translucent(QColor(rgb), 0.05 + 0.045 * level) for level in range(11)]


def _changed_spans(old: Project, new: Project) -> Iterator[tuple[int, int]]:
    """The ticks that look different."""
    if old.score.choir != new.score.choir:
        yield -_FAR, _FAR
        return
    if old.score.bars is not new.score.bars:
        alike = changed_stretch(old.score.bars, new.score.bars).first
        yield (old.score.bars[alike - 1].end if alike else -_FAR), _FAR
    for before, after in zip(_in_order(old), _in_order(new), strict=True):
        if before is not after:
            first, last, items, _ = changed_stretch(before, after)
            if runs := [run for run in (before[first:last], items) if run]:
                # Each begins with its first tick.
                yield min(run[0][0] for run in runs), max(run[-1].end for run in runs)
    if old.controls.bans is not new.controls.bans:
        yield from ((ban.start, ban.end) for ban in {*old.controls.bans} ^ {*new.controls.bans})


def _in_order(project: Project) -> tuple[tuple[Note | PhraseEnd, ...], ...]:
    return (*project.score.voices, project.score.phrases)
