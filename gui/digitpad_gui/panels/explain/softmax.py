"""The Softmax view: scores to probabilities, with scores that can be dragged."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSlider

from digitpad.base.language import tr, trn
from digitpad.explain.softmax import PLACES, SoftmaxSteps, Values, on_log_scale
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import amount, fixed, tabular
from digitpad_gui.panels.explain.class_choice import ClassChoice
from digitpad_gui.panels.explain.step import WIDEST_NAME, StepFigure, StepView, names_width
from digitpad_gui.panels.explain.words import softmax_notes, worked_example
from digitpad_gui.panels.explain.worksheet import MAX_SCORE, Worksheet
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
    elided,
    rows,
    strip,
)
from digitpad_gui.widgets.layout import column, row
from digitpad_gui.widgets.slides import Table

DECADES = 8  # of the log scale: a trained network's least likely digits lie near 10⁻⁸
REACHES = (5, 15, 30, 100, 300, MAX_SCORE)  # few ends for the axis, so that it seldom jumps
HEADROOM = 1.15  # a score at the axis's end widens it, so there is always room to drag on
NUDGE = 0.5  # of a score, for each press of an arrow key
SLIDER_STEPS = 20  # for each tenfold change of temperature
BAR_HEIGHT, TALLEST_ROW = 12, 60
BARS_WIDTHS = (190, 160, 130)  # of the last two columns, beside none, one or two further steps
SCORE_WIDTH, AMOUNT_WIDTH, CHANCE_WIDTH = 66, 92, 56  # of −1,000.0, 1.234×10⁻¹²³ and 0.1234


class SoftmaxFigure(StepFigure):
    ROOM = QSize(660, 320)
    selected = Signal()

    def __init__(self, sheet: Worksheet) -> None:
        super().__init__(sheet.explanation, tr("From scores to probabilities"), takes_keys=True)
        self.setToolTip(tr("Drag a score. Or choose one with ↑ and ↓, and change it with ← and →."))
        self.setMouseTracking(True)
        self.sheet, self.is_log = sheet, False
        self._chosen: int | None = None
        self._held_reach: float | None = None  # the axis stays still during a drag
        self._tracks: dict[int, QRectF] = {}

    @property
    def row(self) -> int:
        """The row that is worked out in full: the one last touched, or else the answer's."""
        chosen = self._chosen
        return chosen if chosen is not None and chosen in self.sheet.shown else self.sheet.answer

    def follow_answer(self) -> None:
        if not self.sheet.is_edited:
            self._chosen = None

    def handle(self, row: int) -> QPointF:
        """Where a score can be picked up, in the figure's units."""
        track, share = self._tracks[row], self.sheet.scores[row] / self._reach()
        return track.center() + QPointF(min(max(share, -1), 1) * track.width() / 2, 0)

    def numbers(self) -> Table:
        steps = self.sheet.steps
        chain = np.stack([steps.scores, steps.exponents, steps.exponentials, steps.probabilities])
        lines = zip(self.sheet.names, chain.T.tolist(), strict=True)
        head: list[object] = ["class", "score", "exponent", "exponential", "probability"]
        return [head, *([name, *numbers] for name, numbers in lines)]

    def _reach(self) -> float:
        needed = HEADROOM * np.abs(self.sheet.scores).max()
        return self._held_reach or next((r for r in REACHES if r >= needed), MAX_SCORE)

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        sheet, steps, names = self.sheet, self.sheet.steps, self.sheet.names
        shown, others = sheet.shown, sheet.others
        count = len(shown) + bool(others)
        area = strip(area, min(area.height(), 150 + TALLEST_ROW * count))
        head, body, foot, working, notes = rows(area, [36, 0, 24, 26, 44], 2)
        # The steps between z and exp, each of which is shown only when it changes something.
        exponent, between = "z", []
        if steps.temperature != 1:
            exponent = "z ÷ T"
            between.append((tr("Scaled"), f"z ÷ {steps.temperature:g}", steps.scaled))
        if steps.shift:
            exponent = tr("{exponent} − top", exponent=exponent)
            between.append((tr("Shifted"), tr("− top"), steps.exponents))
        name_width = names_width(names[row] for row in shown)
        bars_width = BARS_WIDTHS[len(between)] - max(name_width - 14, 0) / 3
        labels, scores, *middles, exponentials, probabilities = columns(
            body.adjusted(6, 0, -6, 0),
            [name_width, 0, *[SCORE_WIDTH] * len(between), bars_width, bars_width],
            12,
        )
        lines = rows(body, [0] * count)
        chosen = lines[shown.index(self.row)]
        sketch.block(chosen, faded(sketch.colours.accent, 0.1), 5)
        if self.hasFocus():
            sketch.outline(chosen, sketch.colours.accent)
        for index, line in zip(shown, lines, strict=False):
            sketch.write(cell(labels, line), elided(names[index], name_width), LEFT, bold=True)
        if others:
            rest = trn("{count} other", "{count:,} others", len(others))
            sketch.note(cell(labels.united(scores), lines[-1]), rest, LEFT)

        def write(box: QRectF, values: Values, form: Callable[[float], str]) -> None:
            for place, (value, line) in enumerate(zip(values, lines, strict=False)):
                sketch.write(cell(box, line), form(value), RIGHT, bold=self._wins(place))

        score = partial(tabular, places=PLACES)
        sketch.titled(cell(scores, head), tr("Score"), "z", LEFT)
        self._draw_handles(sketch, scores, lines)
        write(scores, steps.scores[shown], score)
        for place, (title, formula, values) in zip(middles, between, strict=True):
            sketch.titled(cell(place, head), title, formula, RIGHT)
            write(place, values[shown], score)
        sketch.titled(cell(exponentials, head), tr("Positive"), f"exp({exponent})", RIGHT)
        sizes = sheet.with_rest(steps.exponentials)
        self._draw_bars(sketch, exponentials.adjusted(0, 0, -AMOUNT_WIDTH, 0), sizes / sizes.max())
        write(exponentials, sizes, amount)
        sketch.titled(cell(probabilities, head), tr("Probability"), tr("p = exp ÷ sum"), RIGHT)
        chances = sheet.with_rest(steps.probabilities)
        width = AMOUNT_WIDTH if self.is_log else CHANCE_WIDTH
        self._draw_bars(sketch, probabilities.adjusted(0, 0, -width, 0), chances)
        write(probabilities, chances, amount if self.is_log else partial(fixed, places=4))

        self._draw_sums(sketch, steps, foot, exponentials, probabilities)
        example = worked_example(steps, self.row, elided(names[self.row], 2 * WIDEST_NAME))
        sketch.write(working, example, MIDDLE, sketch.colours.accent, bold=True)
        sketch.paragraph(notes, softmax_notes(sheet, steps))

    def _wins(self, line: int) -> bool:
        scores, shown = self.sheet.scores, self.sheet.shown
        return line < len(shown) and bool((scores >= scores[shown[line]]).sum() == 1)

    def _draw_handles(self, sketch: Sketch, box: QRectF, lines: list[QRectF]) -> None:
        colours, box = sketch.colours, box.adjusted(0, 0, -SCORE_WIDTH - 4, 0)
        self._tracks = {
            r: cell(box, line) for r, line in zip(self.sheet.shown, lines, strict=False)
        }
        for place, (index, line) in enumerate(self._tracks.items()):
            track, handle, wins = strip(line, 6), self.handle(index), self._wins(place)
            sketch.block(track, colours.track)
            sketch.block(centred(line, 1, 14), colours.neutral, 0)
            end = (handle.x() - track.left()) / track.width()
            sketch.bar(track, 0.5, end, colours.accent if wins else colours.neutral)
            sketch.dot(handle, colours.accent if wins else colours.muted, 6.5)

    def _draw_bars(self, sketch: Sketch, box: QRectF, shares: Values) -> None:
        colours, lengths = sketch.colours, on_log_scale(shares, DECADES) if self.is_log else shares
        for place, line in enumerate(rows(box, [0] * len(shares))):
            colour = colours.accent if self._wins(place) else colours.neutral
            sketch.gauge(strip(line, BAR_HEIGHT), lengths[place], colour)
            for decade in (
                columns(strip(line, BAR_HEIGHT), [0] * DECADES)[1:] if self.is_log else []
            ):
                sketch.line(QLineF(decade.topLeft(), decade.bottomLeft()), colours.paper)

    def _draw_sums(
        self, sketch: Sketch, steps: SoftmaxSteps, foot: QRectF, *places: QRectF
    ) -> None:
        sketch.line(QLineF(foot.topLeft(), foot.topRight()))
        axis, reach = cell(self._tracks[self.row], foot), self._reach()
        for value, align in (-reach, LEFT), (reach, RIGHT):
            sketch.note(axis, fixed(value, 0), align)
        totals = amount(steps.total), fixed(steps.probabilities.sum(), 4)
        for place, total in zip(places, totals, strict=True):
            sketch.note(cell(place, foot), tr("sum"), LEFT)
            sketch.write(cell(place, foot), total, RIGHT, bold=True)

    def _is_on_a_track(self, place: QPointF) -> bool:
        return any(track.adjusted(-8, 0, 8, 0).contains(place) for track in self._tracks.values())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_of(event)
        for index, track in self._tracks.items():
            if track.top() <= place.y() < track.bottom():
                self._choose(index)
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_a_track(place):
            self._held_reach = self._reach()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.place_of(event)
        if self._held_reach and (track := self._tracks.get(self.row)):
            share = min(max(2 * (place.x() - track.center().x()) / track.width(), -1), 1)
            self.sheet.set_score(self.row, round(share * self._held_reach, 1))
        elif self._is_on_a_track(place):
            self.setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_reach = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (across, down), shown = ARROWS.get(event.key(), (0, 0)), self.sheet.shown
        if down:
            self._choose(shown[(shown.index(self.row) + down) % len(shown)])
        elif across:
            self.sheet.set_score(self.row, self.sheet.scores[self.row] + across * NUDGE)
        else:
            super().keyPressEvent(event)

    def _choose(self, row: int) -> None:
        self._chosen = row
        self.selected.emit()
        self.update()


