"""What the steps' views have in common: a caption, and a figure that follows the explanation."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from digitpad.base.language import tr
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.figure import LARGE, MIDDLE, Figure, Sketch, text_width
from digitpad_gui.widgets.layout import column
from digitpad_gui.widgets.slides import Table

WIDEST_NAME = 76  # of a class, in a column of them; a longer one loses its end


def names_width(names: Iterable[str]) -> float:
    return min(max(text_width(name, bold=True) for name in names) + 4, WIDEST_NAME)


class StepFigure(Figure):
    NEEDS_INK = False

    def __init__(self, explanation: Explanation, name: str, *, takes_keys: bool = False) -> None:
        super().__init__(name, takes_keys=takes_keys)
        self.explanation = explanation

    def obstacle(self) -> str:
        """Why there is nothing to draw, if there is not."""
        if not self.explanation.trace.is_finite:
            return tr("This model’s numbers have grown too large to hold.")
        if self.NEEDS_INK and not self.explanation.has_ink:
            is_digits = self.explanation.card.reads_digits
            return tr("Draw a digit on the pad.") if is_digits else tr("Draw on the pad.")
        return ""

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if obstacle := self.obstacle():
            sketch.write(area, obstacle, MIDDLE, sketch.colours.muted, LARGE)
        else:
            self.draw_step(sketch, area)

    def table(self) -> Table:
        return super().table() if self.obstacle() else self.numbers()

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError

    def numbers(self) -> Table:
        raise NotImplementedError


class StepView(QWidget):
    """A hidden view does nothing; it catches up when it is shown."""

    def __init__(self, figure: StepFigure, caption: str = "") -> None:
        super().__init__()
        self.explanation, self._figure = figure.explanation, figure
        self.caption = controls.caption(caption)
        self.explanation.changed.connect(self.refresh)

    def fill(self, *parts: QWidget | QLayout) -> None:
        column(self, self.caption, *parts)

    def show_controls(self) -> None:
        """Bring the view's own widgets into line with the explanation."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            self.show_controls()
            self._figure.update()
