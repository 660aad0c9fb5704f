"""The Evidence view: why one digit and not another, pixel by pixel."""

from PySide6.QtCore import QLineF, QRectF, QSize

from digitpad.explain.inside import Evidence
from digitpad.explain.softmax import PLACES
from digitpad_gui.base.text import fixed
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.widgets.choice import DigitChoice
from digitpad_gui.widgets.figure import (
    HUGE,
    LARGE,
    LEFT,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    columns,
    rows,
    strip,
)
from digitpad_gui.widgets.layout import STRETCH, row
from digitpad_gui.widgets.shades import blend, full_scale, signed_map

SIGN_WIDTH = 30
INK_OPACITY = 0.1  # ink that counts for neither digit still shows faintly


class EvidenceFigure(StepFigure):
    ROOM = QSize(660, 410)
    NEEDS_INK = True

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        digit, rival = self.explanation.pair
        evidence = self.explanation.trace.evidence(digit, rival)
        side = (area.width() - 2 * SIGN_WIDTH) / 3
        side = min(side, area.height() - 205)
        area = strip(area, min(area.height(), side + 250))
        title, maps, notes, sums = rows(area, [32, side, 36, 0], 6)
        first, second = (digit, rival) if evidence.gap >= 0 else (rival, digit)
        sketch.write(title, f"Why {first} and not {second}?", size=LARGE + 2, bold=True)
        self._draw_maps(sketch, maps, notes, evidence)
        self._draw_sum(sketch, sums.adjusted(0, 6, 0, 0), evidence)

    def _draw_maps(self, sketch: Sketch, box: QRectF, notes: QRectF, evidence: Evidence) -> None:
        frame, colours, (digit, rival) = (
            self.explanation.trace.frame,
            sketch.colours,
            self.explanation.pair,
        )
        side = box.height()
        ink, times, weights, equals, shares = columns(box, [side, 0, side, 0, side])
        shadow = blend(colours.paper, colours.text, frame * (INK_OPACITY / 255))
        sketch.picture(ink, frame)
        sketch.picture(weights, signed_map(evidence.weights, full_scale(evidence.weights)))
        sketch.picture(shares, signed_map(evidence.pixels, full_scale(evidence.pixels), shadow))
        for place, sign in (times, "×"), (equals, "="):
            sketch.write(place, sign, MIDDLE, colours.muted, HUGE)
        for place, name, note in (
            (ink, "Ink", "what the network sees"),
            (weights, "Worth", "what ink counts for there"),
            (shares, "Evidence", f"blue for {digit}, orange for {rival}"),
        ):
            sketch.titled(cell(place, notes), name, note)

    def _draw_sum(self, sketch: Sketch, box: QRectF, evidence: Evidence) -> None:
        """A waterfall: each bar starts where the one above it ends."""
        colours, (digit, rival) = sketch.colours, self.explanation.pair
        start, gap = evidence.head_start, evidence.gap
        peak = start + evidence.in_favour
        low, high = min(0, start, gap), max(0, peak)
        span = high - low or 1
        both = " to ".join(fixed(self.explanation.trace.scores[d], PLACES) for d in (digit, rival))
        steps = [
            (f"{digit}’s lead on a blank page", 0, start, colours.neutral),
            (f"Ink that speaks for {digit}", start, peak, colours.accent),
            (f"Ink that speaks for {rival}", peak, gap, colours.series[1]),
            (f"{digit}’s lead, {both}", 0, gap, colours.text),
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
        self.figure = EvidenceFigure(explanation, "The evidence between two digits")
        super().__init__(
            self.figure,
            "Each inked pixel pushes toward one digit or the other, and the pushes add up.",
        )
        self.figure.setToolTip(
            "The shares come from DeepLIFT's rescale rule, measured from a blank page.\n"
            "With hidden layers, what a pixel counts for depends on the rest of the drawing."
        )
        self.digit, self.rival = DigitChoice("Weigh this digit"), DigitChoice("Against this digit")
        for choice in self.digit, self.rival:
            choice.setToolTip("Choose any two digits to see what tells them apart.")
        self.fill(self.figure, row(STRETCH, self.digit, "against", self.rival, STRETCH))
        self.digit.chosen.connect(self._set_pair)
        self.rival.chosen.connect(self._set_pair)

    def show_controls(self) -> None:
        for choice, digit in zip((self.digit, self.rival), self.explanation.pair, strict=True):
            choice.show_index(digit)

    def _set_pair(self) -> None:
        digit, rival = self.digit.index, self.rival.index
        # A digit cannot be weighed against itself, so choosing the other one's swaps them.
        self.explanation.set_pair(
            *(self.explanation.pair[::-1] if digit == rival else (digit, rival))
        )
