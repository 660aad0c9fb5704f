"""A picture or a stored drawing, fitted to its card, with a box around each digit."""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QTransform

from digitpad.ink.strokes import bounding_box
from digitpad_gui import theme
from digitpad_gui.desk import ReadPage
from digitpad_gui.widgets.boxed_view import BoxedView
from digitpad_gui.widgets.ink_layer import InkLayer, round_pen

BLOCKY_ZOOM = 4  # a picture enlarged this much is about its pixels, so they stay square
INK_MARGIN, PEN_WIDTH = 32, 4  # pixels; a drawing needs room for its tags


class PictureView(BoxedView):
    browse_requested = Signal()

    def __init__(self) -> None:
        super().__init__("Picture")
        self._page: ReadPage | None = None
        self._image = self._fitted = QImage()
        self._layer: InkLayer | None = None
        self._is_busy = False
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_page(self, page: ReadPage | None) -> None:
        self._page, self._image = page, QImage.fromData(page.jpeg if page else b"")
        self.fit()

    def set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._page is None:
            self.browse_requested.emit()
        elif (index := self.tag_at(event.position())) is not None:
            self.picked.emit(index)

    def paint_content(self, painter: QPainter) -> None:
        if self._page and self._layer:
            if not self._layer.catch_up(self._page.strokes, None):
                self.update()
            painter.drawPixmap(0, 0, self._layer.pixmap)
        elif self._page:
            painter.drawImage(self.placement.mapRect(QRectF(0, 0, *self._page.size)), self._fitted)
        elif self._is_busy:
            self.paint_hint(painter, "Reading the picture…", "")
        else:
            self.paint_hint(painter, "Drop a picture here", "or paste one, or click to open one")

    def fit(self) -> None:
        page, ratio = self._page, self.devicePixelRatio()
        self._layer, self._fitted = None, QImage()
        if page and page.strokes:
            zoom = self._centre(QRectF(*bounding_box(page.strokes)), INK_MARGIN)
            pen = round_pen(theme.colours().text, PEN_WIDTH / zoom)
            self._layer = InkLayer(self.size(), ratio, self.placement, pen)
        elif page and page.jpeg:
            zoom, modes = self._centre(QRectF(0, 0, *page.size), theme.GAP), Qt.TransformationMode
            self._fitted = self._image.scaled(
                (QSizeF(*page.size) * zoom * ratio).expandedTo(QSizeF(1, 1)).toSize(),
                mode=modes.FastTransformation if zoom > BLOCKY_ZOOM else modes.SmoothTransformation,
            )
        self.update()

    def _centre(self, area: QRectF, margin: float) -> float:
        """Place `area` of the ink's units as large as it fits, and give the zoom."""
        room = QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)
        zoom = 1 / (max(area.width() / room.width(), area.height() / room.height()) or 1)
        shift = room.center() - area.center() * zoom
        self.placement = QTransform(zoom, 0, 0, zoom, shift.x(), shift.y())
        return zoom
