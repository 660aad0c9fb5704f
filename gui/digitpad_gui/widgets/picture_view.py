"""A picture, fitted to its card, with a box around each digit."""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QResizeEvent, QTransform

from digitpad_gui import theme
from digitpad_gui.widgets.boxed_view import BoxedView

BLOCKY_ZOOM = 4  # a picture enlarged this much is about its pixels, so they stay square


class PictureView(BoxedView):
    browse_requested = Signal()

    def __init__(self) -> None:
        super().__init__("Picture")
        self._image = self._fitted = QImage()
        self._size = QSizeF()
        self._is_busy = False
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_picture(self, image: QImage, size: tuple[int, int]) -> None:
        """`size` is that of the original, which the boxes refer to. A null image shows a hint."""
        self._image, self._size = image, QSizeF(*size)
        self._fit()

    def set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._image.isNull():
            self.browse_requested.emit()
        elif (index := self.tag_at(event.position())) is not None:
            self.picked.emit(index)

    def paint_content(self, painter: QPainter) -> None:
        if not self._image.isNull():
            painter.drawImage(self._frame(), self._fitted)
        elif self._is_busy:
            self.paint_hint(painter, "Reading the picture…", "")
        else:
            self.paint_hint(painter, "Drop a picture here", "or paste one, or click to open one")

    def _frame(self) -> QRectF:
        return self.placement.mapRect(QRectF(0, 0, self._size.width(), self._size.height()))

    def _fit(self) -> None:
        if not self._image.isNull():
            room = QRectF(self.rect()).adjusted(theme.GAP, theme.GAP, -theme.GAP, -theme.GAP)
            zoom = min(room.width() / self._size.width(), room.height() / self._size.height())
            spare = (self.size().toSizeF() - self._size * zoom) / 2
            self.placement = QTransform(zoom, 0, 0, zoom, spare.width(), spare.height())
            modes = Qt.TransformationMode
            self._fitted = self._image.scaled(
                (self._frame().size() * self.devicePixelRatio()).expandedTo(QSizeF(1, 1)).toSize(),
                mode=modes.FastTransformation if zoom > BLOCKY_ZOOM else modes.SmoothTransformation,
            )
        self.update()
