"""The Softmax page: scores to probabilities, with scores that can be dragged."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPushButton, QSlider

from digitpad.explain.softmax import SoftmaxSteps, on_log_scale
from digitpad.network.card import CLASSES
from digitpad_gui import theme
from digitpad_gui.panels.explain.page import Page, SubjectFigure
from digitpad_gui.panels.explain.subject import MAX_SCORE, Subject
from digitpad_gui.panels.explain.words import softmax_notes, worked_example
from digitpad_gui.widgets.figure import (
    ARROWS,
    LEFT,
    MIDDLE,
    RIGHT,
    Sketch,
    cell,
    columns,
    rows,
    strip,
)
from digitpad_gui.widgets.numbers import amount, fixed
from digitpad_gui.widgets.pages import STRETCH, row

DECADES = 8  # of the log scale: a trained network's least likely digits lie near 10⁻⁸
REACHES = (5, 15, 30, 100, 300, MAX_SCORE)  # few ends for the axis, so that it seldom jumps
HEADROOM = 1.15  # a score at the axis's end widens it, so there is always room to drag on
NUDGE = 0.5  # of a score, for each press of an arrow key
SLIDER_STEPS = 20  # for each tenfold change of temperature
BAR_HEIGHT = 12


class SoftmaxFigure(SubjectFigure):
    ROOM = QSize(660, 400)
    selected = Signal()

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "From scores to probabilities", takes_keys=True)
        self.setToolTip("Drag a score. Or choose one with ↑ and ↓, and change it with ← and →.")
        self.setMouseTracking(True)
        self.is_log = False
        self._chosen: int | None = None
        self._held_reach: float | None = None  # the axis stays still during a drag
        self._tracks: list[QRectF] = []

    @property
    def digit(self) -> int:
        """The row that is worked out in full: the one last touched, or else the answer."""
        return self.subject.answer if self._chosen is None else self._chosen

    def follow_answer(self) -> None:
        self._chosen = None

    def handle(self, digit: int) -> QPointF:
        """Where a score can be picked up, in the figure's units."""
        track, share = self._tracks[digit], self.subject.scores[digit] / self._reach()
        return track.center() + QPointF(min(max(share, -1), 1) * track.width() / 2, 0)

    def _reach(self) -> float:
        needed = HEADROOM * np.abs(self.subject.scores).max()
        return self._held_reach or next((r for r in REACHES if r >= needed), MAX_SCORE)

    def draw_subject(self, sketch: Sketch, area: QRectF) -> None:
        steps, colours = self.subject.steps, sketch.colours
        head, body, foot, working, notes = rows(area, [38, 0, 26, 32, 46], 2)
        exponent = "z" if steps.temperature == 1 else "z ÷ T"
        middles = [] if steps.temperature == 1 else [("Scaled", exponent, steps.scaled)]
        if steps.shift:
            exponent += " − top"
            middles.append(("Shifted", exponent, steps.exponents))
        names, scores, *others, exponentials, probabilities = columns(
            body.adjusted(6, 0, -6, 0),
            [14, 0, *[62] * len(middles), 124 - 20 * len(middles) + 26, 0],
            16,
        )
        titles = [("Score", "z"), *(m[:2] for m in middles), ("Positive", f"exp({exponent})")]
        titles.append(("Probability", "p = exp ÷ sum" + ", on a log scale" * self.is_log))
        for place, (title, formula) in zip(
            [scores, *others, exponentials, probabilities], titles, strict=True
        ):
            top, bottom = rows(cell(place, head), [0, 0])
            align = RIGHT if place in others else LEFT
            sketch.write(top, title, align, bold=True)
            sketch.note(bottom, formula, align)

        lines = rows(body, [0] * CLASSES)
        self._tracks = [columns(cell(scores, line), [0, 56], 8)[0] for line in lines]
        sketch.block(lines[self.digit], theme.faded(colours.accent, 0.1), 5)
        if self.hasFocus():
            sketch.outline(lines[self.digit], colours.accent)
        lengths = on_log_scale(steps.probabilities, DECADES) if self.is_log else steps.probabilities
        heights = steps.exponentials / steps.exponentials.max()
        winners = np.flatnonzero(steps.scores == steps.scores.max()).tolist()
        for digit, line in enumerate(lines):
            wins = winners == [digit]
            colour = colours.accent if wins else colours.neutral
            sketch.write(cell(names, line), str(digit), bold=True)
            track, handle = strip(self._tracks[digit], 6), self.handle(digit)
            sketch.block(track, colours.track)
            sketch.bar(track, 0.5, (handle.x() - track.left()) / track.width(), colour)
            sketch.dot(handle, colours.accent if wins else colours.muted, 6.5)
            sketch.write(cell(scores, line), fixed(steps.scores[digit]), RIGHT, bold=wins)
            for place, (_, _, values) in zip(others, middles, strict=True):
                sketch.write(cell(place, line), fixed(values[digit]), RIGHT, bold=wins)
            chance = steps.probabilities[digit]
            for place, length, text in (
                (exponentials, heights[digit], amount(steps.exponentials[digit])),
                (
                    probabilities,
                    lengths[digit],
                    amount(chance) if self.is_log else fixed(chance, 4),
                ),
            ):
                track, number = columns(
                    cell(place, line), [0, self._number_width(place is exponentials)], 4
                )
                sketch.gauge(strip(track, BAR_HEIGHT), length, colour)
                sketch.write(number, text, RIGHT, bold=wins)

        self._draw_sums(sketch, steps, foot, exponentials, probabilities)
        sketch.write(working, worked_example(steps, self.digit), MIDDLE, colours.accent, bold=True)
        sketch.paragraph(notes, softmax_notes(self.subject, steps))

    def _number_width(self, is_exponential: bool) -> float:
        return 82 if is_exponential or self.is_log else 52

    def _draw_sums(
        self, sketch: Sketch, steps: SoftmaxSteps, foot: QRectF, *places: QRectF
    ) -> None:
        sketch.line(QLineF(foot.topLeft(), foot.topRight()))
        axis, reach = cell(self._tracks[0], foot), self._reach()
        for value, align in (-reach, LEFT), (0, MIDDLE), (reach, RIGHT):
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
            self.subject.set_score(self.digit, round(share * self._held_reach, 1))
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
            self._choose((self.digit + down) % CLASSES)
        elif across:
            self.subject.set_score(self.digit, self.subject.scores[self.digit] + across * NUDGE)
        else:
            super().keyPressEvent(event)

    def _choose(self, digit: int) -> None:
        self._chosen = digit
        self.selected.emit()
        self.update()


