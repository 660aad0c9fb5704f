"""What the steps' views have in common: a caption, and a figure that follows the explanation."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.figure import LARGE, MIDDLE, Figure, Sketch
from digitpad_gui.widgets.layout import column


class StepFigure(Figure):
    NEEDS_INK = False

    def __init__(self, explanation: Explanation, name: str, *, takes_keys: bool = False) -> None:
        super().__init__(name, takes_keys=takes_keys)
        self.explanation = explanation

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if self.NEEDS_INK and not self.explanation.has_ink:
            sketch.write(area, "Draw a digit on the pad.", MIDDLE, sketch.colours.muted, LARGE)
        else:
            self.draw_step(sketch, area)

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError


class StepView(QWidget):
    """A hidden view does nothing; it catches up when it is shown."""

    def __init__(self, figure: StepFigure, caption: str) -> None:
        super().__init__()
        self.explanation, self._figure = figure.explanation, figure
        self.caption = controls.caption(caption)
        self.explanation.changed.connect(self._refresh)

    def fill(self, *parts: QWidget | QLayout) -> None:
        column(self, self.caption, *parts)

    def show_controls(self) -> None:
        """Bring the view's own widgets into line with the explanation."""

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.show_controls()
            self._figure.update()
