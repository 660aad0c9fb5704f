"""What the pages have in common: a caption, and a figure that follows the subject."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from digitpad_gui import theme
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.widgets.figure import LARGE, MIDDLE, Figure, Sketch
from digitpad_gui.widgets.pages import column


class SubjectFigure(Figure):
    NEEDS_INK = False

    def __init__(self, subject: Subject, name: str, *, takes_keys: bool = False) -> None:
        super().__init__(name, takes_keys=takes_keys)
        self.subject = subject

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self.subject.session.recognizer:
            sketch.write(area, "Loading the model…", MIDDLE, sketch.colours.muted, LARGE)
        elif self.NEEDS_INK and not self.subject.has_ink:
            sketch.write(area, "Draw a digit on the pad.", MIDDLE, sketch.colours.muted, LARGE)
        else:
            self.draw_subject(sketch, area)

    def draw_subject(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError


class Page(QWidget):
    """A hidden page does nothing; it catches up when it is shown."""

    def __init__(self, figure: SubjectFigure, caption: str) -> None:
        super().__init__()
        self.subject, self._figure = figure.subject, figure
        self.caption = theme.caption(caption)
        self.subject.changed.connect(self._refresh)

    def fill(self, *parts: QWidget | QLayout) -> None:
        column(self, self.caption, *parts)

    def show_controls(self) -> None:
        """Bring the page's own widgets into line with the subject."""

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and self.subject.session.recognizer:
            self.show_controls()
            self._figure.update()
