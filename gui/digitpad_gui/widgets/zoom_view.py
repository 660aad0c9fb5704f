"""A picture under its boxes, set upright, to zoom into and drag about."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QTransform, QWheelEvent

from digitpad_gui.base.spacing import GAP
from digitpad_gui.widgets.boxed_view import BoxedView, Tag

BLOCKY_ZOOM = 4  # a picture enlarged this much is about its pixels, so they stay square
ZOOM_STEP, MAX_ZOOM = 1.25, 16  # for a notch of the wheel; against the whole picture
NOTCH = 120  # of the eighths of a degree in which Qt measures the wheel
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1}


class ZoomView(BoxedView):
    """Boxes stay in the picture's own units, and `placement` turns them with it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.image = self._fitted = QImage()
        self.whole = QRectF()  # in the picture's own units
        self._turn = QTransform()
        self._fitted_to: QRectF | None = None
        self._grip = QPointF()

    def show_image(self, image: QImage, whole: QRectF, rotation: int = 0) -> None:
        """`rotation` is the clockwise turn, in degrees, that makes it upright."""
        self.image, self.whole, self._turn = image, whole, QTransform().rotate(rotation)
        self.fit()

    def show_tags(self, tags: list[Tag], selected: int) -> None:
        """All is painted again: on a full page that is quicker than finding what has changed."""
        was_picked, self.tags, self.selected = selected != self.selected, tags, selected
        self.update()
        if was_picked and 0 <= selected < len(tags):
            self.bring_into_view(self.pixels_of(tags[selected]))

    def bring_into_view(self, pixels: QRectF) -> None:
        view = self.rect().toRectF()
        if not view.contains(pixels):
            self._shift(view.center() - pixels.center())

    def fit(self) -> None:
        self.centre_on(self.whole, self.least_zoom())

    def centre_on(self, area: QRectF, zoom: float) -> None:
        self._place(zoom, self.rect().toRectF().center() - self._turn.map(area.center()) * zoom)

    def upright(self, area: QRectF) -> QRectF:
        return self._turn.mapRect(area)

    def zoom_for(self, area: QRectF, margin: float) -> float:
        room, area = self._room(margin).size().expandedTo(QSizeF(1, 1)), self.upright(area)
        return 1 / (max(area.width() / room.width(), area.height() / room.height()) or 1)

    def least_zoom(self) -> float:
        return self.zoom_for(self.whole, GAP)

    def zoom_by(self, steps: float, about: QPointF | None = None) -> None:
        """About a place in the view, or else about the picked box."""
        if about is None:
            is_picked = 0 <= self.selected < len(self.tags)
            box = self.pixels_of(self.tags[self.selected]) if is_picked else self.rect().toRectF()
            about = box.center()
        least = self.least_zoom()
        zoom = min(max(self.zoom * ZOOM_STEP**steps, least), MAX_ZOOM * least)
        self._place(zoom, about - self._turn.map(QPointF(*self.to_ink(about))) * zoom)

    def placed(self) -> None:
        """Drop whatever was worked out for the `placement` before."""
        self._fitted_to = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        if (index := self.tag_at(event.position())) is not None:
            self.picked.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._shift(event.position() - self._grip)
        self._grip = event.position()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(event.angleDelta().y() / NOTCH, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[event.text()])
        else:
            super().keyPressEvent(event)

    def paint_content(self, painter: QPainter) -> None:
        painter.setClipRect(self._room(GAP / 2))
        if not self.image.isNull():
            self._fitted_to = self._fitted_to or self._scale_what_is_in_view()
            painter.drawImage(self._fitted_to, self._fitted)

    def _room(self, margin: float) -> QRectF:
        return self.rect().toRectF().adjusted(margin, margin, -margin, -margin)

    def _shift(self, offset: QPointF) -> None:
        self._place(self.zoom, self.placement.map(QPointF()) + offset)

    def _place(self, zoom: float, origin: QPointF) -> None:
        """It is centred while it fits, and beyond that it cannot be dragged out of view."""
        room, whole = self._room(GAP), self.upright(self.whole)
        middle = whole.center() * zoom
        slack = (whole.size() * zoom - room.size()).expandedTo(QSizeF(0, 0)) / 2
        offset = origin + middle - room.center()
        offset.setX(min(max(offset.x(), -slack.width()), slack.width()))
        offset.setY(min(max(offset.y(), -slack.height()), slack.height()))
        origin = room.center() + offset - middle
        self.placement = self._turn * QTransform(zoom, 0, 0, zoom, origin.x(), origin.y())
        self.placed()
        self.update()

    def _scale_what_is_in_view(self) -> QRectF:
        """Gives its place. The painter's own scaling would drop a pen's thin lines."""
        image, modes = self.image, Qt.TransformationMode
        to_original = self.whole.width() / image.width(), self.whole.height() / image.height()
        to_view = QTransform.fromScale(*to_original) * self.placement
        part: QRect = to_view.inverted()[0].mapRect(self._room(0)).toAlignedRect() & image.rect()
        place = to_view.mapRect(part.toRectF())
        size = (self.upright(place).size() * self.devicePixelRatio()).expandedTo(QSizeF(1, 1))
        is_blocky = self.zoom * to_original[0] > BLOCKY_ZOOM
        mode = modes.FastTransformation if is_blocky else modes.SmoothTransformation
        self._fitted = image.copy(part).scaled(size.toSize(), mode=mode).transformed(self._turn)
        return place
