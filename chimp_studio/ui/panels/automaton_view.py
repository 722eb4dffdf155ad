"""Lays out and draws one diagram of an automaton.

Edges bear no labels, since each reads the last symbol of the state that it enters.
"""

import math
from collections import defaultdict

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from chimp_studio.engine.diagram import Diagram, Edge, Node
from chimp_studio.ui.theme import blend, colours

_HEIGHT, _WIDEST, _ROW, _GAP = 28.0, 260.0, 42.0, 64.0
_LARGEST_FIT = 1.7
_ZOOM_KEYS = {"+": 1.25, "=": 1.25, "-": 0.8}


def _in_columns(diagram: Diagram) -> bool:
    return max(node.depth for node in diagram.nodes) != 1


def lay_out(diagram: Diagram, widths: list[float]) -> list[QRectF]:
    """A box for each node: the trie grows to the right, and a Markov automaton lies on a ring."""
    nodes = diagram.nodes
    if not _in_columns(diagram):
        radius = max(90.0, len(nodes) * (max(widths) + _ROW) / math.tau)
        angles = [math.tau * number / len(nodes) for number in range(len(nodes))]
        centres = [QPointF(-radius * math.cos(angle), -radius * math.sin(angle)) for angle in angles]
    else:
        children, columns = defaultdict(list), defaultdict[int, float](float)
        for edge in diagram.edges:
            if edge.kind == "trie":
                children[edge.source].append(edge.target)
        for node, width in zip(nodes, widths, strict=True):
            columns[node.depth] = max(columns[node.depth], width + _GAP)
        centres, leaves = [QPointF()] * len(nodes), iter(range(len(nodes)))

        def place(number: int, left: float) -> float:
            column = columns[nodes[number].depth]
            rows = [place(child, left + column) for child in children[number]] or [next(leaves) * _ROW]
            centres[number] = QPointF(left + column / 2, (rows[0] + rows[-1]) / 2)
            return centres[number].y()

        place(0, 0)
    return [
        QRectF(centre.x() - width / 2, centre.y() - _HEIGHT / 2, width, _HEIGHT)
        for centre, width in zip(centres, widths, strict=True)
    ]


def _rim(box: QRectF, toward: QPointF) -> QPointF:
    """Where a line from the box's centre leaves it."""
    way = toward - box.center()
    return box.center() + way / max(2 * abs(way.x()) / box.width(), 2 * abs(way.y()) / box.height(), 1)


def _curve(source: QRectF, target: QRectF, straight: bool, in_columns: bool) -> QPainterPath:
    if source == target:
        top = QPointF(source.center().x(), source.top())
        path = QPainterPath(top - QPointF(6, 0))
        path.cubicTo(top + QPointF(-24, -32), top + QPointF(24, -32), top + QPointF(6, 0))
        return path
    if in_columns and not straight:
        # Through the gap between two columns, where no state hides it.
        end = QPointF(target.right(), target.center().y() + math.copysign(7, source.y() - target.y()))
        back = source.left() > target.right()
        start = QPointF(source.left() if back else source.right(), source.center().y() + 5)
        reach = QPointF(min(_GAP * 0.8, 22 + abs(end.y() - start.y()) / 5), 0)
        path = QPainterPath(start)
        path.cubicTo(start - reach if back else start + reach, end + reach, end)
        return path
    # Each edge bows to its own right, so that two which run opposite ways lie apart.
    line = QLineF(source.center(), target.center())
    bow = line.center() + QPointF(-line.dy(), line.dx()) * (0 if straight else 0.1 + 22 / line.length())
    path = QPainterPath(_rim(source, bow))
    path.quadTo(bow, _rim(target, bow))
    return path


class DiagramView(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Diagram of the automaton")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self._font = QFont(self.font())
        self._font.setPixelSize(14)
        self._metrics = QFontMetricsF(self._font)
        self.boxes: list[QRectF] = []
        self._edges: list[tuple[Edge, QGraphicsItem]] = []
        self._followed: int | None = None

    def show_diagram(self, diagram: Diagram | None) -> None:
        self.boxes, self._edges, self._followed = [], [], None
        self.scene().clear()
        self.setBackgroundBrush(colours().canvas)
        if diagram:
            labels = [self._shortened(node.label) for node in diagram.nodes]
            self.boxes = lay_out(diagram, [self._metrics.horizontalAdvance(text) + 20 for text in labels])
            in_columns = _in_columns(diagram)
            self._edges = [(edge, self._draw_edge(edge, in_columns)) for edge in diagram.edges]
            for node, text, box in zip(diagram.nodes, labels, self.boxes, strict=True):
                self._draw_node(node, text, box)
            self.scene().setSceneRect(self.scene().itemsBoundingRect().adjusted(-8, -8, 8, 8))
            self._zoom(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._zoom(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(self.transform().m11() * 1.0015 ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if factor := _ZOOM_KEYS.get(event.text()):
            self._zoom(self.transform().m11() * factor)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.mapToScene(event.position().toPoint())
        self._follow(next((number for number, box in enumerate(self.boxes) if box.contains(point)), None))

    def leaveEvent(self, event: QEvent) -> None:
        self._follow(None)

    def _follow(self, state: int | None) -> None:
        if state != self._followed:
            self._followed = state
            for edge, item in self._edges:
                item.setOpacity(1 if state in (None, edge.source) else 0.12)

    def _zoom(self, scale: float) -> None:
        """No smaller than shows the whole."""
        if self.boxes:
            whole, room = self.sceneRect(), self.viewport().size()
            fit = min(room.width() / whole.width(), room.height() / whole.height(), _LARGEST_FIT)
            factor = min(max(scale, fit, 0.01), 4) / self.transform().m11()
            self.scale(factor, factor)

    def _shortened(self, text: str) -> str:
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideLeft, _WIDEST)

    def _draw_node(self, node: Node, text: str, box: QRectF) -> None:
        palette = colours()
        colour = palette.warning if node.no_good else palette.accent if node.depth else palette.text
        outline, radius = QPainterPath(), 2 if node.no_good else _HEIGHT / 2
        outline.addRoundedRect(box, radius, radius)
        self.scene().addPath(outline, QPen(colour, 1.4), blend(colour, palette.canvas, 0.12))
        name = self.scene().addSimpleText(text, self._font)
        name.setBrush(palette.text)
        name.setPos(box.center() - name.boundingRect().center())

    def _draw_edge(self, edge: Edge, in_columns: bool) -> QGraphicsItem:
        palette = colours()
        colour = {"trie": palette.text, "cross": palette.copy, "markov": palette.faint}[edge.kind]
        path = _curve(self.boxes[edge.source], self.boxes[edge.target], edge.kind == "trie", in_columns)
        style = Qt.PenStyle.DashLine if edge.kind == "cross" else Qt.PenStyle.SolidLine
        item = self.scene().addPath(path, QPen(colour, 1.2, style))
        tip = path.currentPosition()
        barbs = (QLineF.fromPolar(9, path.angleAtPercent(1) + turn).p2() for turn in (158, 202))
        head = self.scene().addPolygon(
            QPolygonF([tip, *(tip + barb for barb in barbs)]), QPen(colour), colour
        )
        head.setParentItem(item)
        return item
