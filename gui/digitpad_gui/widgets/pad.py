"""The pad."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from digitpad_gui.drawing import PAGE_SIZE, Drawing


class Pad(QWidget):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self.drawing = drawing
        self.setFixedSize(330, 330)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point: QPointF = event.position() * PAGE_SIZE / self.height()
        self.drawing.add_point(point.x(), point.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drawing.lift_pen()
