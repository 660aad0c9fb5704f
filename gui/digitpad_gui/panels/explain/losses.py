"""The Losses page: three ways to say how wrong the same ten scores are."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtWidgets import QDoubleSpinBox

from digitpad.explain import losses
from digitpad.explain.softmax import PLACES, Values
from digitpad.model.card import CLASSES
from digitpad.training.losses import HINGE_MARGIN
from digitpad_gui import theme
from digitpad_gui.panels.explain.page import Page, SubjectFigure
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.panels.explain.words import losses_notes
from digitpad_gui.widgets.choice import Choice, DigitChoice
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
from digitpad_gui.widgets.numbers import fixed, tabular
from digitpad_gui.widgets.pages import STRETCH, fit_to, row

UNITS = {"nats": losses.NATS, "bits": losses.BITS}
MAX_MARGIN = 20.0  # wide enough to catch the rivals of a confident network
SPAN = 12  # scores on each side of 0 in a graph; a point beyond that waits at the edge
TOP_LOSS = 6  # the height of the -log curve
WORTH_A_NAME = 0.5  # a point that pays less than this is a plain dot
LOWERED = "₀₁₂₃₄₅₆₇₈₉"


@dataclass(frozen=True)
class Graph:
    curve: tuple[Values, Values]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_name: str
    points: dict[int, tuple[float, float]]  # by digit


@dataclass(frozen=True)
class Account:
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


class LossesFigure(SubjectFigure):
    ROOM = QSize(660, 450)

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "Three losses, term by term")
        self.unit, self.margin = "nats", HINGE_MARGIN

    def _cross_entropy(self) -> Account:
        steps, label, unit = self.subject.steps, self.subject.label, UNITS[self.unit]
        loss = losses.cross_entropy(steps, label, unit)
        point = {label: (loss.inputs[label], loss.total)}
        graph = Graph(losses.log_loss_curve(unit), (0, 1), (0, TOP_LOSS), "p", point)
        table = {
            "p": _entries(loss.inputs, loss.inputs.sum()),
            "p − y": _entries(losses.cross_entropy_gradient(steps, label)),
            "loss": _terms(loss),
        }
        return Account("Cross-entropy", f"−{self._log} p({label})", graph, table, loss)

    def _hinge(self) -> Account:
        label, margin = self.subject.label, self.margin
        loss, span = losses.hinge(self.subject.scores, label, margin), SPAN + round(margin - 1)
        points = {d: (loss.inputs[d], loss.terms[d]) for d in range(CLASSES) if d != label}
        curve = losses.hinge_curve(margin, -span, span)
        lead = f"z − z{LOWERED[label]}"
        graph = Graph(curve, (-span, span), (0, span + margin), lead, points)
        leads = [text if d in points else "" for d, text in enumerate(_entries(loss.inputs))]
        table = {lead: leads, "loss": _terms(loss)}
        return Account("Hinge", f"max(0, {lead} + {margin:g})", graph, table, loss)

    def _one_vs_rest(self) -> Account:
        scores, label, log = self.subject.scores, self.subject.label, self._log
        loss = losses.one_vs_rest(scores, label, UNITS[self.unit])
        points = dict(enumerate(zip(scores, loss.inputs, strict=True)))
        graph = Graph(losses.sigmoid_curve(-SPAN, SPAN), (-SPAN, SPAN), (0, 1), "z", points)
        table = {"σ(z)": _added_up(loss.inputs), "loss": _terms(loss)}
        formula = f"−{log} σ for {label}, else −{log}(1 − σ)"
        return Account("Ten sigmoids", formula, graph, table, loss)

    @property
    def _log(self) -> str:
        return "ln" if self.unit == "nats" else "log₂"

    def draw_subject(self, sketch: Sketch, area: QRectF) -> None:
        subject, colours = self.subject, sketch.colours
        body, notes = rows(area, [0, 34], 2)
        head, graphs, table = rows(body, [36, 0.27 * body.height(), 0], 4)
        lines = rows(table, [0] * (CLASSES + 2))
        shared, *places = columns(area.adjusted(4, 0, -4, 0), [88, 182, 150, 0], 20)
        sketch.block(lines[1 + subject.label], theme.faded(colours.accent, 0.13), 4)
        for line in lines[1], lines[-1]:
            sketch.line(QLineF(line.topLeft(), line.topRight()))
        names, scores = columns(shared, [20, 0])
        for digit in range(CLASSES):
            sketch.write(cell(names, lines[1 + digit]), str(digit), bold=True)
        sketch.note(cell(shared, lines[-1]), "sum", LEFT)
        self._draw_column(sketch, scores, lines, ["z", *_entries(subject.scores)])
        accounts = self._cross_entropy(), self._hinge(), self._one_vs_rest()
        for place, account in zip(places, accounts, strict=True):
            border = place.left() - 10
            sketch.line(QLineF(border, body.top(), border, body.bottom()))
            sketch.titled(cell(place, head), account.title, account.formula, LEFT)
            total = account.table["loss"][-1]
            title = rows(cell(place, head), [0, 0])[0].adjusted(place.width() - 66, 0, 0, 0)
            sketch.write(title, total, RIGHT, colours.warning, LARGE, bold=True)
            self._draw_graph(sketch, cell(place, graphs), account)
            parts = columns(place, [0] * len(account.table), 4)
            for part, (heading, entries) in zip(parts, account.table.items(), strict=True):
                terms = account.terms if heading == "loss" else None
                self._draw_column(sketch, part, lines, [heading, *entries], terms)
        sketch.paragraph(notes, losses_notes(subject, subject.steps))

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
            is_sum, is_nothing = digit == CLASSES, not text.strip("0.")
            colour = colours.muted if is_nothing and not is_sum else colours.text
            if loss and (is_sum or not is_nothing):
                colour = colours.warning
            is_bold = is_sum or digit == self.subject.label
            sketch.write(cell(box, line), text, RIGHT, colour, BODY, is_bold)

    def _draw_graph(self, sketch: Sketch, box: QRectF, account: Account) -> None:
        graph, colours = account.graph, sketch.colours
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
        terms, label = account.terms.terms, self.subject.label
        ranked = sorted(
            graph.points, key=lambda digit: (digit == label, terms[digit], graph.points[digit][0])
        )
        for digit in ranked:
            place = at(*graph.points[digit])
            if digit != ranked[-1] and terms[digit] < WORTH_A_NAME:
                sketch.dot(place, colours.muted, 3.5)
                continue
            if digit == label:
                sketch.dot(place, colours.accent, 9)
            else:
                sketch.dot(place, colours.warning if terms[digit] else colours.muted, 9)
            sketch.write(QRectF(place, place), str(digit), MIDDLE, colours.paper, SMALL, bold=True)


class LossesPage(Page):
    def __init__(self, subject: Subject) -> None:
        self.figure = LossesFigure(subject)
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
        self.true_digit.chosen.connect(subject.set_label)
        self.unit.chosen.connect(self._set_options)
        self.margin.valueChanged.connect(self._set_options)

    def show_controls(self) -> None:
        self.true_digit.show_index(self.subject.label)

    def _set_options(self) -> None:
        self.figure.unit, self.figure.margin = list(UNITS)[self.unit.index], self.margin.value()
        self.figure.update()
