"""Figures that are painted by hand, and that grow with their room, type and all."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.widgets.images import to_qimage
from digitpad_gui.widgets.slides import Table

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
MIDDLE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
TINY, SMALL, BODY, LARGE, HUGE = 8, 12, 13, 16, 24  # sizes of type, in a figure's own units
MIN_ZOOM = 0.75  # any smaller and the type is hard to read, so the page scrolls instead
SVG_PIXELS = 560  # a picture is enlarged to this in an SVG file, whose readers would blur it

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@cache
def _type(size: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = fonts.pixel_font(size, bold=bold)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that columns line up
    return font, QFontMetricsF(font)


def text_width(text: str, size: int = BODY, bold: bool = False) -> float:
    return _type(size, bold)[1].horizontalAdvance(text)


def elided(text: str, width: float, size: int = BODY) -> str:
    """For a name of the user's, which can be of any length."""
    return _type(size, True)[1].elidedText(text, Qt.TextElideMode.ElideMiddle, width)


class Sketch:
    """The few marks that figures are made of. It remembers the words that it wrote."""

    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.colours = current_colours()
        self.words: list[str] = []

    def write(
        self,
        box: QRectF,
        text: str,
        align: Qt.AlignmentFlag = MIDDLE,
        colour: QColor | None = None,
        size: int = BODY,
        bold: bool = False,
    ) -> None:
        """A line that is too long for its box gets smaller type. An empty box is just a place."""
        self.words.append(text)
        font, metrics = _type(size, bold)
        if box.width() > 0 and not align & Qt.TextFlag.TextWordWrap:
            needed = metrics.size(0, text).width()
            if needed > box.width():
                font, _ = _type(max(int(size * box.width() / needed), TINY), bold)
        self.painter.setFont(font)
        self.painter.setPen(colour or self.colours.text)
        self.painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def note(self, box: QRectF, text: str, align: Qt.AlignmentFlag = MIDDLE) -> None:
        self.write(box, text, align, self.colours.muted, SMALL)

    def titled(self, box: QRectF, title: str, note: str, align: Qt.AlignmentFlag = MIDDLE) -> None:
        top, bottom = rows(box, [0, 0])
        self.write(top, title, align, bold=True)
        self.note(bottom, note, align)

    def paragraph(self, box: QRectF, text: str, colour: QColor | None = None) -> None:
        align = Qt.AlignmentFlag(LEFT | Qt.TextFlag.TextWordWrap)
        self.write(box, text, align, colour or self.colours.muted, SMALL)

    def save(self) -> None:
        self.painter.save()

    def restore(self) -> None:
        self.painter.restore()

    def translate(self, x: float, y: float) -> None:
        self.painter.translate(x, y)

    def rotate(self, degrees: float) -> None:
        self.painter.rotate(degrees)

    def block(self, box: QRectF, colour: QColor, radius: float = 3) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRoundedRect(box.normalized(), radius, radius)

    def bar(self, track: QRectF, start: float, end: float, colour: QColor) -> None:
        """Fill `track` between two shares of its width."""
        width = track.width()
        self.block(track.adjusted(start * width, 0, (end - 1) * width, 0), colour, 2)

    def gauge(self, track: QRectF, share: float, colour: QColor) -> None:
        self.block(track, self.colours.track, 2)
        self.bar(track, 0, share, colour)

    def outline(self, box: QRectF, colour: QColor, width: float = 1, dashed: bool = False) -> None:
        self.painter.setPen(_pen(colour, width, dashed))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(box, 2, 2)

    def line(self, line: QLineF, colour: QColor | None = None, dashed: bool = False) -> None:
        self.painter.setPen(_pen(colour or self.colours.line, 1, dashed))
        self.painter.drawLine(line)

    def curve(self, points: list[QPointF], colour: QColor) -> None:
        self.painter.setPen(_pen(colour, 1.6, dashed=False))
        self.painter.drawPolyline(QPolygonF(points))

    def dot(self, centre: QPointF, colour: QColor, radius: float = 5) -> None:
        self.painter.setPen(QPen(self.colours.paper, 1.2))
        self.painter.setBrush(colour)
        self.painter.drawEllipse(centre, radius, radius)

    def dots(self, centres: list[QPointF], colour: QColor, radius: float) -> None:
        pen = QPen(colour, 2 * radius)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self.painter.setPen(pen)
        self.painter.drawPoints(QPolygonF(centres))

    def picture(self, box: QRectF, pixels: NDArray[np.uint8]) -> None:
        if self.painter.paintEngine().type() == QPaintEngine.Type.SVG:
            times = math.ceil(SVG_PIXELS / max(pixels.shape[:2]))
            pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
        self.painter.drawImage(box, to_qimage(pixels))
        self.outline(box, self.colours.line)


