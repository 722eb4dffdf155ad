"""How a note looks on the roll. Voices differ in colour, shape and letter; a pin is solid and has a head."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from chimp_studio.music import Choir
from chimp_studio.ui.theme import blend, colours, voice_styles
from chimp_studio.ui.timeline.lane import LEFT, sized

PAD = 3  # room round a note for its pin's head and its selection ring
_WIDEST_KEPT = 256
_PILL, _ROUNDED, _POINTED, _SQUARE, _SLANTED, _NOTCHED = range(6)  # in the order of the voices' colours


class NoteStyle(NamedTuple):
    """`style` numbers a voice's colour and shape, and `label` is its initial."""

    style: int
    label: str
    pinned: bool = False
    rest: bool = False
    active: bool = False
    selected: bool = False


@lru_cache(maxsize=32)
def note_style(choir: Choir, voice: int) -> tuple[int, str]:
    """The first two fields of a Look."""
    return voice_styles(choir)[voice], choir.labels[voice]


def draw_note(painter: QPainter, box: QRect, look: NoteStyle, ratio: float) -> None:
    if box.width() > _WIDEST_KEPT:
        painter.save()
        _draw(painter, QRectF(box), look)
        painter.restore()
    else:
        painter.drawPixmap(
            box.x() - PAD, box.y() - PAD, _sprite(box.width(), box.height(), look, ratio, colours().dark)
        )


@lru_cache(maxsize=512)
def _sprite(width: int, height: int, look: NoteStyle, ratio: float, _dark: bool) -> QPixmap:
    """A piece has few sizes of note, and copying a picture is much quicker than drawing a shape."""
    sprite = QPixmap(round((width + 2 * PAD) * ratio), round((height + 2 * PAD) * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        _draw(painter, QRectF(PAD, PAD, width, height), look)
    return sprite


def outline(box: QRectF, style: int) -> QPainterPath:
    path, half = QPainterPath(), min(box.width(), box.height()) / 2
    if style in (_PILL, _ROUNDED, _SQUARE):
        radius = {_PILL: half, _ROUNDED: half / 2, _SQUARE: 0}[style]
        path.addRoundedRect(box, radius, radius)
        return path
    cut = min(half * 0.7, 4)
    # How far each end is set in at the top, the middle and the bottom.
    left, right = {
        _POINTED: ((cut, 0, cut), (cut, 0, cut)),
        _SLANTED: ((cut, cut / 2, 0), (0, cut / 2, cut)),
        _NOTCHED: ((0, cut, 0), (0, cut, 0)),
    }[style]
    ys = box.top(), box.center().y(), box.bottom()
    down = [QPointF(box.left() + inset, y) for inset, y in zip(left, ys, strict=True)]
    up = [QPointF(box.right() - inset, y) for inset, y in zip(right, ys, strict=True)][::-1]
    path.addPolygon(QPolygonF(down + up))
    path.closeSubpath()
    return path


def _draw(painter: QPainter, box: QRectF, look: NoteStyle) -> None:
    c = colours()
    colour = c.voices[look.style]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if look.selected:
        painter.strokePath(outline(box.adjusted(-0.5, -0.5, 0.5, 0.5), look.style), QPen(c.text, 1.4))
    shape = outline(box.adjusted(0.5, 0.5, -0.5, -0.5), look.style)
    if look.rest:
        painter.strokePath(shape, QPen(colour, 1, Qt.PenStyle.DotLine))
        painter.fillRect(QRectF(box.center().x() - 3, box.center().y() - 1.5, 6, 3), colour)
        return
    painter.fillPath(shape, colour if look.pinned else blend(colour, c.canvas, 0.3 if look.active else 0.2))
    edge = colour if look.active or look.pinned else blend(colour, c.canvas, 0.75)
    painter.strokePath(shape, QPen(edge, 1.4 if look.active else 1))
    if box.height() >= 9 and box.width() >= (13 if look.pinned else 9) + 6 * len(look.label):
        painter.setFont(sized(QFont(), min(round(box.height()) - 2, 11), bold=True))
        painter.setPen(c.canvas if look.pinned else blend(colour, c.text, 0.7))
        painter.drawText(box.adjusted(9 if look.pinned else 5, -2, 0, 2), LEFT, look.label)
    if look.pinned:
        painter.setPen(QPen(c.canvas, 1.2))
        painter.setBrush(c.text)
        painter.drawEllipse(QPointF(box.left() + 3.5, box.top() + 1.5), 3.6, 3.6)
