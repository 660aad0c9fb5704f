"""The Softmax view: scores to probabilities, with scores that can be dragged."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSlider

from digitpad.explain.softmax import PLACES, SoftmaxSteps, Values, on_log_scale
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import amount, fixed, tabular
from digitpad_gui.panels.explain.explanation import MAX_SCORE, Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.panels.explain.words import softmax_notes, worked_example
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.controls import fit_to
from digitpad_gui.widgets.figure import (
    ARROWS,
    LEFT,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    centred,
    columns,
    rows,
    strip,
)
from digitpad_gui.widgets.layout import row

DECADES = 8  # of the log scale: a trained network's least likely digits lie near 10⁻⁸
REACHES = (5, 15, 30, 100, 300, MAX_SCORE)  # few ends for the axis, so that it seldom jumps
HEADROOM = 1.15  # a score at the axis's end widens it, so there is always room to drag on
NUDGE = 0.5  # of a score, for each press of an arrow key
SLIDER_STEPS = 20  # for each tenfold change of temperature
BAR_HEIGHT = 12
BARS_WIDTHS = (190, 160, 130)  # of the last two columns, beside none, one or two further steps
SCORE_WIDTH, AMOUNT_WIDTH, CHANCE_WIDTH = 66, 92, 56  # of −1,000.0, 1.234×10⁻¹²³ and 0.1234


class SoftmaxFigure(StepFigure):
    ROOM = QSize(660, 420)
    selected = Signal()

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, "From scores to probabilities", takes_keys=True)
        self.setToolTip("Drag a score. Or choose one with ↑ and ↓, and change it with ← and →.")
        self.setMouseTracking(True)
        self.is_log = False
        self._chosen: int | None = None
        self._held_reach: float | None = None  # the axis stays still during a drag
        self._tracks: list[QRectF] = []

    @property
    def digit(self) -> int:
        """The row that is worked out in full: the one last touched, or else the answer."""
        return self.explanation.answer if self._chosen is None else self._chosen

    def follow_answer(self) -> None:
        self._chosen = None

    def handle(self, digit: int) -> QPointF:
        """Where a score can be picked up, in the figure's units."""
        track, share = self._tracks[digit], self.explanation.scores[digit] / self._reach()
        return track.center() + QPointF(min(max(share, -1), 1) * track.width() / 2, 0)

    def _reach(self) -> float:
        needed = HEADROOM * np.abs(self.explanation.scores).max()
        return self._held_reach or next((r for r in REACHES if r >= needed), MAX_SCORE)

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        steps = self.explanation.steps
        head, body, foot, working, notes = rows(area, [38, 0, 26, 30, 48], 2)
        # The steps between z and exp, each of which is shown only when it changes something.
        exponent, between = "z", []
        if steps.temperature != 1:
            exponent = "z ÷ T"
            between.append(("Scaled", f"z ÷ {steps.temperature:g}", steps.scaled))
        if steps.shift:
            exponent += " − top"
            between.append(("Shifted", "− top", steps.exponents))
        names, scores, *middles, exponentials, probabilities = columns(
            body.adjusted(6, 0, -6, 0),
            [12, 0, *[SCORE_WIDTH] * len(between), *[BARS_WIDTHS[len(between)]] * 2],
            12,
        )
        lines = rows(body, [0] * self.explanation.classes)
        sketch.block(lines[self.digit], faded(sketch.colours.accent, 0.1), 5)
        if self.hasFocus():
            sketch.outline(lines[self.digit], sketch.colours.accent)
        for digit, line in enumerate(lines):
            sketch.write(cell(names, line), str(digit), bold=True)

        sketch.titled(cell(scores, head), "Score", "z", LEFT)
        self._draw_handles(sketch, scores)
        self._draw_numbers(sketch, scores, [tabular(z, PLACES) for z in steps.scores])
        for place, (title, formula, values) in zip(middles, between, strict=True):
            sketch.titled(cell(place, head), title, formula, RIGHT)
            self._draw_numbers(sketch, place, [tabular(value, PLACES) for value in values])
        sketch.titled(cell(exponentials, head), "Positive", f"exp({exponent})", RIGHT)
        shares = steps.exponentials / steps.exponentials.max()
        self._draw_bars(sketch, exponentials.adjusted(0, 0, -AMOUNT_WIDTH, 0), shares)
        self._draw_numbers(sketch, exponentials, [amount(e) for e in steps.exponentials])
        sketch.titled(cell(probabilities, head), "Probability", "p = exp ÷ sum", RIGHT)
        chances, width = steps.probabilities, AMOUNT_WIDTH if self.is_log else CHANCE_WIDTH
        self._draw_bars(sketch, probabilities.adjusted(0, 0, -width, 0), chances)
        texts = [amount(p) if self.is_log else fixed(p, 4) for p in chances]
        self._draw_numbers(sketch, probabilities, texts)

        self._draw_sums(sketch, steps, foot, exponentials, probabilities)
        example = worked_example(steps, self.digit)
        sketch.write(working, example, MIDDLE, sketch.colours.accent, bold=True)
        sketch.paragraph(notes, softmax_notes(self.explanation, steps))

    def _wins(self, digit: int) -> bool:
        scores = self.explanation.scores
        return bool((scores >= scores[digit]).sum() == 1)

    def _draw_handles(self, sketch: Sketch, box: QRectF) -> None:
        colours = sketch.colours
        self._tracks = rows(box.adjusted(0, 0, -SCORE_WIDTH - 4, 0), [0] * self.explanation.classes)
        for digit, line in enumerate(self._tracks):
            track, handle, wins = strip(line, 6), self.handle(digit), self._wins(digit)
            sketch.block(track, colours.track)
            sketch.block(centred(line, 1, 14), colours.neutral, 0)
            end = (handle.x() - track.left()) / track.width()
            sketch.bar(track, 0.5, end, colours.accent if wins else colours.neutral)
            sketch.dot(handle, colours.accent if wins else colours.muted, 6.5)

    def _draw_numbers(self, sketch: Sketch, box: QRectF, texts: list[str]) -> None:
        for digit, line in enumerate(rows(box, [0] * self.explanation.classes)):
            sketch.write(line, texts[digit], RIGHT, bold=self._wins(digit))

    def _draw_bars(self, sketch: Sketch, box: QRectF, shares: Values) -> None:
        colours, lengths = sketch.colours, on_log_scale(shares, DECADES) if self.is_log else shares
        for digit, line in enumerate(rows(box, [0] * self.explanation.classes)):
            colour = colours.accent if self._wins(digit) else colours.neutral
            sketch.gauge(strip(line, BAR_HEIGHT), lengths[digit], colour)
        if self.is_log:
            for decade in columns(box, [0] * DECADES)[1:]:
                sketch.line(QLineF(decade.topLeft(), decade.bottomLeft()), colours.paper)

    def _draw_sums(
        self, sketch: Sketch, steps: SoftmaxSteps, foot: QRectF, *places: QRectF
    ) -> None:
        sketch.line(QLineF(foot.topLeft(), foot.topRight()))
        axis, reach = cell(self._tracks[0], foot), self._reach()
        for value, align in (-reach, LEFT), (reach, RIGHT):
            sketch.note(axis, fixed(value, 0), align)
        totals = amount(steps.total), fixed(steps.probabilities.sum(), 4)
        for place, total in zip(places, totals, strict=True):
            sketch.note(cell(place, foot), "sum", LEFT)
            sketch.write(cell(place, foot), total, RIGHT, bold=True)

    def _track_at(self, place: QPointF) -> int | None:
        near = (track.adjusted(-8, 0, 8, 0).contains(place) for track in self._tracks)
        return next((digit for digit, is_near in enumerate(near) if is_near), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_of(event)
        for digit, track in enumerate(self._tracks):
            if track.top() <= place.y() < track.bottom():
                self._choose(digit)
        if event.button() == Qt.MouseButton.LeftButton and self._track_at(place) is not None:
            self._held_reach = self._reach()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.place_of(event)
        if self._held_reach:
            track = self._tracks[self.digit]
            share = min(max(2 * (place.x() - track.center().x()) / track.width(), -1), 1)
            self.explanation.set_score(self.digit, round(share * self._held_reach, 1))
        elif self._track_at(place) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_reach = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, down = ARROWS.get(event.key(), (0, 0))
        if down:
            self._choose((self.digit + down) % self.explanation.classes)
        elif across:
            self.explanation.set_score(
                self.digit, self.explanation.scores[self.digit] + across * NUDGE
            )
        else:
            super().keyPressEvent(event)

    def _choose(self, digit: int) -> None:
        self._chosen = digit
        self.selected.emit()
        self.update()


class SoftmaxView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = SoftmaxFigure(explanation)
        super().__init__(
            self.figure,
            "Softmax makes every score positive with exp, then divides each by their sum.",
        )
        self.score = QDoubleSpinBox(minimum=-MAX_SCORE, maximum=MAX_SCORE, singleStep=NUDGE)
        self.score.setDecimals(PLACES)
        fit_to(self.score, "-1000.000")
        self.score.setKeyboardTracking(False)
        self.score.setAccessibleName("The chosen digit's score")
        self.score.setToolTip("Type any score for the chosen row. Try 1000.")
        self._score_name, self.temperature = controls.label(), controls.label()
        self.temperature.setMinimumWidth(
            self.temperature.fontMetrics().horizontalAdvance("T = 10.000")
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-SLIDER_STEPS, SLIDER_STEPS)
        self.slider.setPageStep(SLIDER_STEPS // 4)
        self.slider.setAccessibleName("Temperature")
        self.slider.setToolTip(
            "A high one evens the probabilities out; a low one gives all to the winner."
        )
        self.log_scale = QCheckBox("Log scale")
        self.log_scale.setToolTip("Shows the tiny probabilities: each notch is a factor of 10.")
        self.reset = controls.button(
            "Reset", "Back to the network's own scores and temperature", explanation.reset
        )
        temperature = row("Temperature", self.slider, self.temperature)
        self.fill(
            self.figure, row(self._score_name, self.score, temperature, self.log_scale, self.reset)
        )

        explanation.reading.changed.connect(self.figure.follow_answer)
        self.figure.selected.connect(self.show_controls)
        self.score.valueChanged.connect(self._set_score)
        self.slider.valueChanged.connect(self._set_temperature)
        self.log_scale.toggled.connect(self._set_log_scale)

    def show_controls(self) -> None:
        explanation, digit = self.explanation, self.figure.digit
        with QSignalBlocker(self.score), QSignalBlocker(self.slider):
            self.score.setValue(explanation.scores[digit])
            self.slider.setValue(round(SLIDER_STEPS * math.log10(explanation.factor)))
        self._score_name.setText(f"Score of {digit}")
        self.temperature.setText(f"T = {explanation.steps.temperature:g}")
        self.reset.setEnabled(explanation.is_edited or explanation.factor != 1)

    def _set_score(self, score: float) -> None:
        self.explanation.set_score(self.figure.digit, score)

    def _set_temperature(self, position: int) -> None:
        self.explanation.set_factor(round(10 ** (position / SLIDER_STEPS), 2))

    def _set_log_scale(self, is_log: bool) -> None:
        self.figure.is_log = is_log
        self.figure.update()
