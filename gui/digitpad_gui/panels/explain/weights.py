"""The Weights view: the templates that the first layer lays over the frame."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent

from digitpad.base.language import joined_sentences, tr, tr_later
from digitpad.explain.inside import Picture, Template
from digitpad.explain.neurons import Neuron
from digitpad.ink.framing import Frames
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.text import fixed
from digitpad_gui.panels.explain.explanation import MOST_ROWS, Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.widgets.figure import LEFT, RIGHT, Sketch, elided, rows, text_width, tiles
from digitpad_gui.widgets.shades import blend, full_scale, signed_map
from digitpad_gui.widgets.slides import Table

INK_OPACITY = 0.28  # enough to see where the drawing lies, and the weights through it
TITLE_HEIGHT = 24
LINEAR = tr_later(
    "A linear model keeps one template for each class, and the best match to the ink wins."
)
NEURON, DIGIT = tr_later("No. {number}"), tr_later("Digit {name}")
DEEP = tr_later("Each neuron of the first layer holds a template, and these match the ink best.")


def weights_under_ink(weights: Picture, frame: Frames) -> NDArray[np.uint8]:
    picture = signed_map(weights, full_scale(weights))
    return blend(picture, current_colours().text, frame * (INK_OPACITY / 255))


class WeightsFigure(StepFigure):
    ROOM = QSize(660, 320)

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, tr("The templates of the first layer"))
        self.setToolTip(tr("Click a template to see what excites its neuron."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._places: list[tuple[QRectF, int]] = []

    def _name(self, template: Template, say: Callable[..., str] = tr) -> str:
        explanation = self.explanation
        if explanation.card.recipe.hidden:
            return say(NEURON, number=template.unit + 1)
        name = explanation.names[template.unit]
        return say(DIGIT, name=name) if explanation.card.reads_digits else name

    def numbers(self) -> Table:
        templates = self.explanation.trace.templates(MOST_ROWS)
        table: Table = [["row", "column", *(self._name(t, str.format) for t in templates)]]
        for row, column in np.ndindex(templates[0].weights.shape):
            table.append([row + 1, column + 1, *(float(t.weights[row, column]) for t in templates)])
        return table

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        trace, colours, has_ink = self.explanation.trace, sketch.colours, self.explanation.has_ink
        templates, (body, key) = trace.templates(MOST_ROWS), rows(area, [0, 36], 8)
        places = tiles(body, len(templates), TITLE_HEIGHT, 10)
        self._places = [(place, each.unit) for place, each in zip(places, templates, strict=True)]
        for place, template in zip(places, templates, strict=True):
            title, picture = rows(place, [TITLE_HEIGHT, 0])
            sketch.picture(picture, weights_under_ink(template.weights, trace.frame))
            wins = has_ink and not trace.hidden and template.unit == self.explanation.answer
            colour, output = colours.accent if wins else colours.text, fixed(template.output)
            room = title.width() - has_ink * (text_width(output, bold=True) + 4)
            sketch.write(title, elided(self._name(template), room), LEFT, colour, bold=True)
            if has_ink:
                sketch.write(title, output, RIGHT, colour, bold=wins)
            if wins:
                sketch.outline(picture, colours.accent, 2.5)
        meaning = joined_sentences(
            tr("Ink on blue raises the number, and ink on orange lowers it."),
            tr("The shadow is the drawing.") if has_ink else "",
        )
        if trace.hidden:
            meaning += "\n" + tr(
                "A linear model (hidden sizes: none) has one template for each class."
            )
        elif len(templates) < len(trace.scores):
            meaning += "\n" + tr("These are the best matches of {count}.", count=len(trace.scores))
        key.moveTop(places[-1].bottom() + 10)
        sketch.note(key, meaning)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, unit in self._places:
            if event.button() == Qt.MouseButton.LeftButton and place.contains(self.place_of(event)):
                self.explanation.neuron_picked.emit(Neuron(0, unit))


class WeightsView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = WeightsFigure(explanation)
        super().__init__(self.figure, tr(DEEP))
        self.fill(self.figure)

    def show_controls(self) -> None:
        self.caption.setText(tr(DEEP if self.explanation.card.recipe.hidden else LINEAR))
