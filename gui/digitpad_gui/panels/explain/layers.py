"""The Layers page: every unit's activation, from the pixels to the ten scores."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.network.card import CLASSES, INPUTS
from digitpad_gui.panels.explain.page import Page, SubjectFigure
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.widgets.figure import (
    BODY,
    LARGE,
    MIDDLE,
    RIGHT,
    SMALL,
    Sketch,
    cell,
    centred,
    columns,
    rows,
    square,
    strip,
)
from digitpad_gui.widgets.numbers import fixed
from digitpad_gui.widgets.shades import blend, full_scale

UNITS_HIGH = 32  # the usual layers, 512 down to 64, then make a funnel of whole columns
LARGEST_UNIT = 22  # keeps a layer of a few units from filling the page
INPUT_WIDTH, SCORES_WIDTH = 112, 126
GAPS_WIDTH = 150  # shared by the arrows between the layers
MOST_TITLED_LAYERS = 4  # with more, there is room only for each one's size


class LayersFigure(SubjectFigure):
    NEEDS_INK = True

    def draw_subject(self, sketch: Sketch, area: QRectF) -> None:
        trace = self.subject.trace
        sizes = [len(layer) for layer in trace.hidden]
        area = strip(area, min(area.height(), 430))
        titles, body, notes = rows(area, [36, 0, 20], 4)
        high = max(UNITS_HIGH, math.isqrt(sum(sizes)))
        widths = [math.ceil(size / high) for size in sizes]
        room = area.width() - INPUT_WIDTH - SCORES_WIDTH
        tallest = min(high, max(sizes, default=1))
        unit = min(body.height() / tallest, (room - GAPS_WIDTH) / max(sum(widths), 1), LARGEST_UNIT)
        gap = (room - unit * sum(widths)) / (len(sizes) + 1)
        first, *middle, last = columns(body, [INPUT_WIDTH, *(unit * w for w in widths), 0], gap)

        self._title(sketch, cell(first, titles), "Input", f"{INPUTS} pixels")
        sketch.picture(square(first), trace.frame)
        for index, place in enumerate(middle):
            self._draw_layer(sketch, index, place, widths[index], unit)
            if len(sizes) <= MOST_TITLED_LAYERS:
                self._title(
                    sketch, cell(place, titles), f"Layer {index + 1}", f"{sizes[index]} units"
                )
                sketch.note(cell(place, notes), f"{trace.firing(index)} on")
            else:
                sketch.write(cell(place, titles), str(sizes[index]), size=SMALL - 2)
        self._title(sketch, cell(last, titles), "Scores", f"{CLASSES} digits")
        self._draw_scores(sketch, strip(last, min(last.height(), 320)))
        for place in (first, *middle):
            between = QRectF(place.right(), place.top(), gap, place.height())
            arrow = "→" if sizes else "→   z = Wx + b   →"
            sketch.write(between, arrow, MIDDLE, sketch.colours.muted, min(LARGE, int(gap)))

    def _title(self, sketch: Sketch, box: QRectF, title: str, note: str) -> None:
        top, bottom = rows(box, [0, 0])
        sketch.write(top, title, size=BODY - 1, bold=True)
        sketch.note(bottom, note)

    def _draw_layer(self, sketch: Sketch, index: int, box: QRectF, wide: int, unit: float) -> None:
        trace, colours = self.subject.trace, sketch.colours
        values = trace.hidden[index]
        high = math.ceil(len(values) / wide)
        is_bounded = trace.model.card.recipe.activation == "sigmoid"
        shares = np.resize(values if is_bounded else values / full_scale(values), (high, wide))
        pixels = blend(colours.track, colours.accent, shares)
        pixels.reshape(-1, 3)[len(values) :] = colours.paper.toTuple()[:3]  # type: ignore[index]
        sketch.picture(centred(box, wide * unit, high * unit), pixels)

    def _draw_scores(self, sketch: Sketch, box: QRectF) -> None:
        scores, colours = self.subject.trace.scores, sketch.colours
        reach = 2 * max(float(np.abs(scores).max()), 1e-9)
        for digit, line in enumerate(rows(box, [0] * CLASSES)):
            name, track, number = columns(line, [14, 0, 46], 4)
            wins = digit == self.subject.answer
            sketch.write(name, str(digit), bold=wins)
            sketch.block(strip(track, 12), colours.track)
            colour = colours.accent if wins else colours.neutral
            sketch.bar(strip(track, 12), 0.5, 0.5 + scores[digit] / reach, colour)
            sketch.write(number, fixed(scores[digit]), RIGHT, bold=wins)


class LayersPage(Page):
    def __init__(self, subject: Subject) -> None:
        self.figure = LayersFigure(subject, "The activations of each layer")
        super().__init__(self.figure, "")
        self.fill(self.figure)

    def show_controls(self) -> None:
        self.caption.setText(
            "Each square is a unit that weighs the layer before it, and the bluer it is,"
            " the harder it fires."
            if self.subject.trace.hidden
            else "A linear model has no hidden layers: its scores come straight from the pixels."
        )
