"""The Layers view: every neuron's activation, from the pixels to the scores."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent

from digitpad.base.language import tr, trn
from digitpad.explain.neurons import Neuron
from digitpad.explain.softmax import PLACES
from digitpad.model.recipe import INPUTS
from digitpad_gui.base.text import tabular
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView, names_width
from digitpad_gui.panels.explain.units import UnitGrid
from digitpad_gui.widgets.figure import (
    LARGE,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    columns,
    elided,
    rows,
    square,
    strip,
)
from digitpad_gui.widgets.slides import Table

HEIGHTS = (8, 16, 32, 64, 128, 256)  # in units; the usual sizes then make whole columns
LARGEST_UNIT = 22  # keeps a layer of a few units from filling the page
INPUT_WIDTH, SCORES_WIDTH, SCORES_HEIGHT = 98, 116, 300
GAPS_WIDTH = 150  # shared by the arrows between the layers
MOST_TITLED_LAYERS = 4  # with more, there is room only for each one's size


def _arrange(sizes: list[int], width: float, height: float) -> tuple[float, int, list[int]]:
    """The largest side that a unit can have, and then a column's units and each layer's columns."""

    def trial(high: int) -> tuple[float, int, list[int]]:
        widths = [math.ceil(size / high) for size in sizes]
        return min(height / high, width / max(sum(widths), 1), LARGEST_UNIT), high, widths

    return max(map(trial, HEIGHTS))


class LayersFigure(StepFigure):
    ROOM = QSize(660, 300)
    NEEDS_INK = True

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, tr("The activations of each layer"))
        self.setToolTip(tr("Click a neuron to see its weights, and what excites it."))
        self.grids: list[UnitGrid] = []

    def numbers(self) -> Table:
        trace = self.explanation.trace
        table: Table = [["layer", "neuron", "output"]]
        for layer, outputs in enumerate(trace.hidden, 1):
            table += [[layer, unit, output] for unit, output in enumerate(outputs.tolist(), 1)]
        scores = zip(self.explanation.names, trace.scores.tolist(), strict=True)
        return table + [["scores", name, score] for name, score in scores]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for layer, grid in enumerate(self.grids):
            unit = grid.unit_at(self.place_of(event))
            if unit is not None and event.button() == Qt.MouseButton.LeftButton:
                self.explanation.neuron_picked.emit(Neuron(layer, unit))

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        trace = self.explanation.trace
        sizes = [len(layer) for layer in trace.hidden]
        area = strip(area, min(area.height(), 430))
        titles, body, notes = rows(area, [36, 0, 20], 4)
        name_width = names_width(self.explanation.names[each] for each in self.explanation.shown)
        room = area.width() - INPUT_WIDTH - SCORES_WIDTH - name_width
        unit, high, widths = _arrange(sizes, room - GAPS_WIDTH, body.height())
        tallest = min(high, max(sizes, default=1))
        gap = (room - unit * sum(widths)) / (len(sizes) + 1)
        spare = max(body.height() - max(tallest * unit, SCORES_HEIGHT), 0) / 2
        titles, notes = titles.translated(0, spare), notes.translated(0, -spare)
        first, *middle, last = columns(body, [INPUT_WIDTH, *(unit * w for w in widths), 0], gap)

        sketch.titled(cell(first, titles), str(INPUTS), tr("pixels"))
        sketch.picture(square(first), trace.frame)
        self.grids = []
        for index, place in enumerate(middle):
            box = strip(place, unit * math.ceil(sizes[index] / widths[index]))
            self.grids.append(UnitGrid(box, sizes[index], widths[index]))
            self.grids[-1].draw_layer(sketch, self.explanation, index)
            wide = place.adjusted(-gap / 2, 0, gap / 2, 0)
            if len(sizes) <= MOST_TITLED_LAYERS:
                what = trn("neuron", "neurons", sizes[index])
                sketch.titled(cell(wide, titles), f"{sizes[index]:,}", what)
                sketch.note(cell(wide, notes), tr("{count} on", count=trace.firing(index)))
            else:
                sketch.note(cell(wide, titles), str(sizes[index]))
        sketch.titled(cell(last, titles), str(len(trace.scores)), tr("scores"))
        shown = len(self.explanation.shown)
        height = min(last.height(), SCORES_HEIGHT, 40 * shown)
        self._draw_scores(sketch, strip(last, height), name_width)
        if shown < len(trace.scores):
            sketch.note(cell(last, notes), tr("the top {count}", count=shown))
        for place in (first, *middle):
            between = QRectF(place.right(), place.top(), gap, place.height())
            arrow = "→" if sizes else "→   z = Wx + b   →"
            sketch.write(between, arrow, MIDDLE, sketch.colours.muted, min(LARGE, int(gap)))

    def _draw_scores(self, sketch: Sketch, box: QRectF, name_width: float) -> None:
        explanation, colours = self.explanation, sketch.colours
        scores, shown = explanation.trace.scores, explanation.shown
        reach = 2 * max(float(np.abs(scores).max()), 1e-9)
        for index, line in zip(shown, rows(box, [0] * len(shown)), strict=True):
            name, track, number = columns(line, [name_width, 0, 54], 4)
            wins = index == explanation.answer
            sketch.write(name, elided(explanation.names[index], name_width), RIGHT, bold=wins)
            sketch.block(strip(track, 12), colours.track)
            colour = colours.accent if wins else colours.neutral
            sketch.bar(strip(track, 12), 0.5, 0.5 + scores[index] / reach, colour)
            sketch.write(number, tabular(scores[index], PLACES), RIGHT, bold=wins)


class LayersView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = LayersFigure(explanation)
        super().__init__(self.figure)
        self.fill(self.figure)

    def show_controls(self) -> None:
        self.caption.setText(
            tr("Each square is a neuron: the bluer, the harder it fires. Click one to look closer.")
            if self.explanation.card.recipe.hidden
            else tr(
                "A linear model has no hidden layers: its scores come straight from the pixels."
            )
        )
