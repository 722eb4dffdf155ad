"""Shows any score, engraved. Only the rows in sight are engraved, and that in another process."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from chimp_studio.formats.engraving.system import SPACE, System
from chimp_studio.formats.options import Printing
from chimp_studio.formats.writing.staves import names_shown
from chimp_studio.music import Region, Score, bar_index, within
from chimp_studio.ui.score.row_picture import RowPicture
from chimp_studio.ui.score.rows import break_rows
from chimp_studio.ui.theme import colours, translucent
from chimp_studio.worker.jobs import Jobs

_ENGRAVE = "chimp_studio.formats.engraving.systems:system"
_HYMNAL = Printing()
_KEPT_ROWS = 24
_LEAST_SPACE = 4.5
_numbers = count()


class ScoreView(QAbstractScrollArea):
    """`space` is the distance between staff lines, in pixels. It shrinks where a whole row would not fit."""

    engraved = Signal()  # all that is in sight shows the present score

    def __init__(self, jobs: Jobs, printing: Printing = _HYMNAL, space: float = 7.0) -> None:
        super().__init__()
        self.setAccessibleName("Engraved score")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and so the rows, and so the need for it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.score: Score | None = None
        self.printing, self.scale = printing, space / SPACE
        self._space, self._zoomed = space, False
        self.rows: list[range] = []
        self.pictures: dict[range, RowPicture] = {}
        self._highlights: Sequence[tuple[Region, float]] = ()
        self._jobs, self._channel = jobs, f"engraving {next(_numbers)}"
        self._width = self._revealed = 0
        self._broken_for: object = None
        self._above, self._below = 4 * SPACE, 8 * SPACE
        self.destroyed.connect(partial(jobs.cancel, self._channel))

    def show_score(self, score: Score, afresh: bool = False, tick: int | None = None) -> None:
        """`afresh` is for another piece, rather than an edit of this one. The view turns to a `tick`."""
        self.score = score
        if afresh:
            self._start_over()
            self.verticalScrollBar().setValue(0)
        self._refresh(tick)

    def set_printing(self, printing: Printing) -> None:
        self.printing = printing
        self._start_over()
        self._refresh()

    def set_space(self, pixels: float) -> None:
        self._space, self._zoomed = min(16, max(_LEAST_SPACE, pixels)), True
        self._refresh()

    def highlight(self, spans: Sequence[tuple[Region, float]]) -> None:
        """Shade regions in the colour of copies, each with its opacity."""
        if spans != self._highlights:
            self._highlights = spans
            self.viewport().update()

    def reveal(self, tick: int) -> None:
        self._revealed = tick
        if self.score and self.rows and not self._shows(tick):
            self.verticalScrollBar().setValue(self.row_of(tick) * self.row_height)

    def _shows(self, tick: int) -> bool:
        """Whether the row that holds a tick is in sight, as far as there is room."""
        return 0 <= self.row_top(self.row_of(tick)) <= max(0, self.viewport().height() - self.row_height)

    @property
    def up_to_date(self) -> bool:
        return bool(self.rows) and not self._stale(self._in_sight())

    @property
    def row_height(self) -> int:
        return round((self._above + self._below + SPACE) * self.scale)

    def row_of(self, tick: int) -> int:
        assert self.score
        return max(
            0, bisect_right(self.rows, bar_index(self.score.bars, tick), key=lambda row: row.start) - 1
        )

    def row_top(self, index: int) -> int:
        return index * self.row_height - self.verticalScrollBar().value()

    def placed_pictures(self) -> Iterator[tuple[RowPicture, QPointF]]:
        """The strips in sight, each with its corner in the viewport."""
        for index in self._in_sight():
            if picture := self.pictures.get(self.rows[index]):
                yield (
                    picture,
                    QPointF(0, self.row_top(index) + round((self._above - picture.system.top) * self.scale)),
                )

    def band(self, picture: RowPicture, corner: QPointF, region: Region) -> QRectF:
        """What a region covers of a picture: its voices' notes, or for all of them the whole height."""
        system = picture.system
        if region.end <= system.columns[0][0] or region.start >= system.columns[-1][0]:
            return QRectF()
        heads = [
            h.y for h in system.heads if h.voice in region.voices and region.start <= h.tick < region.end
        ]
        some = self.score is not None and len(region.voices) < len(self.score.choir)
        ys = heads if heads and some else [system.top, system.bottom, *heads]
        left, right = (
            picture.x(region.start) - SPACE,
            picture.x(region.end) - SPACE * (region.end < system.columns[-1][0]),
        )
        box = QRectF(QPointF(left, min(ys) - SPACE), QPointF(right, max(ys) + SPACE))
        return QRectF(corner + box.topLeft() * self.scale, box.size() * self.scale)

    def paint_under(self, painter: QPainter, picture: RowPicture, corner: QPointF) -> None:
        for region, opacity in self._highlights:
            painter.setBrush(translucent(colours().copy, opacity))
            painter.drawRoundedRect(self.band(picture, corner, region), 4, 4)

    def paint_over(self, painter: QPainter, picture: RowPicture, corner: QPointF) -> None:
        """For a subclass's marks."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colours().canvas)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for picture, corner in self.placed_pictures():
                painter.setPen(Qt.PenStyle.NoPen)
                self.paint_under(painter, picture, corner)
                painter.drawPixmap(corner, picture.pixmap(self.scale, self.devicePixelRatioF()))
                self.paint_over(painter, picture, corner)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._ask()

    def _start_over(self) -> None:
        self._jobs.cancel(self._channel)
        self.pictures, self._broken_for = {}, None
        self._above, self._below = 4 * SPACE, 8 * SPACE
        self.viewport().update()

    def _refresh(self, tick: int | None = None) -> None:
        score = self.score
        if score is None or not self.isVisible():
            return
        fitting = int(2 * SPACE * self.viewport().height() / (self._above + self._below)) / 2
        self.scale = (self._space if self._zoomed else min(self._space, max(_LEAST_SPACE, fitting))) / SPACE
        self._fit_scroll_bar()
        width = int(self.viewport().width() / self.scale) // SPACE * SPACE
        # Notes alone never move the breaks, so the music stays where the eye left it.
        shape = (
            width,
            score.bars,
            score.verses,
            score.own_words,
            score.key.fifths,
            [bool(line) for line in score.voices],
        )
        if shape != self._broken_for:
            first_bar = self.rows[self._in_sight().start].start if self.rows else 0
            if width != self._width:
                self._jobs.cancel(self._channel)
                for picture in self.pictures.values():
                    picture.score = None
            self._broken_for, self._width = shape, width
            old, self.rows = self.rows, break_rows(score, width, names_shown(score.choir, self.printing))
            self._fit_scroll_bar()
            if old != self.rows:
                index = self.row_of(score.bars[min(first_bar, len(score.bars) - 1)].start)
                self.verticalScrollBar().setValue(index * self.row_height)
                self.viewport().update()
        if tick is not None:
            self.reveal(tick)
        self._ask()

    def _in_sight(self, spare: int = 0) -> range:
        top, height = self.verticalScrollBar().value(), self.row_height
        last = min(len(self.rows), (top + self.viewport().height()) // height + 1 + spare)
        return range(max(0, min(last - 1, top // height - spare)), last)

    def _stale(self, indices: range) -> list[range]:
        rows = self.rows[indices.start : indices.stop]
        return [row for row in rows if row not in self.pictures or self.pictures[row].score is not self.score]

    def _has_new_notes(self, row: range) -> bool:
        assert self.score
        if row not in self.pictures or not (drawn := self.pictures[row].score):
            return True
        span = self.score.bars[row[0]].start, self.score.bars[row[-1]].end
        pairs = zip(drawn.voices, self.score.voices, strict=False)
        return any(within(old, *span) != within(new, *span) for old, new in pairs)

    def _ask(self) -> None:
        """One row at a time: if each edit of a drag superseded the last, none would ever be seen."""
        if (
            not (self.score and self.isVisible())
            or self._broken_for is None
            or self._jobs.pending(self._channel)
        ):
            return
        if rows := self._stale(self._in_sight()) or self._stale(self._in_sight(spare=1)):
            row = next(filter(self._has_new_notes, rows), rows[0])
            self._jobs.submit(
                self._channel,
                _ENGRAVE,
                self.score,
                self.printing,
                row,
                self._width,
                done=partial(self._receive, self.score, row),
                worker="engraver",
            )

    def _receive(self, score: Score, row: range, system: System) -> None:
        picture = self.pictures.pop(row, None)
        if picture is None or picture.system != system:
            picture = RowPicture(system, score)
            self.viewport().update()
        picture.score = score
        self.pictures[row] = picture
        if len(self.pictures) > _KEPT_ROWS + len(self._in_sight(spare=1)):
            del self.pictures[next(iter(self.pictures))]
        above, below = max(self._above, system.top), max(self._below, system.height - system.top)
        if (above, below) != (self._above, self._below):
            # A taller row changes the scale and the breaks, which must not hide what was just turned to.
            kept = self._revealed if self._shows(self._revealed) else None
            rows_down = self.verticalScrollBar().value() / self.row_height
            self._above, self._below = above, below
            self._fit_scroll_bar()
            self.verticalScrollBar().setValue(round(rows_down * self.row_height))
            self._refresh(kept)
        self._ask()
        if self.up_to_date:
            self.engraved.emit()

    def _fit_scroll_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, len(self.rows) * self.row_height - height))
        bar.setPageStep(height)
        bar.setSingleStep(24)
