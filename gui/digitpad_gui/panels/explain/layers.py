"""The Layers view: every unit's activation, from the pixels to the ten scores."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.explain.softmax import PLACES
from digitpad.model.recipe import INPUTS
from digitpad_gui.base.text import plural, tabular
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.widgets.figure import (
    LARGE,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    centred,
    columns,
    rows,
    square,
    strip,
)
from digitpad_gui.widgets.shades import blend, full_scale

HEIGHTS = (8, 16, 32, 64, 128, 256)  # in units; the usual sizes then make whole columns
LARGEST_UNIT = 22  # keeps a layer of a few units from filling the page
INPUT_WIDTH, SCORES_WIDTH, SCORES_HEIGHT = 98, 130, 300
GAPS_WIDTH = 150  # shared by the arrows between the layers
MOST_TITLED_LAYERS = 4  # with more, there is room only for each one's size


def _arrange(sizes: list[int], width: float, height: float) -> tuple[float, int, list[int]]:
    """The largest side that a unit can have, and then a column's units and each layer's columns."""

    def trial(high: int) -> tuple[float, int, list[int]]:
        widths = [math.ceil(size / high) for size in sizes]
        return min(height / high, width / max(sum(widths), 1), LARGEST_UNIT), high, widths

    return max(map(trial, HEIGHTS))


class LayersFigure(StepFigure):
    NEEDS_INK = True

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        trace = self.explanation.trace
        sizes = [len(layer) for layer in trace.hidden]
        area = strip(area, min(area.height(), 430))
        titles, body, notes = rows(area, [36, 0, 20], 4)
        room = area.width() - INPUT_WIDTH - SCORES_WIDTH
        unit, high, widths = _arrange(sizes, room - GAPS_WIDTH, body.height())
        tallest = min(high, max(sizes, default=1))
        gap = (room - unit * sum(widths)) / (len(sizes) + 1)
        spare = max(body.height() - max(tallest * unit, SCORES_HEIGHT), 0) / 2
        titles, notes = titles.translated(0, spare), notes.translated(0, -spare)
        first, *middle, last = columns(body, [INPUT_WIDTH, *(unit * w for w in widths), 0], gap)

        sketch.titled(cell(first, titles), str(INPUTS), "pixels")
        sketch.picture(square(first), trace.frame)
        for index, place in enumerate(middle):
            self._draw_layer(sketch, index, place, widths[index], unit)
            wide = place.adjusted(-gap / 2, 0, gap / 2, 0)
            if len(sizes) <= MOST_TITLED_LAYERS:
                sketch.titled(cell(wide, titles), f"{sizes[index]:,}", plural(sizes[index], "unit"))
                sketch.note(cell(wide, notes), f"{trace.firing(index)} on")
            else:
                sketch.note(cell(wide, titles), str(sizes[index]))
        sketch.titled(cell(last, titles), str(self.explanation.classes), "scores")
        self._draw_scores(sketch, strip(last, min(last.height(), SCORES_HEIGHT)))
        for place in (first, *middle):
            between = QRectF(place.right(), place.top(), gap, place.height())
            arrow = "→" if sizes else "→   z = Wx + b   →"
            sketch.write(between, arrow, MIDDLE, sketch.colours.muted, min(LARGE, int(gap)))

    def _draw_layer(self, sketch: Sketch, index: int, box: QRectF, wide: int, unit: float) -> None:
        trace, colours = self.explanation.trace, sketch.colours
        values = trace.hidden[index]
        high = math.ceil(len(values) / wide)
        is_bounded = trace.model.card.recipe.activation == "sigmoid"
        shares = np.resize(values if is_bounded else values / full_scale(values), (high, wide))
        pixels = blend(colours.track, colours.accent, shares)
        pixels.reshape(-1, 3)[len(values) :] = colours.paper.toTuple()[:3]  # type: ignore[index]
        sketch.picture(centred(box, wide * unit, high * unit), pixels)

    def _draw_scores(self, sketch: Sketch, box: QRectF) -> None:
        scores, colours = self.explanation.trace.scores, sketch.colours
        reach = 2 * max(float(np.abs(scores).max()), 1e-9)
        for digit, line in enumerate(rows(box, [0] * self.explanation.classes)):
            name, track, number = columns(line, [14, 0, 54], 4)
            wins = digit == self.explanation.answer
            sketch.write(name, str(digit), bold=wins)
            sketch.block(strip(track, 12), colours.track)
            colour = colours.accent if wins else colours.neutral
            sketch.bar(strip(track, 12), 0.5, 0.5 + scores[digit] / reach, colour)
            sketch.write(number, tabular(scores[digit], PLACES), RIGHT, bold=wins)


class LayersView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = LayersFigure(explanation, "The activations of each layer")
        super().__init__(self.figure, "")
        self.fill(self.figure)

    def show_controls(self) -> None:
        self.caption.setText(
            "Each square is a unit that weighs the layer before it, and the bluer it is,"
            " the harder it fires."
            if self.explanation.trace.hidden
            else "A linear model has no hidden layers: its scores come straight from the pixels."
        )
