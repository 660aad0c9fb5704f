"""The Evidence view: why one class and not another, pixel by pixel."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize

from digitpad.base.language import tr
from digitpad.explain.inside import Evidence
from digitpad.explain.softmax import PLACES
from digitpad_gui.base.text import fixed
from digitpad_gui.panels.explain.class_choice import ClassChoice
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import WIDEST_NAME, StepFigure, StepView
from digitpad_gui.widgets.figure import (
    HUGE,
    LARGE,
    LEFT,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    centred,
    columns,
    elided,
    rows,
    strip,
)
from digitpad_gui.widgets.layout import STRETCH, row
from digitpad_gui.widgets.shades import blend, full_scale, signed_map
from digitpad_gui.widgets.slides import Table

SIGN_WIDTH = 30
INK_OPACITY = 0.1  # ink that counts for neither class still shows faintly


class EvidenceFigure(StepFigure):
    ROOM = QSize(660, 340)
    NEEDS_INK = True

    @property
    def _names(self) -> list[str]:
        return [elided(self.explanation.names[each], WIDEST_NAME) for each in self.explanation.pair]

    def numbers(self) -> Table:
        trace = self.explanation.trace
        evidence = trace.evidence(*self.explanation.pair)
        table: Table = [["row", "column", "ink", "worth", "evidence"]]
        for at, ink in np.ndenumerate(trace.frame):
            shares = float(evidence.weights[at]), float(evidence.pixels[at])
            table.append([at[0] + 1, at[1] + 1, int(ink), *shares])
        return table

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        evidence = self.explanation.trace.evidence(*self.explanation.pair)
        side = (area.width() - 2 * SIGN_WIDTH) / 3
        side = min(side, area.height() - 180)
        area = strip(area, min(area.height(), side + 250))
        title, maps, notes, sums = rows(area, [32, side, 36, 0], 6)
        first, second = self._names if evidence.gap >= 0 else self._names[::-1]
        question = tr("Why {first} and not {second}?", first=first, second=second)
        sketch.write(title, question, size=LARGE + 2, bold=True)
        self._draw_maps(sketch, maps, notes, evidence)
        self._draw_sum(sketch, sums.adjusted(0, 6, 0, 0), evidence)

    def _draw_maps(self, sketch: Sketch, box: QRectF, notes: QRectF, evidence: Evidence) -> None:
        frame, colours, (first, rival) = self.explanation.trace.frame, sketch.colours, self._names
        side = box.height()
        box = centred(box, min(box.width(), 3 * side + 150), side)
        ink, times, weights, equals, shares = columns(box, [side, 0, side, 0, side])
        shadow = blend(colours.paper, colours.text, frame * (INK_OPACITY / 255))
        sketch.picture(ink, frame)
        sketch.picture(weights, signed_map(evidence.weights, full_scale(evidence.weights)))
        sketch.picture(shares, signed_map(evidence.pixels, full_scale(evidence.pixels), shadow))
        for place, sign in (times, "×"), (equals, "="):
            sketch.write(place, sign, MIDDLE, colours.muted, HUGE)
        for place, name, note in (
            (ink, tr("Ink"), tr("what the network sees")),
            (weights, tr("Worth"), tr("what ink counts for there")),
            (
                shares,
                tr("Evidence"),
                tr("blue for {first}, orange for {rival}", first=first, rival=rival),
            ),
        ):
            sketch.titled(cell(place, notes), name, note)

    def _draw_sum(self, sketch: Sketch, box: QRectF, evidence: Evidence) -> None:
        """A waterfall: each bar starts where the one above it ends."""
        colours, (first, rival) = sketch.colours, self._names
        start, gap = evidence.head_start, evidence.gap
        peak = start + evidence.in_favour
        low, high = min(0, start, gap), max(0, peak)
        span = high - low or 1
        own, other = (
            fixed(self.explanation.trace.scores[i], PLACES) for i in self.explanation.pair
        )
        steps = [
            (tr("{name}’s lead on a blank page", name=first), 0, start, colours.neutral),
            (tr("Ink that speaks for {name}", name=first), start, peak, colours.accent),
            (tr("Ink that speaks for {name}", name=rival), peak, gap, colours.series[1]),
            (
                tr("{name}’s lead, {own} to {other}", name=first, own=own, other=other),
                0,
                gap,
                colours.text,
            ),
        ]
        names, numbers, bars = columns(box, [230, 70, 0], 12)
        lines = rows(box, [0] * len(steps))
        for line, (name, begin, end, colour) in zip(lines, steps, strict=True):
            is_total = line is lines[-1]
            sketch.write(cell(names, line), name, LEFT, bold=is_total)
            number = fixed(end - begin, PLACES, plus=True)
            sketch.write(cell(numbers, line), number, RIGHT, bold=is_total)
            sketch.bar(
                strip(cell(bars, line), 13), (begin - low) / span, (end - low) / span, colour
            )
        zero = bars.left() - low / span * bars.width()
        sketch.line(QLineF(zero, box.top(), zero, box.bottom()), colours.neutral)
        sketch.line(QLineF(lines[-1].topLeft(), lines[-1].topRight()))


class EvidenceView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = EvidenceFigure(explanation, tr("The evidence between two classes"))
        super().__init__(
            self.figure,
            tr("Each inked pixel pushes toward one class or the other, and the pushes add up."),
        )
        self.figure.setToolTip(
            tr(
                "The shares come from DeepLIFT's rescale rule, measured from a blank page.\n"
                "With hidden layers, what a pixel counts for depends on the rest of the drawing."
            )
        )
        tip = tr("Choose any two classes to see what tells them apart.")
        self.first = ClassChoice(tr("Weigh this class"), tip)
        self.rival = ClassChoice(tr("Against this class"), tip)
        self.fill(self.figure, row(STRETCH, self.first, tr("against"), self.rival, STRETCH))
        self.first.chosen.connect(self._set_pair)
        self.rival.chosen.connect(self._set_pair)

    def show_controls(self) -> None:
        for choice, index in zip((self.first, self.rival), self.explanation.pair, strict=True):
            choice.show_options(self.explanation.names, index)

    def _set_pair(self) -> None:
        first, rival = self.first.index, self.rival.index
        # A class cannot be weighed against itself, so choosing the other one's swaps them.
        self.explanation.set_pair(
            *(self.explanation.pair[::-1] if first == rival else (first, rival))
        )
