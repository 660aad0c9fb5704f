"""The page at full height, where a box is dragged out, or steered with the keys."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication

from digitpad.base.language import tr
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import LIGHT, faded, verdict_colour
from digitpad_gui.widgets.boxed_view import outline
from digitpad_gui.widgets.controls import claims_key
from digitpad_gui.widgets.labels import FreeRoom
from digitpad_gui.widgets.zoom_view import ZoomView

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton
KEY_STEP = 6  # pixels that an arrow key moves the box or its corner
FIRST_BOX = QSizeF(72, 36)  # pixels, where there is no number to start from
HALO = 5  # pixels around the selected box, so that the eye finds it on a full page
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_CONFIRMS = Key.Key_Return, Key.Key_Enter


class PageView(ZoomView):
    """The left button picks or drags out a box. The others move a page that is zoomed in on."""

    clicked = Signal(float, float)  # in the page's units
    dragged = Signal(object)  # a Box that nobody had asked for
    asking_changed = Signal(str)  # what a box is wanted for, or ""

    def __init__(self) -> None:
        super().__init__(tr("The page"))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.frame: QRectF | None = None  # the box in the making, in the page's units
        self._anchor: QPointF | None = None
        self._then: Callable[[Box], object] | None = None
        self._is_dragging = False

    def ask_for_box(self, purpose: str, start: Box | None, then: Callable[[Box], object]) -> None:
        middle = QPointF(*self.to_ink(self.rect().toRectF().center()))
        self.frame = QRectF(*start) if start else QRectF(middle, FIRST_BOX / self.zoom)
        self._then = then
        self.setFocus()
        self.asking_changed.emit(purpose)
        self.update()

    def stop_asking(self) -> None:
        was_asking, self.frame, self._then, self._anchor = self._then, None, None, None
        self.update()
        if was_asking:
            self.asking_changed.emit("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor = event.position() if event.button() == LEFT else None
        self._is_dragging = False
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor is None:
            super().mouseMoveEvent(event)
            return
        moved = (event.position() - self._anchor).manhattanLength()
        self._is_dragging |= moved >= QApplication.startDragDistance()
        if self._is_dragging:
            corners = (QPointF(*self.to_ink(point)) for point in (self._anchor, event.position()))
            self.frame = QRectF(*corners).normalized() & self.whole
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        anchor, self._anchor = self._anchor, None
        if anchor is not None and self._is_dragging:
            self._finish()
        elif anchor is not None and not self._then:
            self.clicked.emit(*self.to_ink(anchor))

    def event(self, event: QEvent) -> bool:
        return claims_key(event, Key.Key_Escape) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        if self.frame is not None and key in _ARROWS:
            resizes = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._steer(self.frame, QPointF(*_ARROWS[key]) * KEY_STEP / self.zoom, bool(resizes))
        elif key in _CONFIRMS:
            self._finish()
        elif key == Key.Key_Escape:
            self.stop_asking()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if QApplication.focusWidget() not in (None, self):
            self.stop_asking()

    def paint_tags(self, painter: QPainter, area: QRectF) -> None:
        """They have the light theme's colours, since paper is light in any theme."""
        boxes = [self.pixels_of(tag) for tag in self.tags]
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(faded(verdict_colour(Verdict.SURE, LIGHT), 0.6))
        painter.drawRects(
            [b for t, b in zip(self.tags, boxes, strict=True) if t.verdict is Verdict.SURE]
        )
        painter.restore()
        for tag, box in zip(self.tags, boxes, strict=True):
            if tag.verdict is Verdict.UNSURE:
                painter.fillRect(box, faded(LIGHT.series[1], 0.2))
                outline(painter, box, tag.verdict, LIGHT, width=2)
        if 0 <= self.selected < len(boxes):
            halo = boxes[self.selected].adjusted(-HALO, -HALO, HALO, HALO)
            for pen in QPen(LIGHT.paper, 5), QPen(LIGHT.accent, 3):
                painter.setPen(pen)
                painter.drawRoundedRect(halo, HALO, HALO)
        self._paint_labels(painter, boxes)
        if self.frame is not None:
            painter.setPen(QPen(LIGHT.text, 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(faded(LIGHT.accent, 0.15))
            painter.drawRect(self.placement.mapRect(self.frame))

    def _paint_labels(self, painter: QPainter, boxes: list[QRectF]) -> None:
        painter.setFont(fonts.font(0.85, bold=True))
        metrics = QFontMetrics(painter.font())
        labelled = [(t, b.toAlignedRect()) for t, b in zip(self.tags, boxes, strict=True) if t.text]
        room = FreeRoom(self.rect(), (box.toAlignedRect() for box in boxes if labelled))
        for tag, box in labelled:
            if place := room.take(metrics.size(0, f" {tag.text} "), box, beside=True):
                painter.fillRect(place, verdict_colour(tag.verdict, LIGHT))
                painter.setPen(LIGHT.paper)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, tag.text)

    def _steer(self, frame: QRectF, step: QPointF, resizes: bool) -> None:
        moved = frame.adjusted(0, 0, step.x(), step.y()) if resizes else frame.translated(step)
        if moved.isValid() and self.whole.contains(moved.center()):
            self.frame = moved
            self.bring_into_view(self.placement.mapRect(moved))
            self.update()

    def _finish(self) -> None:
        frame, then = self.frame, self._then or self.dragged.emit
        self.stop_asking()
        if frame is not None and (box := frame & self.whole).isValid():
            then((box.x(), box.y(), box.width(), box.height()))
