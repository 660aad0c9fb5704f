"""The Weights view: the templates that the first layer lays over the frame."""

from PySide6.QtCore import QRectF, QSize

from digitpad_gui.base.text import fixed
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.widgets.figure import LEFT, RIGHT, Sketch, centred, columns, rows
from digitpad_gui.widgets.shades import blend, full_scale, signed_map

ACROSS = 5
INK_OPACITY = 0.28  # enough to see where the drawing lies, and the weights through it
TITLE_HEIGHT = 24
LINEAR = "A linear model keeps one template for each digit, and the best match to the ink wins."
DEEP = "Each unit of the first layer holds a template, and these match the ink best."


class WeightsFigure(StepFigure):
    ROOM = QSize(660, 350)

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        trace, colours, has_ink = self.explanation.trace, sketch.colours, self.explanation.has_ink
        side = min(area.width() / ACROSS - 10, (area.height() - 68) / 2 - TITLE_HEIGHT)
        height = side + TITLE_HEIGHT
        *lines, key = rows(centred(area, area.width(), 2 * height + 68), [height, height, 0], 14)
        places = [place for line in lines for place in columns(line, [0] * ACROSS)]
        for place, template in zip(places, trace.templates(self.explanation.classes), strict=False):
            title, picture = rows(centred(place, side, height), [TITLE_HEIGHT, 0])
            weights = signed_map(template.weights, full_scale(template.weights))
            sketch.picture(picture, blend(weights, colours.text, trace.frame * (INK_OPACITY / 255)))
            wins = has_ink and not trace.hidden and template.unit == self.explanation.answer
            colour = colours.accent if wins else colours.text
            name = f"Unit {template.unit + 1}" if trace.hidden else f"Digit {template.unit}"
            sketch.write(title, name, LEFT, colour, bold=True)
            if has_ink:
                sketch.write(title, fixed(template.output), RIGHT, colour, bold=wins)
            if wins:
                sketch.outline(picture, colours.accent, 2.5)
        meaning = "Ink on blue raises the number, and ink on orange lowers it."
        meaning += " The shadow is the digit." * has_ink
        if trace.hidden:
            meaning += "\nA linear model (hidden sizes: none) has one template for each digit."
        sketch.note(key, meaning)


class WeightsView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = WeightsFigure(explanation, "The templates of the first layer")
        super().__init__(self.figure, DEEP)
        self.fill(self.figure)

    def show_controls(self) -> None:
        self.caption.setText(DEEP if self.explanation.trace.hidden else LINEAR)
