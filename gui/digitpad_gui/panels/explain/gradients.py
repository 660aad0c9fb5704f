"""The Gradients view: which way the loss pushes the weights, and what one step does."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtWidgets import QComboBox

from digitpad.base.language import tr, tr_later
from digitpad.explain.gradients import Gradients, backpropagate
from digitpad.ink.framing import SIZE
from digitpad.model.recipe import Loss
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import amount, fixed, power_of_ten, tabular
from digitpad_gui.panels.explain.class_choice import ClassChoice
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import WIDEST_NAME, StepFigure, StepView, names_width
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.figure import (
    LARGE,
    LEFT,
    RIGHT,
    Sketch,
    cell,
    columns,
    elided,
    rows,
    strip,
    tiles,
)
from digitpad_gui.widgets.layout import STRETCH, row
from digitpad_gui.widgets.shades import signed_map
from digitpad_gui.widgets.slides import Table

RATES = (0.0001, 0.001, 0.01, 0.1)
FIRST_RATE = 0.001
STEP_WIDTH = 205
TITLE_HEIGHT = 20
DECADES = (-4, 2)  # of the axis, which grows only when it must, so that models can be compared
LOWEST_DECADE = -20
TALLEST_LAYER = 52
LIKE_SIZE = 3  # layers whose gradients are within this factor count as alike
DELTAS: dict[Loss, str] = {"cross-entropy": "p − y", "one-vs-rest": "σ(z) − y", "hinge": "δ"}
LINEAR = tr_later("A template’s gradient is the picture x, times how wrong that class’s score is.")
DEEP = tr_later("The gradient flows back from the scores. A layer that gets little learns little.")


class GradientsFigure(StepFigure):
    ROOM = QSize(660, 320)
    NEEDS_INK = True

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, tr("The gradient, and a step against it"))
        self.steps = 0  # that the scratch copy has taken
        self._before: Gradients | None = None
        self._now: Gradients | None = None
        explanation.changed.connect(self.start_over)

    @property
    def now(self) -> Gradients:
        """Of the scratch copy, which until the first step is the model itself."""
        if self._now is None:
            explanation = self.explanation
            self._now = backpropagate(
                explanation.trace.model, explanation.inputs, explanation.label
            )
        return self._now

    @property
    def has_diverged(self) -> bool:
        return not np.isfinite([self.now.loss, *self.now.sizes]).all()

    def start_over(self) -> None:
        self.steps, self._before, self._now = 0, None, None

    def take_step(self, rate: float) -> None:
        self._before = before = self.now
        with np.errstate(all="ignore"):  # a rate that is too large is there to be tried
            self._now = backpropagate(before.stepped(rate), self.explanation.inputs, before.label)
        self.steps += 1

    def obstacle(self) -> str:
        if obstacle := super().obstacle():
            return obstacle
        return tr("The copy has diverged. Try a smaller rate.") if self.has_diverged else ""

    def numbers(self) -> Table:
        now, names = self.now, self.explanation.names
        before = self._before or now
        table: Table = [["quantity", "of", "before", "after"]]
        table.append(["loss", names[now.label], before.loss, now.loss])
        for quantity, subjects, old, new in (
            ("probability", names, before.probabilities, now.probabilities),
            ("score gradient", names, before.deltas[-1], now.deltas[-1]),
            ("gradient size", range(1, len(now.sizes) + 1), before.sizes, now.sizes),
        ):
            each = zip(subjects, old, new, strict=True)
            table += [[quantity, subject, float(a), float(b)] for subject, a, b in each]
        return table if self._before else [line[:-1] for line in table]

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        left, right = columns(strip(area, min(area.height(), 430)), [0, STEP_WIDTH], 26)
        title, body, note = rows(left, [28, 0, 38], 4)
        if self.explanation.card.recipe.hidden:
            self._draw_sizes(sketch, title, body, note)
        else:
            self._draw_pictures(sketch, title, body, note)
        sketch.line(QLineF(right.topLeft(), right.bottomLeft()).translated(-13, 0))
        self._draw_effect(sketch, right)

    def _delta(self) -> str:
        card = self.explanation.card
        delta = DELTAS[card.recipe.loss]
        return (
            f"({delta}) ÷ T"
            if card.temperature != 1 and card.recipe.learns_probabilities
            else delta
        )

    def _draw_pictures(self, sketch: Sketch, title: QRectF, body: QRectF, note: QRectF) -> None:
        explanation, now, delta = self.explanation, self.now, self._delta()
        formula = f"{delta} · x" if delta == "δ" else f"({delta}) · x"
        sketch.write(title, tr("The gradient: {formula}", formula=formula), LEFT, None, LARGE, True)
        pictures = now.of_weights(0).reshape(-1, SIZE, SIZE)
        # Colour goes by the root of a picture's size, or the true class's would outshine all.
        peaks = np.abs(pictures).max(axis=(1, 2)).astype(np.float64)
        scales = np.sqrt(peaks * peaks.max())
        places = tiles(body, len(explanation.shown), 2 * TITLE_HEIGHT, 6)
        for index, place in zip(explanation.shown, places, strict=True):
            name, picture, number = rows(place, [TITLE_HEIGHT, 0, TITLE_HEIGHT])
            is_true = index == now.label
            sketch.write(name, elided(explanation.names[index], name.width()), bold=True)
            sketch.picture(picture, signed_map(pictures[index], scales[index] or 1.0))
            sketch.write(number, fixed(now.deltas[0][index], 3, plus=True), bold=is_true)
            if is_true:
                sketch.outline(picture, sketch.colours.text, 2)
        meaning = tr(
            "The number is {delta}. A step subtracts each picture from its template: the true"
            " class gains the drawing, and its rivals lose it.",
            delta=delta,
        )
        sketch.paragraph(note, meaning)

    def _draw_sizes(self, sketch: Sketch, title: QRectF, body: QRectF, note: QRectF) -> None:
        sizes, widths, colours = self.now.sizes, self.explanation.card.recipe.sizes, sketch.colours
        sketch.write(title, tr("The size of each layer’s gradient"), LEFT, None, LARGE, True)
        logs = [math.log10(size) for size in sizes if size > 0]
        low = max(min([DECADES[0], *(math.floor(log - 0.3) for log in logs)]), LOWEST_DECADE)
        high = max([DECADES[1], *map(math.ceil, logs)])
        body = strip(body, min(body.height(), TALLEST_LAYER * len(sizes) + 22))
        chart, axis = rows(body, [0, 20], 2)
        names, bars, numbers = columns(chart, [84, 0, 86], 6)
        every = math.ceil((high - low) / 6)
        for decade in range(high, low - 1, -every):
            x = bars.left() + (decade - low) / (high - low) * bars.width()
            sketch.line(QLineF(x, chart.top(), x, chart.bottom()))
            sketch.note(QRectF(x, axis.top(), 0, axis.height()), power_of_ten(decade))
        for layer, line in enumerate(rows(chart, [0] * len(sizes))):
            name = (
                tr("Layer {number}", number=layer + 1) if layer < len(sizes) - 1 else tr("Scores")
            )
            if line.height() >= 32:
                shape = f"{widths[layer]} → {widths[layer + 1]}"
                sketch.titled(strip(cell(names, line), 32), name, shape, LEFT)
            else:
                sketch.note(cell(names, line), name, LEFT)
            share = (math.log10(sizes[layer]) - low) / (high - low) if sizes[layer] else 0
            track = strip(cell(bars, line), min(0.62 * line.height(), 24))
            sketch.bar(track, 0, max(share, 0), colours.accent)
            sketch.write(cell(numbers, line), amount(sizes[layer]), RIGHT)
        sketch.paragraph(note, _comparison(sizes[0], sizes[-1]), colours.text)

    def _draw_effect(self, sketch: Sketch, box: QRectF) -> None:
        explanation, colours = self.explanation, sketch.colours
        before, after = self._before or self.now, self._before and self.now
        title, heads, chance, loss, bars, note = rows(box, [28, 20, 24, 24, 0, 20], 3)
        text = tr("Step {number}", number=self.steps) if after else tr("One step")
        sketch.write(title, text, LEFT, size=LARGE, bold=True)
        names, old, new = columns(box, [0, 62, 62], 4)
        sketch.note(cell(old, heads), tr("before"), RIGHT)
        sketch.note(cell(new, heads), tr("after"), RIGHT)
        name = elided(explanation.names[before.label], WIDEST_NAME - 10)
        is_better = after is None or after.loss <= before.loss
        for line, text, measure in (
            (chance, f"p({name})", lambda each: each.probabilities[each.label]),
            (loss, tr("Loss"), lambda each: each.loss),
        ):
            sketch.write(cell(names, line), text, LEFT, bold=True)
            sketch.write(cell(old, line), tabular(measure(before), 4), RIGHT)
            colour = colours.accent if is_better else colours.warning
            text = tabular(measure(after), 4) if after else "?"
            sketch.write(cell(new, line), text, RIGHT, colour, bold=True)
        shown = explanation.shown
        bars = bars.adjusted(0, 6, 0, 0)
        bars.setHeight(min(bars.height(), 30 * len(shown)))
        labels, tracks = columns(bars, [names_width(explanation.names[i] for i in shown), 0], 6)
        for index, line in zip(shown, rows(bars, [0] * len(shown)), strict=True):
            text = elided(explanation.names[index], labels.width())
            sketch.write(cell(labels, line), text, bold=index == before.label)
            track = strip(cell(tracks, line), 0.72 * line.height())
            sketch.block(track, faded(colours.track, 0.7), 2)
            upper, lower = rows(track, [0, 0]) if after else (track, track)
            sketch.bar(upper, 0, before.probabilities[index], colours.neutral)
            if after:
                sketch.bar(lower, 0, after.probabilities[index], colours.accent)
        sketch.note(note, tr("On a copy: the model is unchanged."), LEFT)


def _comparison(first: float, last: float) -> str:
    if not last:
        return tr("The loss is 0, so there is nothing to learn from this example.")
    if not first:
        return tr("No gradient at all reaches the first layer.")
    if first * LIKE_SIZE < last:
        times = amount(last / first) if last / first >= 1e6 else f"{last / first:,.0f}"
        return tr(
            "The first layer’s gradient is {times} times smaller than the last’s.", times=times
        )
    if first > last * LIKE_SIZE:
        return tr("The gradient grows on its way back, so every layer can learn.")
    return tr("The first layer gets about as much as the last, so every layer can learn.")


class GradientsView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = GradientsFigure(explanation)
        super().__init__(self.figure)
        self.true_class = ClassChoice(
            tr("True class"), tr("Choose a wrong one to see what a mistake would teach.")
        )
        self.rate = QComboBox()
        self.rate.addItems([f"{rate:g}" for rate in RATES])
        self.rate.setCurrentIndex(RATES.index(FIRST_RATE))
        self.rate.setAccessibleName(tr("Learning rate of the step"))
        self.rate.setToolTip(tr("Each weight moves by the rate times its gradient."))
        self.step = controls.button(
            tr("Take one step"),
            tr("Move a scratch copy’s weights against the gradient"),
            self._step,
        )
        self.step.setProperty("primary", True)
        self.reset = controls.button(tr("Reset"), tr("Throw the scratch copy away"), self._reset)
        choices = row(tr("True"), self.true_class, STRETCH, tr("Rate"), self.rate)
        self.fill(self.figure, row(choices, self.step, self.reset))
        self.true_class.chosen.connect(explanation.set_label)
        self.rate.activated.connect(self._reset)

    def show_controls(self) -> None:
        explanation = self.explanation
        self.caption.setText(tr(DEEP if explanation.card.recipe.hidden else LINEAR))
        self.true_class.show_options(explanation.names, explanation.label)
        self.step.setEnabled(not self.figure.obstacle())
        self.reset.setEnabled(self.figure.steps > 0)

    def _step(self) -> None:
        self.figure.take_step(RATES[self.rate.currentIndex()])
        self.refresh()

    def _reset(self) -> None:
        self.figure.start_over()
        self.refresh()
