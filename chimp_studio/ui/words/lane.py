"""Draws the verses under the tune's notes, a row for each, with their pins, hints and copied spans."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from chimp_studio.document.arrangement import row_title
from chimp_studio.document.words import MOST_VERSES
from chimp_studio.text.quotes import Quote
from chimp_studio.text.singing.underlay import Verse
from chimp_studio.text.verse import words_of
from chimp_studio.ui.theme import colours
from chimp_studio.ui.timeline.axis import GUTTER, MARGIN
from chimp_studio.ui.timeline.lane import LEFT, RIGHT, Lane, sized
from chimp_studio.ui.timeline.signs import draw_chip
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.ui.words.controller import Place, WordsController
from chimp_studio.ui.words.layout import SPACE, Face, PlacedSyllable, lay_out

# In pixels:
ROW = 20
_TIER = 11
_BETWEEN_VERSES = 4
_TALLEST = 120
_WIDEST = 200  # a syllable that begins further than this beyond the lane is not drawn
_MOST_ROWS = 4
_WIDTHS_KEPT = 20_000
_HINTED = {"part": "Must be: {}", "letter": "Must begin with “{}”", "rhyme": "Must rhyme with “{}”"}
_INVITATION = "Click to pin a word, and a verse is written around it"
_WRITING = "Writing… click here to stop"
_LEFT = attrgetter("left")


class WordsLane(Lane):
    """The row after the last verse is empty, for another to be started in."""

    def __init__(self, timeline: Timeline, controller: WordsController) -> None:
        super().__init__(timeline, "Words", ROW + 2)
        self.controller = controller
        self.chip = QRect()  # says what the words are waiting for
        self.top = 0  # the first verse in sight
        self._boxes: list[tuple[QRect, Place]] = []
        self.row, self._rows_shown = ROW, _MOST_ROWS  # a row is taller where its words are staggered
        self._shown: Sequence[Verse] = []
        self._zoom: object = None
        self._placed: list[list[PlacedSyllable]] = []
        self._font, self._measure = cache(self._make_font), lru_cache(_WIDTHS_KEPT)(self._text_width)
        self.axis.changed.connect(self._follow)
        controller.changed.connect(self._show_chosen)
        self.workspace.changed.connect(self._follow)
        self._follow()

    @property
    def rows(self) -> int:
        count = len(self.workspace.score.verses)
        return count + (count < MOST_VERSES)

    def scroll_to(self, top: int) -> None:
        self.top = max(0, min(top, self.rows - self._rows_shown))
        self.update()

    def row_y(self, verse: int) -> int:
        return (verse - self.top) * self.row + 1

    def place_at(self, point: QPoint) -> Place:
        """The syllable that is drawn at a point, or else the time there."""
        drawn = next((place for box, place in self._boxes if box.contains(point)), None)
        verse = min(self.top + max(0, point.y() - 1) // self.row, self.rows - 1)
        return drawn or Place(verse, self.axis.tick(point.x() + SPACE))

    def paint_lane(self, painter: QPainter, start: int, end: int) -> None:
        c, controller = colours(), self.controller
        self._boxes.clear()
        for number in range(self.top, min(self.rows, self.top + self._rows_shown)):
            if number < len(self._placed) and self._placed[number]:
                self._paint_verse(painter, number, self._placed[number])
            elif not (controller.typed or controller.waiting or controller.writing):
                painter.setFont(sized(self.font(), 11))
                painter.setPen(c.faint)
                painter.drawText(QRect(GUTTER + 10, self.row_y(number), self.width(), ROW), LEFT, _INVITATION)
        painter.setFont(self.font())
        for place, text in self.controller.typed.items():
            box = QRect(self.axis.x(place.tick), self.row_y(place.verse) + 1, 0, ROW - 2)
            box.setWidth(painter.fontMetrics().horizontalAdvance(text) + 10)
            draw_chip(painter, box, text, c.accent, c.canvas)
        self.chip = QRect()
        if waiting := controller.waiting or _WRITING * controller.writing:
            width = painter.fontMetrics().horizontalAdvance(waiting) + 16
            self.chip = QRect(self.width() - width - 6, self.height() - ROW, width, ROW - 2)
            draw_chip(painter, self.chip, waiting, c.window, c.text)

    def paint_gutter(self, painter: QPainter) -> None:
        c, count = colours(), len(self.workspace.score.verses)
        if not count:
            super().paint_gutter(painter)
            return
        painter.fillRect(0, 0, GUTTER, self.height(), c.window)
        painter.setFont(sized(self.font(), 11))
        last = min(self.rows, self.top + self._rows_shown) - 1
        for number in range(self.top, last + 1):
            more = "▴ " * (number == self.top > 0) + "▾ " * (number == last < self.rows - 1)
            painter.setPen(c.text if number == self.controller.verse else c.faint)
            title = row_title(self.workspace.project, number) if number < count else "+"
            painter.drawText(QRect(0, self.row_y(number), GUTTER - 7, ROW), RIGHT, more + title)

    def tip_at(self, point: QPoint) -> str:
        if point.x() < GUTTER:
            return "Scroll here for more verses" * (self.rows > self._rows_shown)
        place = self.place_at(point)
        quotes = [
            f"{quote.length} words as in {quote.source}: {quote.verdict}" for quote in self._quotes_at(place)
        ]
        hints = [
            _HINTED[h.kind].format(h.value) for h in self.workspace.project.words.hints if h[:2] == place
        ]
        return "\n".join(
            [*self._staggered_line(place), *quotes, *hints, "Click to pin a word, or to see those that fit"]
        )

    def _paint_verse(self, painter: QPainter, verse: int, placed: Sequence[PlacedSyllable]) -> None:
        c, origin = colours(), self.axis.x(0) + 1
        hinted = {hint.tick for hint in self.workspace.project.words.hints if hint.verse == verse}
        first = bisect_left(placed, GUTTER - origin - _WIDEST, key=_LEFT)
        for at in range(first, bisect_left(placed, self.width() - origin + _WIDEST, key=_LEFT)):
            syllable, face, left, width, tier = placed[at]
            following = placed[at + 1] if at + 1 < len(placed) else placed[at]
            gap = max(0, following.left - left - width) * (following.tier == tier)
            y, height = self.row_y(verse), self.row
            if tier is not None:
                y, height = y + tier * _TIER, _TIER
            place, box = Place(verse, syllable.tick), QRect(origin + left - 1, y, width + gap, height)
            self._boxes.append((box, place))
            quotes = self._quotes_at(place)
            for quote in quotes[:1]:
                shade = QColor(c.copy)
                shade.setAlpha(90 if quote.over_limit else 35)
                painter.fillRect(box if tier is not None else box.adjusted(0, 2, 0, -2), shade)
            if syllable.tick in hinted:
                painter.fillRect(box.x() + 1, box.bottom() - 1, max(6, width - SPACE), 2, c.accent)
            painter.setFont(self._font(face))
            painter.setPen(c.accent if syllable.pinned and not quotes else c.text)
            painter.drawText(box.translated(1, 0), LEFT | Qt.TextFlag.TextDontClip, syllable.text)
            if syllable.joined and gap > SPACE:
                painter.fillRect(box.x() + width + gap // 2, y + height // 2 + 1, 3, 1, c.faint)

    def _make_font(self, face: Face) -> QFont:
        font = sized(self.font(), face.pixels, face.bold)
        font.setStretch(face.stretch)
        return font

    def _text_width(self, text: str, face: Face) -> int:
        return QFontMetrics(self._font(face)).horizontalAdvance(text)

    def _staggered_line(self, place: Place) -> list[str]:
        """The line at a place, if its words are staggered and so are slow to read."""
        placed = self._placed[place.verse] if place.verse < len(self._placed) else []
        before = [each for each in placed if each.syllable.tick <= place.tick]
        if not before or before[-1].tier is None:
            return []
        number = sum(each.syllable.ends_line for each in before[:-1])
        verse = [each.syllable for each in placed]
        ends = [0, *(at for at, syllable in enumerate(verse, 1) if syllable.ends_line), len(verse)]
        return [" ".join(word.text for word in words_of(verse[ends[number] : ends[number + 1]]))]

    def _quotes_at(self, place: Place) -> list[Quote]:
        return [
            q for q in self.controller.quotes if q.verse == place.verse and q.start <= place.tick <= q.end
        ]

    def _follow(self) -> None:
        """The notes change far more often than the words, and cost this lane nothing when they do."""
        verses = self.controller.preview or self.workspace.score.verses
        zoom = self.axis.scale, round(self.axis.length * self.axis.scale) + MARGIN
        if self._shown is verses and self._zoom == zoom:
            return
        kept = dict(zip(map(id, self._shown), self._placed, strict=True)) if self._zoom == zoom else {}
        self._placed = [kept.get(id(verse)) or lay_out(verse, *zoom, self._measure) for verse in verses]
        self._shown, self._zoom = verses, zoom
        tiers = 1 + max((each.tier or 0 for placed in self._placed for each in placed), default=0)
        self.row = max(ROW, tiers * _TIER + _BETWEEN_VERSES * (tiers > 1))
        self._rows_shown = max(1, min(_MOST_ROWS, _TALLEST // self.row))
        self.setFixedHeight(min(self.rows, self._rows_shown) * self.row + 2)
        self.scroll_to(self.top)

    def _show_chosen(self) -> None:
        self._follow()
        verse = self.controller.place.verse
        self.scroll_to(min(max(self.top, verse + 1 - self._rows_shown), verse))
