"""Strokes painted once into a pixmap, so that a pen move costs the same on any drawing."""

import time
from itertools import pairwise

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QTransform

from digitpad.ink.strokes import Stroke, Strokes

PIECE = 8  # points in one path; Qt is very slow on a long path that crosses itself
BUDGET = 0.02  # seconds of one repaint; a huge scribble comes back over several


class InkLayer:
    def __init__(self, size: QSize, pixel_ratio: float, placement: QTransform, pen: QPen) -> None:
        self.pixmap = QPixmap(size * pixel_ratio)
        self.pixmap.setDevicePixelRatio(pixel_ratio)
        self.pixmap.fill(Qt.GlobalColor.transparent)
        self._placement, self._pen = placement, pen
        self._stroke = self._point = 0  # how far painting has come

    def catch_up(self, finished: Strokes, live: Stroke | None) -> bool:
        """Paint what has been added since the last call. False if there was no time for it all."""
        strokes = [*finished] if live is None else [*finished, live]
        deadline = time.perf_counter() + BUDGET
        with QPainter(self.pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._placement)
            painter.setPen(self._pen)
            while self._stroke < len(strokes):
                stroke = strokes[self._stroke]
                # The curve through a live stroke's newest point depends on where it goes next.
                known = len(stroke) - (stroke is live)
                while self._point < known:
                    if time.perf_counter() > deadline:
                        return False
                    end = min(self._point + PIECE, known)
                    paint_piece(painter, stroke, self._point, end)
                    self._point = end
                if stroke is live:
                    break
                self._stroke, self._point = self._stroke + 1, 0
        return True


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def paint_piece(painter: QPainter, stroke: Stroke, start: int, end: int) -> None:
    """Each point bends a curve that runs between the middles of its two neighbouring moves."""
    around = stroke.take(range(start - 1, end + 1), axis=0, mode="clip").tolist()
    points = [QPointF(x, y) for x, y in around]
    path = QPainterPath((points[0] + points[1]) / 2)
    for point, following in pairwise(points[1:]):
        path.quadTo(point, (point + following) / 2)
    if path.isEmpty():  # a path of no length paints nothing
        painter.drawPoint(points[0])
    else:
        painter.drawPath(path)
