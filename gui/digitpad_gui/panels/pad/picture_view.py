"""A picture or a stored drawing with a box around each digit, to zoom into and drag about."""

from functools import reduce

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QTransform, QWheelEvent

from digitpad.ink.strokes import bounding_box
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.spacing import GAP
from digitpad_gui.state.ink import OpenPicture
from digitpad_gui.widgets.boxed_view import BoxedView, Tag
from digitpad_gui.widgets.ink_layer import InkLayer, round_pen

BLOCKY_ZOOM = 4  # a picture enlarged this much is about its pixels, so they stay square
INK_MARGIN, PEN_WIDTH = 32, 4  # pixels; ink needs room for its tags
LEGIBLE = 36  # pixels; digits that would be smaller are zoomed in on from the start
ZOOM_STEP, MAX_ZOOM = 1.25, 16  # for a notch of the wheel; against the whole picture
NOTCH = 120  # of the eighths of a degree in which Qt measures the wheel
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1}


class PictureView(BoxedView):
    browse_requested = Signal()

    def __init__(self) -> None:
        super().__init__("Picture")
        self._picture: OpenPicture | None = None
        self._image = self._fitted = QImage()
        self._fitted_to = QRectF()
        self._layer: InkLayer | None = None
        self._whole = QRectF()  # in the ink's units
        self._grip = QPointF()
        self._is_busy = False
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_picture(self, picture: OpenPicture | None) -> None:
        shown = self._picture
        if picture and shown and picture.reopen is shown.reopen and picture.jpeg == shown.jpeg:
            self._picture = picture  # read again: the user's zoom stays
            return
        self._picture, self._image = picture, QImage.fromData(picture.jpeg if picture else b"")
        self.setToolTip("Click a digit. Scroll or press + and − to zoom." if picture else "")
        if picture:
            self._whole = QRectF(
                *(bounding_box(picture.strokes) if picture.strokes else (0, 0, *picture.size))
            )
        self.fit()

    def show_tags(self, tags: list[Tag], selected: int) -> None:
        was_picked = selected != self.selected
        super().show_tags(tags, selected)
        if was_picked and tags:
            box, view = self.pixels_of(tags[selected]), self.rect().toRectF()
            if not view.intersects(box):
                self._shift(view.center() - box.center())

    def set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        if self._picture is None:
            self.browse_requested.emit()
        elif (index := self.tag_at(event.position())) is not None:
            self.picked.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._shift(event.position() - self._grip)
        self._grip = event.position()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / NOTCH, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in _ZOOM_KEYS:
            about = self.pixels_of(self.tags[self.selected]) if self.tags else self.rect().toRectF()
            self._zoom(_ZOOM_KEYS[event.text()], about.center())
        else:
            super().keyPressEvent(event)

    def paint_content(self, painter: QPainter) -> None:
        painter.setClipRect(self._room(GAP / 2))
        if self._picture and self._layer:
            if not self._layer.catch_up(self._picture.strokes, None):
                self.update()
            painter.drawPixmap(0, 0, self._layer.pixmap)
        elif self._picture:
            painter.drawImage(self._fitted_to, self._fitted)
        elif self._is_busy:
            self.paint_hint(painter, "Reading the picture…", "")
        else:
            self.paint_hint(painter, "Drop a picture here", "or paste one, or click to open one")

    def fit(self) -> None:
        """Show the whole, or only the writing where that would be too small to see."""
        area, zoom = self._whole, self._least_zoom()
        digits = self._picture.reading.digits if self._picture else []
        boxes = [QRectF(*digit.box) for digit in digits]
        tallest = max((box.height() for box in boxes), default=0)
        if 0 < zoom * tallest < LEGIBLE:
            area = reduce(QRectF.united, boxes)
            zoom = max(zoom, min(self._zoom_for(area, INK_MARGIN / 2), 2 * LEGIBLE / tallest))
        self._place(zoom, self.rect().toRectF().center() - area.center() * zoom)

    def _room(self, margin: float) -> QRectF:
        return self.rect().toRectF().adjusted(margin, margin, -margin, -margin)

    def _zoom_for(self, area: QRectF, margin: float) -> float:
        room = self._room(margin).size().expandedTo(QSizeF(1, 1))
        return 1 / (max(area.width() / room.width(), area.height() / room.height()) or 1)

    def _least_zoom(self) -> float:
        return self._zoom_for(self._whole, INK_MARGIN if self._image.isNull() else GAP)

    def _zoom(self, steps: float, about: QPointF) -> None:
        least = self._least_zoom()
        zoom = min(max(self.placement.m11() * ZOOM_STEP**steps, least), MAX_ZOOM * least)
        self._place(zoom, about - QPointF(*self.to_ink(about)) * zoom)

    def _shift(self, offset: QPointF) -> None:
        self._place(self.placement.m11(), self.placement.map(QPointF()) + offset)

    def _place(self, zoom: float, origin: QPointF) -> None:
        """It is centred while it fits, and beyond that it cannot be dragged out of view."""
        room, middle = self._room(GAP), self._whole.center() * zoom
        slack = (self._whole.size() * zoom - room.size()).expandedTo(QSizeF(0, 0)) / 2
        offset = origin + middle - room.center()
        offset.setX(min(max(offset.x(), -slack.width()), slack.width()))
        offset.setY(min(max(offset.y(), -slack.height()), slack.height()))
        origin = room.center() + offset - middle
        self.placement = QTransform(zoom, 0, 0, zoom, origin.x(), origin.y())
        self._layer = None
        if self._picture and self._picture.strokes:
            pen = round_pen(current_colours().text, PEN_WIDTH / zoom)
            self._layer = InkLayer(self.size(), self.devicePixelRatio(), self.placement, pen)
        elif not self._image.isNull():
            self._scale_what_is_in_view()
        self.update()

    def _scale_what_is_in_view(self) -> None:
        """Ahead of painting, whose own scaling would drop a pen's thin lines."""
        image, modes = self._image, Qt.TransformationMode
        to_original = self._whole.width() / image.width(), self._whole.height() / image.height()
        to_view = QTransform.fromScale(*to_original) * self.placement
        part: QRect = to_view.inverted()[0].mapRect(self._room(0)).toAlignedRect() & image.rect()
        self._fitted_to = to_view.mapRect(part.toRectF())
        size = (self._fitted_to.size() * self.devicePixelRatio()).expandedTo(QSizeF(1, 1)).toSize()
        is_blocky = self.placement.m11() > BLOCKY_ZOOM
        mode = modes.FastTransformation if is_blocky else modes.SmoothTransformation
        self._fitted = image.copy(part).scaled(size, mode=mode)
