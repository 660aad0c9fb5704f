"""The pad. Qt turns a pen's and a finger's events into a mouse's, so one set of handlers serves."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPointingDevice, QTransform

from digitpad.base.language import tr
from digitpad.ink.pointing import stroke_at
from digitpad.ink.strokes import bounding_box
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.state.pad_strokes import PAD_HEIGHT, PadStrokes
from digitpad_gui.widgets.boxed_view import BoxedView
from digitpad_gui.widgets.ink_layer import InkLayer, paint_piece, round_pen

# Only for the eye: the network's frame is redrawn with a pen of its own.
PEN_WIDTH, WIDE_PEN_WIDTH = 13.0, 7.0
JITTER = 3.5  # pixels; a press that strays less is a dot, which framing would blow up to a stroke
ERASER_REACH = 12.0  # pixels
FOOT = 0.15  # of a digit's box: a click this low is a decimal point tucked under a 7 or a 9


class Pad(BoxedView):
    def __init__(self, ink: PadStrokes, *, is_wide: bool) -> None:
        super().__init__(tr("Pad for a number") if is_wide else tr("Pad for a digit"))
        self.ink, self._is_wide = ink, is_wide
        self._pen_width = WIDE_PEN_WIDTH if is_wide else PEN_WIDTH
        self._hint = ""
        self._layer: InkLayer | None = None
        self._stored_digit: QImage | None = None
        self._stored_digit_caption = ""
        self._anchor: QPointF | None = None  # where the press was, until the pointer leaves it
        self._erases = self._is_drawing = False
        self.set_erasing(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        ink.grew.connect(self._on_growth)
        ink.lifted.connect(self._on_lift)
        ink.edited.connect(self.fit)

    def set_hint(self, hint: str) -> None:
        """What the empty pad asks for, if not digits."""
        if hint != self._hint:
            self._hint = hint
            self.update()

    def set_erasing(self, erases: bool) -> None:
        self._erases = erases
        self.setCursor(Qt.CursorShape.PointingHandCursor if erases else Qt.CursorShape.CrossCursor)

    def show_stored_digit(self, image: QImage | None, caption: str = "") -> None:
        if image is not None or self._stored_digit is not None:
            self._stored_digit, self._stored_digit_caption = image, caption
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_drawing or self._erase_with(event):
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor, self._is_drawing = event.position(), True
            if self._tag_to_pick(self._anchor) is None:
                self._add_point(self._anchor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_drawing:
            self._erase_with(event)
            return
        if self._anchor is not None:
            offset = event.position() - self._anchor
            if QPointF.dotProduct(offset, offset) <= JITTER**2:
                return
            if self.ink.live is None:
                self._add_point(self._anchor)
            self._anchor = None
        self._add_point(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._is_drawing:
            return
        self._is_drawing = False
        if self.ink.live is not None:
            self.ink.lift_pen()
        elif self._anchor is not None and (index := self._tag_to_pick(self._anchor)) is not None:
            self.picked.emit(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # a quick second stroke arrives as a double click

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.ink.lift_pen()  # the release will go to another window

    def paint_content(self, painter: QPainter) -> None:
        if self._stored_digit is not None:
            self._paint_stored_digit(painter, self._stored_digit)
        elif self.ink.strokes:
            self._paint_ink(painter)
        elif self._is_wide:
            self.paint_hint(
                painter,
                self._hint or tr("Write a number here"),
                tr("Then click a digit to see its bars"),
            )
        else:
            self.paint_hint(
                painter,
                self._hint or tr("Draw a digit here"),
                tr("with a mouse, a pen or a finger"),
            )

    def _paint_ink(self, painter: QPainter) -> None:
        pen, live = round_pen(current_colours().text, self._pen_width), self.ink.live
        ratio = self.devicePixelRatio()
        if self._layer is None or self._layer.pixmap.devicePixelRatio() != ratio:
            self._layer = InkLayer(self.size(), ratio, self.placement, pen)
        if not self._layer.catch_up(self.ink.finished, live):
            self.update()
        painter.drawPixmap(0, 0, self._layer.pixmap)
        if live is not None:
            painter.setTransform(self.placement)
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            paint_piece(painter, live, len(live) - 1, len(live))
            painter.resetTransform()

    def _paint_stored_digit(self, painter: QPainter, image: QImage) -> None:
        footer = 2.2 * self.fontMetrics().height()
        side = self.height() - footer - MARGIN
        painter.drawImage(QRectF((self.width() - side) / 2, MARGIN, side, side), image)
        painter.setPen(current_colours().muted)
        painter.setFont(fonts.font(0.92))
        below = QRectF(0, self.height() - footer, self.width(), footer)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._stored_digit_caption)

    def _on_growth(self) -> None:
        """A move bends only the end of the stroke, and a small repaint is a quick one."""
        live = self.ink.live
        if live is None or len(live) == 1:
            self.update()
        else:
            reach = self._pen_width
            tip = QRectF(*bounding_box([live[-4:]])).adjusted(-reach, -reach, reach, reach)
            self.update(self.placement.mapRect(tip).toAlignedRect())

    def _on_lift(self) -> None:
        self._is_drawing = False  # an undo or a clear can end a stroke before the release does
        self.update()

    def fit(self) -> None:
        zoom = self.height() / PAD_HEIGHT
        if self.ink.strokes:
            # Ink that was written in a wider window stays in view.
            left, _, width, _ = bounding_box(self.ink.strokes)
            zoom = min(zoom, self.width() / max(left + width, 1))
        zoom = zoom or 1  # a pad that is out of view can have no size
        self.placement = QTransform.fromScale(zoom, zoom)
        self.box_margin = zoom * self._pen_width / 2 + 3
        self._layer = None
        self.update()

    def _add_point(self, position: QPointF) -> None:
        # A pointer that leaves the pad slides along its edge: what is read is what is seen.
        x, y = min(max(position.x(), 0), self.width()), min(max(position.y(), 0), self.height())
        self.ink.add_point(*self.to_ink(QPointF(x, y)))

    def _erase_with(self, event: QMouseEvent) -> bool:
        """Erase the stroke under the pointer, if it is an eraser."""
        is_eraser = (
            self._erases
            or bool(event.buttons() & Qt.MouseButton.RightButton)
            or event.pointerType() == QPointingDevice.PointerType.Eraser
        )
        index = self._stroke_at(event.position(), ERASER_REACH) if is_eraser else None
        if index is not None and event.buttons():
            self.ink.erase(index)
        return is_eraser

    def _stroke_at(self, position: QPointF, reach: float) -> int | None:
        return stroke_at(self.ink.finished, self.to_ink(position), reach / self.placement.m11())

    def _tag_to_pick(self, position: QPointF) -> int | None:
        if (index := self.tag_at(position)) is None:
            return None
        box = self.pixels_of(self.tags[index])
        is_low = position.y() > box.bottom() - FOOT * box.height()
        return None if is_low and self._stroke_at(position, self.box_margin) is None else index