class SoftmaxView(StepView):
    def __init__(self, sheet: Worksheet) -> None:
        self.figure, self._sheet = SoftmaxFigure(sheet), sheet
        super().__init__(
            self.figure, tr("Softmax makes each score positive with exp, then divides by the sum.")
        )
        self.count = ClassChoice(
            tr("Number of classes"), tr("With two or three, you can type in a textbook’s example.")
        )
        self.score = QDoubleSpinBox(minimum=-MAX_SCORE, maximum=MAX_SCORE, singleStep=NUDGE)
        self.score.setDecimals(PLACES)
        fit_to(self.score, "-1000.000")
        self.score.setKeyboardTracking(False)
        self.score.setAccessibleName(tr("The chosen row’s score"))
        self.score.setToolTip(tr("Type any score for the chosen row. Try 1000."))
        self._score_name, self.temperature = controls.label(), controls.label()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-SLIDER_STEPS, SLIDER_STEPS)
        self.slider.setPageStep(SLIDER_STEPS // 4)
        self.slider.setAccessibleName(tr("Temperature"))
        self.slider.setToolTip(
            tr("A high one evens the probabilities out; a low one gives all to the winner.")
        )
        self.log_scale = QCheckBox(tr("Log scale"))
        self.log_scale.setToolTip(tr("Shows the tiny probabilities: each notch is a factor of 10."))
        self.reset = controls.button(
            tr("Reset"), tr("Back to the network’s own scores and temperature"), sheet.reset
        )
        head = row(self.caption, tr("Classes"), self.count)
        head.setStretch(0, 1)
        temperature = row(tr("Temperature"), self.slider, self.temperature)
        foot = row(self._score_name, self.score, temperature, self.log_scale, self.reset)
        column(self, head, self.figure, foot)

        sheet.changed.connect(self.refresh)
        self.explanation.reading.changed.connect(self.figure.follow_answer)
        self.figure.selected.connect(self.show_controls)
        self.count.chosen.connect(lambda index: sheet.set_count(sheet.counts[index]))
        self.score.valueChanged.connect(lambda score: sheet.set_score(self.figure.row, score))
        self.slider.valueChanged.connect(self._set_temperature)
        self.log_scale.toggled.connect(self._set_log_scale)

    def show_controls(self) -> None:
        if self.figure.obstacle():
            return
        sheet, chosen, metrics = self._sheet, self.figure.row, self.temperature.fontMetrics()
        with QSignalBlocker(self.score), QSignalBlocker(self.slider):
            self.score.setValue(sheet.scores[chosen])
            self.slider.setValue(round(SLIDER_STEPS * math.log10(sheet.factor)))
        self.count.show_options(
            list(map(str, sheet.counts)), sheet.counts.index(len(sheet.classes))
        )
        self._score_name.setText(
            tr("Score of {name}", name=elided(sheet.names[chosen], WIDEST_NAME))
        )
        self.temperature.setMinimumWidth(metrics.horizontalAdvance("T = 10.000"))
        self.temperature.setText(f"T = {sheet.steps.temperature:g}")
        self.reset.setEnabled(sheet.is_edited or sheet.factor != 1)

    def _set_temperature(self, position: int) -> None:
        self._sheet.set_factor(round(10 ** (position / SLIDER_STEPS), 2))

    def _set_log_scale(self, is_log: bool) -> None:
        self.figure.is_log = is_log
        self.figure.update()
