"""A picture or a stored drawing, with its numbers, words and tables, and digits to pick."""

from functools import reduce

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QImage, QMouseEvent, QPainter, QPen

from digitpad.base.language import tr
from digitpad.ink.strokes import bounding_box
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Number, Reading
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import LIGHT, current_colours, faded, verdict_colour
from digitpad_gui.base.text import with_minus
from digitpad_gui.state.ink import OpenPicture
from digitpad_gui.widgets.boxed_view import Tag, outline
from digitpad_gui.widgets.ink_layer import InkLayer, round_pen
from digitpad_gui.widgets.labels import FreeRoom
from digitpad_gui.widgets.zoom_view import ZoomView

INK_MARGIN, PEN_WIDTH = 32, 4  # pixels; ink needs room for its tags
LEGIBLE = 36  # pixels; digits that would be smaller are zoomed in on from the start
LABELLED = 0.6  # lines of text: beside smaller writing, a label would be all that one sees
LABEL_SCALE = 0.9


class PictureView(ZoomView):
    """A drawing has a box for each digit, as on the pad. A page has one for each number."""

    browse_requested = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Picture"))
        self._picture: OpenPicture | None = None
        self._layer: InkLayer | None = None
        self._labels: list[tuple[Tag, QRect]] | None = None
        self._is_busy = False
        self.outlines: list[Tag] = []  # of a page's numbers and words, the most telling first
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_picture(self, picture: OpenPicture | None) -> None:
        shown, self._picture = self._picture, picture
        self.outlines = _outlines(picture.reading) if picture and not picture.strokes else []
        self.setToolTip(tr("Click a digit. Scroll or press + and − to zoom.") if picture else "")
        if picture is None:
            self.show_image(QImage(), QRectF())
        elif shown and picture.looks_like(shown):  # read again: the user's zoom stays
            self.placed()
            self.update()
        else:
            whole = bounding_box(picture.strokes) if picture.strokes else (0, 0, *picture.size)
            self.show_image(QImage.fromData(picture.jpeg), QRectF(*whole), picture.reading.rotation)

    def set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self.update()

    @property
    def labels(self) -> list[tuple[Tag, QRect]]:
        """Those that there is room for at this zoom, with their places."""
        if self._labels is None:
            metrics = QFontMetrics(fonts.font(LABEL_SCALE, bold=True))
            boxes = [(tag, self.pixels_of(tag).toAlignedRect()) for tag in self.outlines]
            boxes = [(tag, box) for tag, box in boxes if box.intersects(self.rect())]
            room = FreeRoom(self.rect().adjusted(4, 4, -4, -4), (box for _, box in boxes))
            self._labels = []
            for tag, box in boxes:
                if tag.text and box.height() - 2 * self.box_margin >= LABELLED * metrics.height():
                    size = QSize(metrics.horizontalAdvance(tag.text) + 6, metrics.height())
                    if place := room.take(size, box):
                        self._labels.append((tag, place))
        return self._labels

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._picture is None:
            self.browse_requested.emit()
        else:
            super().mousePressEvent(event)

    def fit(self) -> None:
        """Show the whole, or only the writing where that would be too small to see."""
        area, zoom = self.whole, self.least_zoom()
        digits = self._picture.reading.digits if self._picture else []
        boxes = [QRectF(*digit.box) for digit in digits]
        tallest = max((self.upright(box).height() for box in boxes), default=0)
        if 0 < zoom * tallest < LEGIBLE:
            area = reduce(QRectF.united, boxes)
            zoom = max(zoom, min(self.zoom_for(area, INK_MARGIN / 2), 2 * LEGIBLE / tallest))
        self.centre_on(area, zoom)

    def least_zoom(self) -> float:
        is_drawing = self.image.isNull()
        return self.zoom_for(self.whole, INK_MARGIN) if is_drawing else super().least_zoom()

    def placed(self) -> None:
        super().placed()
        self._layer = self._labels = None
        if self._picture and self._picture.strokes:
            pen = round_pen(current_colours().text, PEN_WIDTH / self.zoom)
            self._layer = InkLayer(self.size(), self.devicePixelRatio(), self.placement, pen)

    def paint_content(self, painter: QPainter) -> None:
        super().paint_content(painter)
        if self._picture and self._layer:
            if not self._layer.catch_up(self._picture.strokes, None):
                self.update()
            painter.drawPixmap(0, 0, self._layer.pixmap)
        elif self._is_busy and not self._picture:
            self.paint_hint(painter, tr("Reading the picture…"), "")
        elif not self._picture:
            self.paint_hint(
                painter, tr("Drop a picture here"), tr("or paste one, or click to open one")
            )

    def paint_tags(self, painter: QPainter, area: QRectF) -> None:
        """On a picture they have the light theme's colours, since paper is light in any theme."""
        if not self._picture or self._picture.strokes:
            super().paint_tags(painter, area)
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(faded(LIGHT.series[2], 0.7), 1))
        for table in self._picture.reading.tables:
            cells = (cell for row in table.rows for cell in row)
            painter.drawRects([self.placement.mapRect(QRectF(*cell.box)) for cell in cells])
        for tag in self.outlines:
            outline(painter, self.pixels_of(tag), tag.verdict, LIGHT)
        if self.tags:
            picked = self.tags[self.selected]
            painter.fillRect(self.pixels_of(picked), faded(LIGHT.accent, 0.18))
            outline(painter, self.pixels_of(picked), picked.verdict, LIGHT, width=2)
        for tag, place in self.labels:
            is_number = tag.verdict is not Verdict.NOT_A_DIGIT
            colour = verdict_colour(tag.verdict, LIGHT)
            painter.fillRect(place, colour if is_number else faded(LIGHT.paper, 0.85))
            painter.setFont(fonts.font(LABEL_SCALE, bold=is_number))
            painter.setPen(LIGHT.paper if is_number else colour)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, tag.text)


def _outlines(reading: Reading) -> list[Tag]:
    """Doubts first, then the other numbers, then the words. Printed numbers need no label."""
    pickable = set(reading.digits)

    def tag(number: Number) -> Tag:
        if not pickable.issuperset(number.digits):
            return Tag(number.box, "", Verdict.NOT_A_DIGIT)
        mark = "?" * (number.verdict is Verdict.UNSURE)
        return Tag(number.box, with_minus(number.text) + mark, number.verdict)

    numbers = sorted(map(tag, reading.numbers), key=lambda tag: tag.verdict is not Verdict.UNSURE)
    return numbers + [Tag(word.box, word.text, Verdict.NOT_A_DIGIT) for word in reading.words]