class Figure(QWidget):
    """`draw` works in units of which the widget holds at least `ROOM`, whatever its real size."""

    ROOM = QSize(660, 400)

    def __init__(self, name: str, *, takes_keys: bool = False) -> None:
        super().__init__(accessibleName=name)
        self._words: list[str] = []
        self.is_on_slide = False  # where marks of focus and hints on what to click are out of place
        self.setMinimumSize(self.ROOM * MIN_ZOOM)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        if takes_keys:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def zoom(self) -> float:
        return min(self.width() / self.ROOM.width(), self.height() / self.ROOM.height())

    @property
    def area(self) -> QRectF:
        # One unit is left all round, so that outlines are not cut in half.
        return QRectF(1, 1, self.width() / self.zoom - 2, self.height() / self.zoom - 2)

    def place_of(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.zoom

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError

    def table(self) -> Table:
        """The numbers behind the figure. Those of a figure that has only words are its words."""
        return [[word] for word in ["text", *self._words]]

    def paint_slide(self, painter: QPainter) -> None:
        self.is_on_slide = True
        try:
            self._paint(painter)
        finally:
            self.is_on_slide = False

    def hasFocus(self) -> bool:
        return super().hasFocus() and not self.is_on_slide

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter)
        # A screen reader gets everything that is written in the figure, in order.
        self.setAccessibleDescription("; ".join(self._words))

    def _paint(self, painter: QPainter) -> None:
        painter.scale(self.zoom, self.zoom)
        sketch = Sketch(painter)
        self.draw(sketch, self.area)
        self._words = sketch.words


def columns(box: QRectF, widths: list[float], gap: float = 0) -> list[QRectF]:
    """Cut `box` from left to right. Widths of 0 share what the others leave."""
    spare = (box.width() - sum(widths) - gap * (len(widths) - 1)) / max(widths.count(0), 1)
    parts, left = [], box.left()
    for width in widths:
        parts.append(QRectF(left, box.top(), width or spare, box.height()))
        left += parts[-1].width() + gap
    return parts


def rows(box: QRectF, heights: list[float], gap: float = 0) -> list[QRectF]:
    """`columns`, from top to bottom."""
    parts = columns(QRectF(box.top(), box.left(), box.height(), box.width()), heights, gap)
    return [QRectF(part.top(), part.left(), part.height(), part.width()) for part in parts]


def cell(column: QRectF, row: QRectF) -> QRectF:
    return QRectF(column.left(), row.top(), column.width(), row.height())


def centred(box: QRectF, width: float, height: float) -> QRectF:
    return QRectF(box.center().x() - width / 2, box.center().y() - height / 2, width, height)


def strip(box: QRectF, height: float) -> QRectF:
    return centred(box, box.width(), height)


def square(box: QRectF) -> QRectF:
    side = min(box.width(), box.height())
    return centred(box, side, side)


def tiles(box: QRectF, count: int, extra: float, gap: float) -> list[QRectF]:
    """The largest squares that fit in `box`, row by row, each with `extra` height for words."""

    def side(across: int) -> float:
        down = math.ceil(count / across)
        return min((box.width() + gap) / across, (box.height() + gap) / down - extra) - gap

    # Rows that are all full look better than squares that are a little larger.
    across = max(range(1, count + 1), key=lambda n: side(n) * (1 if count % n else 1.25))
    down, width = math.ceil(count / across), side(across)
    whole = centred(box, across * (width + gap) - gap, down * (width + extra + gap) - gap)
    lines = rows(whole, [0] * down, gap)
    return [place for line in lines for place in columns(line, [0] * across, gap)][:count]


def axes(
    box: QRectF, x_range: tuple[float, float], y_range: tuple[float, float]
) -> Callable[[float, float], QPointF]:
    """Where a point of a graph lies in `box`. One that is out of range stays on the edge."""

    def share(value: float, low: float, high: float) -> float:
        return min(max((value - low) / (high - low), 0), 1)

    return lambda x, y: QPointF(
        box.left() + share(x, *x_range) * box.width(),
        box.bottom() - share(y, *y_range) * box.height(),
    )


def _pen(colour: QColor, width: float, dashed: bool) -> QPen:
    return QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
