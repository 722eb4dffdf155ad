"""One row of the engraved view: its picture, and where each tick and note lies in it."""

from bisect import bisect_right
from operator import itemgetter

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from chimp_studio.formats.engraving.system import INK, PIN_INKS, System
from chimp_studio.music import Score
from chimp_studio.ui.theme import colours


class RowPicture:
    """`score` is the one that it was last known to show truly, or None once its look is out of date."""

    def __init__(self, system: System, score: Score) -> None:
        self.system, self._choir = system, score.choir
        self.score: Score | None = score
        self._picture = QPixmap()
        self._drawn_for: tuple[float, float, bool] | None = None

    def x(self, tick: float) -> float:
        columns = self.system.columns
        index = min(max(1, bisect_right(columns, tick, key=itemgetter(0))), len(columns) - 1)
        (before, left), (after, right) = columns[index - 1 : index + 1]
        return left + (right - left) * min(1, max(0, (tick - before) / (after - before)))

    def tick(self, x: float) -> int:
        """The start of the nearest note."""
        return min(self.system.columns[:-1], key=lambda column: abs(column[1] - x))[0]

    def pixmap(self, scale: float, ratio: float) -> QPixmap:
        c = colours()
        if self._drawn_for != (scale, ratio, c.dark):
            svg = self.system.svg
            inks = (c.voice(self._choir, voice) for voice in self._choir.indices)
            for mark, colour in zip((INK, *PIN_INKS), (c.text, *inks), strict=False):
                svg = svg.replace(b'="' + mark + b'"', f'="{colour.name()}"'.encode())
            box = QRectF(0, 0, self.system.width * scale, self.system.height * scale)
            self._picture = QPixmap((box.size() * ratio).toSize())
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as painter:
                QSvgRenderer(QByteArray(svg)).render(painter, box)
            self._drawn_for = scale, ratio, c.dark
        return self._picture