class SoftmaxPage(Page):
    def __init__(self, subject: Subject) -> None:
        self.figure = SoftmaxFigure(subject)
        super().__init__(
            self.figure,
            "Softmax makes every score positive with exp, then divides by the sum to get shares of 1.",
        )
        self.score = QDoubleSpinBox(minimum=-MAX_SCORE, maximum=MAX_SCORE, singleStep=NUDGE)
        self.score.setKeyboardTracking(False)
        self.score.setAccessibleName("The chosen digit's score")
        self.score.setToolTip("Type any score for the chosen row. Try 1000.")
        self._score_name, self._heat = theme.label(), theme.label()
        self._heat.setMinimumWidth(self._heat.fontMetrics().horizontalAdvance("10.00"))
        self.slider = QSlider(
            Qt.Orientation.Horizontal, minimum=-SLIDER_STEPS, maximum=SLIDER_STEPS
        )
        self.slider.setPageStep(SLIDER_STEPS // 4)
        self.slider.setAccessibleName("Temperature")
        self.slider.setToolTip("Heat evens the probabilities out; cold gives all to the winner.")
        self.log_scale = QCheckBox("Log scale")
        self.log_scale.setToolTip("Shows the tiny probabilities: each step is ten times smaller.")
        self.reset = QPushButton("Reset")
        self.reset.setToolTip("Back to the network's own scores and temperature")
        controls = row(
            self._score_name, self.score, STRETCH, "Temperature", self.slider, self._heat
        )
        self.fill(self.figure, row(controls, STRETCH, self.log_scale, self.reset))

        subject.session.digit_changed.connect(self.figure.follow_answer)
        self.figure.selected.connect(self.show_controls)
        self.score.valueChanged.connect(self._set_score)
        self.slider.valueChanged.connect(self._set_heat)
        self.log_scale.toggled.connect(self._set_log_scale)
        self.reset.clicked.connect(subject.reset)

    def show_controls(self) -> None:
        subject, digit = self.subject, self.figure.digit
        with QSignalBlocker(self.score), QSignalBlocker(self.slider):
            self.score.setValue(subject.scores[digit])
            self.slider.setValue(round(SLIDER_STEPS * math.log10(subject.heat)))
        self._score_name.setText(f"Score of {digit}")
        self._heat.setText(fixed(subject.heat))
        self.reset.setEnabled(subject.is_edited or subject.heat != 1)

    def _set_score(self, score: float) -> None:
        self.subject.set_score(self.figure.digit, score)

    def _set_heat(self, position: int) -> None:
        self.subject.set_heat(round(10 ** (position / SLIDER_STEPS), 2))

    def _set_log_scale(self, is_log: bool) -> None:
        self.figure.is_log = is_log
        self.figure.update()
