"""The Losses view: three ways to say how wrong the same ten scores are."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtWidgets import QDoubleSpinBox

from digitpad.explain import losses
from digitpad.explain.softmax import PLACES, Values
from digitpad.model.recipe import HINGE_MARGIN
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import fixed, tabular
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.panels.explain.words import gradient_formula, losses_notes
from digitpad_gui.widgets.choice import Choice, DigitChoice
from digitpad_gui.widgets.controls import fit_to
from digitpad_gui.widgets.figure import (
    BODY,
    LARGE,
    LEFT,
    MIDDLE,
    RIGHT,
    SMALL,
    Sketch,
    axes,
    cell,
    columns,
    rows,
)
from digitpad_gui.widgets.layout import STRETCH, row

UNITS = {"nats": losses.NATS, "bits": losses.BITS}
MAX_MARGIN = 20.0  # wide enough to catch the rivals of a confident network
SPAN = 12  # scores on each side of 0 in a graph; a point beyond that waits at the edge
TOP_LOSS = 6  # the height of the -log curve
LEAST_NAMED = 0.5  # a point that pays less than this is a plain dot
LOWERED = "₀₁₂₃₄₅₆₇₈₉"


@dataclass(frozen=True)
class Graph:
    curve: tuple[Values, Values]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_name: str
    points: dict[int, tuple[float, float]]  # by digit


@dataclass(frozen=True)
class LossColumn:
    """One loss, as a column of the page."""

    title: str
    formula: str
    graph: Graph
    table: dict[str, list[str]]  # under each heading, ten entries and their sum
    terms: losses.LossTerms


def _entries(values: Values, total: float | None = None) -> list[str]:
    """A column of numbers, and under it their total, if it has one."""
    return [*(tabular(v, PLACES) for v in values), "" if total is None else tabular(total, PLACES)]


def _added_up(values: Values) -> list[str]:
    """The total is that of the rounded entries, so that the column can be checked by hand."""
    return _entries(values, values.round(PLACES).sum())


def _terms(loss: losses.LossTerms) -> list[str]:
    *terms, total = _added_up(loss.terms)
    return [*(text if term else "0" for text, term in zip(terms, loss.terms, strict=True)), total]


class LossesFigure(StepFigure):
    ROOM = QSize(660, 450)

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, "Three losses, term by term")
        self.unit, self.margin = "nats", HINGE_MARGIN

    def _cross_entropy(self) -> LossColumn:
        steps, label, unit = self.explanation.steps, self.explanation.label, UNITS[self.unit]
        loss = losses.cross_entropy(steps, label, unit)
        point = {label: (loss.inputs[label], loss.total)}
        graph = Graph(losses.log_loss_curve(unit), (0, 1), (0, TOP_LOSS), "p", point)
        table = {
            "p": _entries(loss.inputs, loss.inputs.sum()),
            "gradient": _entries(losses.cross_entropy_gradient(steps, label, unit)),
            "loss": _terms(loss),
        }
        return LossColumn("Cross-entropy", f"−{self._log} p({label})", graph, table, loss)

    def _hinge(self) -> LossColumn:
        label, margin = self.explanation.label, self.margin
        loss, span = losses.hinge(self.explanation.scores, label, margin), SPAN + round(margin - 1)
        points = {
            d: (loss.inputs[d], loss.terms[d])
            for d in range(self.explanation.classes)
            if d != label
        }
        curve = losses.hinge_curve(margin, -span, span)
        lead = f"z − z{LOWERED[label]}"
        graph = Graph(curve, (-span, span), (0, span + margin), lead, points)
        leads = [text if d in points else "" for d, text in enumerate(_entries(loss.inputs))]
        table = {lead: leads, "loss": _terms(loss)}
        return LossColumn("Hinge", f"max(0, {lead} + {margin:g})", graph, table, loss)

    def _one_vs_rest(self) -> LossColumn:
        scores, label, log = self.explanation.scores, self.explanation.label, self._log
        loss = losses.one_vs_rest(scores, label, UNITS[self.unit])
        points = dict(enumerate(zip(scores, loss.inputs, strict=True)))
        graph = Graph(losses.sigmoid_curve(-SPAN, SPAN), (-SPAN, SPAN), (0, 1), "z", points)
        table = {"σ(z)": _added_up(loss.inputs), "loss": _terms(loss)}
        formula = f"−{log} σ for {label}, else −{log}(1 − σ)"
        return LossColumn("Ten sigmoids", formula, graph, table, loss)

    @property
    def _log(self) -> str:
        return "ln" if self.unit == "nats" else "log₂"

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        explanation, colours = self.explanation, sketch.colours
        body, notes = rows(area, [0, 34], 2)
        head, graphs, table = rows(body, [36, 0.27 * body.height(), 0], 4)
        lines = rows(table, [0] * (self.explanation.classes + 2))
        shared, *places = columns(area.adjusted(4, 0, -4, 0), [88, 182, 150, 0], 20)
        sketch.block(lines[1 + explanation.label], faded(colours.accent, 0.13), 4)
        for line in lines[1], lines[-1]:
            sketch.line(QLineF(line.topLeft(), line.topRight()))
        names, scores = columns(shared, [20, 0])
        for digit in range(self.explanation.classes):
            sketch.write(cell(names, lines[1 + digit]), str(digit), bold=True)
        sketch.note(cell(shared, lines[-1]), "sum", LEFT)
        self._draw_column(sketch, scores, lines, ["z", *_entries(explanation.scores)])
        losses_shown = self._cross_entropy(), self._hinge(), self._one_vs_rest()
        for place, shown in zip(places, losses_shown, strict=True):
            border = place.left() - 10
            sketch.line(QLineF(border, body.top(), border, body.bottom()))
            sketch.titled(cell(place, head), shown.title, shown.formula, LEFT)
            total = shown.table["loss"][-1]
            title = rows(cell(place, head), [0, 0])[0].adjusted(place.width() - 66, 0, 0, 0)
            sketch.write(title, total, RIGHT, colours.warning, LARGE, bold=True)
            self._draw_graph(sketch, cell(place, graphs), shown)
            parts = columns(place, [0] * len(shown.table), 4)
            for part, (heading, entries) in zip(parts, shown.table.items(), strict=True):
                terms = shown.terms if heading == "loss" else None
                self._draw_column(sketch, part, lines, [heading, *entries], terms)
        gradient = gradient_formula(explanation.steps, in_bits=self.unit == "bits")
        sketch.paragraph(notes, losses_notes(explanation, explanation.steps, gradient))

    def _draw_column(
        self,
        sketch: Sketch,
        box: QRectF,
        lines: list[QRectF],
        entries: list[str],
        loss: losses.LossTerms | None = None,
    ) -> None:
        colours = sketch.colours
        sketch.note(cell(box, lines[0]), entries[0], RIGHT)
        for digit, (line, text) in enumerate(zip(lines[1:], entries[1:], strict=True)):
            is_sum, is_nothing = digit == self.explanation.classes, not text.strip("0.")
            colour = colours.muted if is_nothing and not is_sum else colours.text
            if loss and (is_sum or not is_nothing):
                colour = colours.warning
            is_bold = is_sum or digit == self.explanation.label
            sketch.write(cell(box, line), text, RIGHT, colour, BODY, is_bold)

    def _draw_graph(self, sketch: Sketch, box: QRectF, shown: LossColumn) -> None:
        graph, colours = shown.graph, sketch.colours
        plot, below = rows(box.adjusted(14, 8, -6, 0), [0, 16], 8)
        at = axes(plot, graph.x_range, graph.y_range)
        sketch.line(QLineF(plot.bottomLeft(), plot.bottomRight()), colours.neutral)
        sketch.line(QLineF(at(0, graph.y_range[0]), at(0, graph.y_range[1])), colours.neutral)
        sketch.note(below, fixed(graph.x_range[0], 0), LEFT)
        sketch.note(below, graph.x_name)
        sketch.note(below, fixed(graph.x_range[1], 0), RIGHT)
        top = at(0, graph.y_range[1])
        sketch.note(QRectF(top.x() - 10, top.y(), 0, 6), f"{graph.y_range[1]:g}", RIGHT)
        sketch.curve([at(x, y) for x, y in zip(*graph.curve, strict=True)], colours.muted)
        # Drawn from the least loss to the most, so that the point that matters is on top.
        terms, label = shown.terms.terms, self.explanation.label
        ranked = sorted(
            graph.points, key=lambda digit: (digit == label, terms[digit], graph.points[digit][0])
        )
        for digit in ranked:
            place = at(*graph.points[digit])
            if digit != ranked[-1] and terms[digit] < LEAST_NAMED:
                sketch.dot(place, colours.muted, 3.5)
                continue
            if digit == label:
                sketch.dot(place, colours.accent, 9)
            else:
                sketch.dot(place, colours.warning if terms[digit] else colours.muted, 9)
            sketch.write(QRectF(place, place), str(digit), MIDDLE, colours.paper, SMALL, bold=True)


class LossesView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = LossesFigure(explanation)
        super().__init__(
            self.figure, "A loss is one number for how wrong the scores are, given the true digit."
        )
        self.true_digit = DigitChoice("True digit")
        self.true_digit.setToolTip("Choose a wrong one to see what a mistake costs.")
        self.unit = Choice("Unit", UNITS, padding=6)
        self.unit.setToolTip("Nats use the natural logarithm, and bits the logarithm to base 2.")
        self.margin = QDoubleSpinBox(maximum=MAX_MARGIN, decimals=1, singleStep=0.5)
        self.margin.setValue(HINGE_MARGIN)
        fit_to(self.margin, "20.0")
        self.margin.setAccessibleName("Margin of the hinge loss")
        self.margin.setToolTip(
            "How far the true digit's score must lead for the hinge loss to be 0"
        )
        self.fill(
            self.figure,
            row("True digit", self.true_digit, STRETCH, "Margin", self.margin, self.unit),
        )
        self.true_digit.chosen.connect(explanation.set_label)
        self.unit.chosen.connect(self._set_options)
        self.margin.valueChanged.connect(self._set_options)

    def show_controls(self) -> None:
        self.true_digit.show_index(self.explanation.label)

    def _set_options(self) -> None:
        self.figure.unit, self.figure.margin = list(UNITS)[self.unit.index], self.margin.value()
        self.figure.update()
