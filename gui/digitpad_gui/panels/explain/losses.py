"""The Losses view: three ways to say how wrong the same scores are."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtWidgets import QDoubleSpinBox

from digitpad.base.language import tr, tr_later, trn
from digitpad.explain import losses
from digitpad.explain.softmax import PLACES, Values
from digitpad.model.recipe import HINGE_MARGIN
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import fixed, tabular
from digitpad_gui.panels.explain.class_choice import ClassChoice
from digitpad_gui.panels.explain.step import StepFigure, StepView, names_width
from digitpad_gui.panels.explain.words import gradient_formula, losses_notes
from digitpad_gui.panels.explain.worksheet import Worksheet
from digitpad_gui.widgets.choice import Choice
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
    elided,
    rows,
)
from digitpad_gui.widgets.layout import STRETCH, row
from digitpad_gui.widgets.slides import Table

UNITS = {tr_later("nats"): losses.NATS, tr_later("bits"): losses.BITS}
MAX_MARGIN = 20.0  # wide enough to catch the rivals of a confident network
SPAN = 12  # scores on each side of 0 in a graph; a point beyond that waits at the edge
TOP_LOSS = 6  # the height of the -log curve
LEAST_NAMED = 0.5  # a point that pays less than this is a plain dot
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
TALLEST_ROW, TALLEST_GRAPH = 34, 210
SHORT_NAME = 60  # the width of a class's name in a formula


@dataclass(frozen=True)
class Graph:
    curve: tuple[Values, Values]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_name: str
    points: dict[int, tuple[float, float]]  # by row


@dataclass(frozen=True)
class LossColumn:
    """One loss, as a column of the page."""

    title: str
    formula: str
    graph: Graph
    table: dict[str, list[str]]  # under each heading, an entry for each line and their sum
    terms: losses.LossTerms


def _entries(values: Values, lines: int, total: float | None = None) -> list[str]:
    """A column of numbers, and under its `lines` their total, if it has one."""
    texts = [tabular(value, PLACES) for value in values] + [""] * (lines - len(values))
    return [*texts, "" if total is None else tabular(total, PLACES)]


def _added_up(values: Values) -> list[str]:
    """The total is that of the rounded entries, so that the column can be checked by hand."""
    return _entries(values, len(values), values.round(PLACES).sum())


def _terms(values: Values) -> list[str]:
    *terms, total = _added_up(values)
    return [*(text if term else "0" for text, term in zip(terms, values, strict=True)), total]


class LossesFigure(StepFigure):
    ROOM = QSize(660, 370)

    def __init__(self, sheet: Worksheet) -> None:
        super().__init__(sheet.explanation, tr("Three losses, term by term"))
        self.sheet, self.unit, self.margin = sheet, "nats", HINGE_MARGIN

    @property
    def _lines(self) -> int:
        return len(self.sheet.shown) + bool(self.sheet.others)

    @property
    def _truth(self) -> str:
        return elided(self.sheet.names[self.sheet.label], SHORT_NAME)

    @property
    def _log(self) -> str:
        return "ln" if self.unit == "nats" else "log₂"

    def _cross_entropy(self) -> LossColumn:
        sheet, steps, unit = self.sheet, self.sheet.steps, UNITS[self.unit]
        loss = losses.cross_entropy(steps, sheet.label, unit)
        point = {sheet.label: (loss.inputs[sheet.label], loss.total)}
        graph = Graph(losses.log_loss_curve(unit), (0, 1), (0, TOP_LOSS), "p", point)
        gradient = losses.cross_entropy_gradient(steps, sheet.label, unit)
        table = {
            "p": _entries(sheet.with_rest(loss.inputs), self._lines, loss.inputs.sum()),
            tr("gradient"): _entries(gradient[sheet.shown], self._lines),
            tr("loss"): _terms(sheet.with_rest(loss.terms)),
        }
        formula = f"−{self._log} p({self._truth})"
        return LossColumn(tr("Cross-entropy"), formula, graph, table, loss)

    def _hinge(self) -> LossColumn:
        sheet, label, margin = self.sheet, self.sheet.label, self.margin
        loss, span = losses.hinge(sheet.scores, label, margin), SPAN + round(margin - 1)
        points = {row: (loss.inputs[row], loss.terms[row]) for row in sheet.shown if row != label}
        curve = losses.hinge_curve(margin, -span, span)
        lead = f"z − z{LOWERED.get(self._truth, 'ᵧ')}"
        graph = Graph(curve, (-span, span), (0, span + margin), lead, points)
        leads = _entries(loss.inputs[sheet.shown], self._lines)
        leads[sheet.shown.index(label)] = ""
        table = {lead: leads, tr("loss"): _terms(sheet.with_rest(loss.terms))}
        return LossColumn(tr("Hinge"), f"max(0, {lead} + {margin:g})", graph, table, loss)

    def _one_vs_rest(self) -> LossColumn:
        sheet, scores = self.sheet, self.sheet.scores
        loss = losses.one_vs_rest(scores, sheet.label, UNITS[self.unit])
        points = {row: (scores[row], loss.inputs[row]) for row in sheet.shown}
        graph = Graph(losses.sigmoid_curve(-SPAN, SPAN), (-SPAN, SPAN), (0, 1), "z", points)
        table = {
            "σ(z)": _added_up(sheet.with_rest(loss.inputs)),
            tr("loss"): _terms(sheet.with_rest(loss.terms)),
        }
        formula = tr("−{log} σ for {name}, else −{log}(1 − σ)", log=self._log, name=self._truth)
        return LossColumn(tr("Sigmoids"), formula, graph, table, loss)

    def numbers(self) -> Table:
        sheet = self.sheet
        entropy, hinge, sigmoids = self._cross_entropy(), self._hinge(), self._one_vs_rest()
        parts = {
            "score": sheet.scores,
            "probability": entropy.terms.inputs,
            "gradient": losses.cross_entropy_gradient(sheet.steps, sheet.label, UNITS[self.unit]),
            "cross-entropy": entropy.terms.terms,
            "hinge": hinge.terms.terms,
            "sigmoid": sigmoids.terms.inputs,
            "one-vs-rest": sigmoids.terms.terms,
        }
        lines = zip(sheet.names, np.transpose(list(parts.values())).tolist(), strict=True)
        return [["class", *parts], *([name, *numbers] for name, numbers in lines)]

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        sheet, colours, shown_rows = self.sheet, sketch.colours, self.sheet.shown
        body, notes = rows(area, [0, 34], 2)
        height = min(max(0.68 * body.height() - 16, 205), TALLEST_ROW * (self._lines + 2))
        graph_height = min(body.height() - height - 44, TALLEST_GRAPH)
        head, graphs, table = rows(body, [36, graph_height, height], 4)
        notes.moveTop(table.bottom() + 2)
        lines = rows(table, [0] * (self._lines + 2))
        name_width = min(names_width(sheet.names[row] for row in shown_rows), 56)
        stretch = area.width() / self.ROOM.width()
        widths = [max(name_width, 20) + 58, 182 * stretch, 144 * stretch, 0]
        shared, *places = columns(area.adjusted(4, 0, -4, 0), widths, 20)
        sketch.block(lines[1 + shown_rows.index(sheet.label)], faded(colours.accent, 0.13), 4)
        for line in lines[1], lines[-1]:
            sketch.line(QLineF(line.topLeft(), line.topRight()))
        names, scores = columns(shared, [name_width, 0])
        for index, line in zip(shown_rows, lines[1:], strict=False):
            sketch.write(
                cell(names, line), elided(sheet.names[index], 1.2 * name_width), LEFT, bold=True
            )
        if sheet.others:
            rest = trn("{count} other", "{count:,} others", len(sheet.others))
            sketch.note(cell(shared, lines[-2]), rest, LEFT)
        sketch.note(cell(shared, lines[-1]), tr("sum"), LEFT)
        self._draw_column(
            sketch, scores, lines, ["z", *_entries(sheet.scores[shown_rows], self._lines)]
        )
        losses_shown = self._cross_entropy(), self._hinge(), self._one_vs_rest()
        for place, shown in zip(places, losses_shown, strict=True):
            border = place.left() - 10
            sketch.line(QLineF(border, body.top(), border, table.bottom()))
            sketch.titled(cell(place, head), shown.title, shown.formula, LEFT)
            total = shown.table[tr("loss")][-1]
            title = rows(cell(place, head), [0, 0])[0].adjusted(place.width() - 66, 0, 0, 0)
            sketch.write(title, total, RIGHT, colours.warning, LARGE, bold=True)
            self._draw_graph(sketch, cell(place, graphs), shown)
            parts = columns(place, [0] * len(shown.table), 4)
            for part, (heading, entries) in zip(parts, shown.table.items(), strict=True):
                self._draw_column(sketch, part, lines, [heading, *entries], part is parts[-1])
        gradient = gradient_formula(sheet.steps, in_bits=self.unit == "bits")
        sketch.paragraph(notes, losses_notes(sheet, sheet.steps, gradient))

    def _draw_column(
        self,
        sketch: Sketch,
        box: QRectF,
        lines: list[QRectF],
        entries: list[str],
        is_loss: bool = False,
    ) -> None:
        colours, true_line = sketch.colours, self.sheet.shown.index(self.sheet.label)
        sketch.note(cell(box, lines[0]), entries[0], RIGHT)
        for place, (line, text) in enumerate(zip(lines[1:], entries[1:], strict=True)):
            is_sum, is_nothing = line is lines[-1], not text.strip("0.")
            colour = colours.muted if is_nothing and not is_sum else colours.text
            if is_loss and (is_sum or not is_nothing):
                colour = colours.warning
            sketch.write(cell(box, line), text, RIGHT, colour, BODY, is_sum or place == true_line)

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
        terms, label = shown.terms.terms, self.sheet.label
        ranked = sorted(
            graph.points, key=lambda index: (index == label, terms[index], graph.points[index][0])
        )
        for index in ranked:
            place = at(*graph.points[index])
            if index != ranked[-1] and terms[index] < LEAST_NAMED:
                sketch.dot(place, colours.muted, 3.5)
                continue
            if index == label:
                sketch.dot(place, colours.accent, 9)
            else:
                sketch.dot(place, colours.warning if terms[index] else colours.muted, 9)
            initial = self.sheet.names[index][:1]
            sketch.write(QRectF(place, place), initial, MIDDLE, colours.paper, SMALL, bold=True)


class LossesView(StepView):
    def __init__(self, sheet: Worksheet) -> None:
        self.figure, self._sheet = LossesFigure(sheet), sheet
        super().__init__(
            self.figure,
            tr("A loss is one number for how wrong the scores are, given the true class."),
        )
        self.true_class = ClassChoice(
            tr("True class"), tr("Choose a wrong one to see what a mistake costs.")
        )
        self.unit = Choice(tr("Unit"), map(tr, UNITS), padding=6)
        self.unit.setToolTip(
            tr("Nats use the natural logarithm, and bits the logarithm to base 2.")
        )
        self.margin = QDoubleSpinBox(maximum=MAX_MARGIN, decimals=1, singleStep=0.5)
        self.margin.setValue(HINGE_MARGIN)
        fit_to(self.margin, "20.0")
        self.margin.setAccessibleName(tr("Margin of the hinge loss"))
        self.margin.setToolTip(
            tr("How far the true class’s score must lead for the hinge loss to be 0")
        )
        self.fill(
            self.figure,
            row(tr("True class"), self.true_class, STRETCH, tr("Margin"), self.margin, self.unit),
        )
        sheet.changed.connect(self.refresh)
        self.true_class.chosen.connect(sheet.set_label)
        self.unit.chosen.connect(self._set_options)
        self.margin.valueChanged.connect(self._set_options)

    def show_controls(self) -> None:
        self.true_class.show_options(self._sheet.names, self._sheet.label)

    def _set_options(self) -> None:
        self.figure.unit, self.figure.margin = list(UNITS)[self.unit.index], self.margin.value()
        self.figure.update()
