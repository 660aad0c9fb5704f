"""The loss and the accuracy of one run, on the training set and on the test set, as they arrive."""

import math
from bisect import bisect_right

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from digitpad.base.language import tr
from digitpad.explain.comparing import (
    CLOCKS,
    MEASURES,
    PARTS,
    Clock,
    Measure,
    Part,
    curve,
    loss_ceiling,
)
from digitpad.model.card import Card
from digitpad.model.reports import EXPLODED
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.widgets.plots import Plot

MOST_POINTS = 300  # one for each pixel or so; thousands would hold up the pen
MOST_DOTS = 25  # more would merge into a thick line
FEWEST_BATCHES = 10  # on the axis of a run that has only just begun
# As shares of the plot: where the legend's left edge may be, half its height, and its places.
LEGEND_START, CLEAR, LEGEND_PLACES = 0.4, 0.14, (0.0, 0.25, 0.5, 0.75, 1.0)
LAST_LABEL = 1.03  # the axis runs on a little, or its last number would find no room
SLOTS: dict[Part, int] = {"train": 0, "test": 1, "penalty": 2}  # of the palette's series


class RunPlot(Plot):
    """Its legend gives each curve's value at the moment that the pad shows."""

    def __init__(self, measure: Measure, parts: tuple[Part, ...]) -> None:
        super().__init__(tr(MEASURES[measure]), CLOCKS["epochs"], MEASURES[measure])
        self.measure = measure
        self.lines = {part: self.plotItem.plot(name=tr(PARTS[part])) for part in parts}
        self.cursor_line = pg.InfiniteLine()
        self.plotItem.addItem(self.cursor_line, ignoreBounds=True)
        self.legend = pg.LegendItem(verSpacing=-6)
        self.legend.setParentItem(self.plotItem.vb)
        self.legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._listed: list[Part] = []
        self._is_of_batches = False  # an older card has no other training loss
        self.restyled.connect(self._forget_legend)

    def _forget_legend(self) -> None:
        """Its rows grow with the type, but never shrink again."""
        self._listed = []
        self.legend.clear()

    def show_run(self, card: Card, clock: Clock, span: float) -> None:
        colours, heights = current_colours(), []
        for part, line in self.lines.items():
            x, y = curve(card, self.measure, clock, part)
            every = len(x) // MOST_POINTS + 1
            x, y = x[::-every][::-1], y[::-every][::-1]  # from the end, which must not be lost
            colour = colours.series[SLOTS[part]]
            style = Qt.PenStyle.DashLine if part == "train" else Qt.PenStyle.SolidLine
            dot = "o" if len(x) <= MOST_DOTS else None
            pen = _pen(colour, 2.5, style if card.points else Qt.PenStyle.SolidLine)
            line.setData(
                x, y, pen=pen, symbol=dot, symbolSize=5, symbolPen=None, symbolBrush=colour
            )
            heights += y
        self.cursor_line.setPen(_pen(colours.muted, 1, Qt.PenStyle.SolidLine))
        self.legend.setBrush(faded(colours.paper, 0.85))
        self.name_axis("bottom", CLOCKS[clock])
        if self.measure == "loss":
            low, high = 0.0, min(max(heights, default=1), loss_ceiling([card]))
        else:
            low, high = 0.0 if card.points or not heights else min(99, *heights), 100
        self.plotItem.vb.setXRange(0, span * LAST_LABEL, padding=0.03)
        self.plotItem.vb.setYRange(low, high, padding=0.06)
        self._is_of_batches = not card.points
        self._place_legend(span, low, high)

    def _place_legend(self, span: float, low: float, high: float) -> None:
        """On the right, at the first of a few heights that keeps clear of the curves."""
        across = np.linspace(span * LEGEND_START, span, 20)
        depths = [
            (high - np.interp(across[across <= line.xData[-1]], line.xData, line.yData))
            / (high - low or 1)
            for line in self.lines.values()
            if line.xData is not None
        ]
        # A legend at the top or the foot covers all that is beyond its middle.
        taken = np.concatenate([[math.inf], *(each.clip(CLEAR, 1 - CLEAR) for each in depths)])
        places = LEGEND_PLACES if self.measure == "loss" else LEGEND_PLACES[::-1]
        room = [np.abs(taken - np.interp(p, (0, 1), (CLEAR, 1 - CLEAR))).min() for p in places]
        corner = 1, places[int(np.minimum(room, CLEAR).argmax())]
        self.legend.anchor(corner, corner, (-2, 0))

    def point_at(self, place: float | None) -> None:
        """None is the end of the curves."""
        self.cursor_line.setVisible(place is not None)
        self.cursor_line.setValue(place or 0)
        drawn = [part for part, line in self.lines.items() if line.xData is not None]
        if drawn != self._listed:
            self._listed = drawn
            self.legend.clear()
            for part in drawn:
                self.legend.addItem(self.lines[part], "")
        self.legend.setVisible(bool(drawn))
        size, colour = f"{fonts.font(0.92).pointSizeF()}pt", current_colours().text
        for part in drawn:
            line = self.lines[part]
            value = line.yData[
                max(bisect_right(line.xData, math.inf if place is None else place), 1) - 1
            ]
            figure = _loss(value) if self.measure == "loss" else f"{value:.1f}%"
            name = (
                tr("Training batches") if part == "train" and self._is_of_batches else line.name()
            )
            self.legend.getLabel(line).setText(f"{name}  {figure}", color=colour, size=size)


class RunCurves(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer = trainer
        self._drawn: tuple[object, ...] = ()
        self.plots = {
            "loss": RunPlot("loss", ("train", "test", "penalty")),
            "accuracy": RunPlot("accuracy", ("train", "test")),
        }
        layout = QHBoxLayout(self)
        layout.setSpacing(MARGIN)
        layout.setContentsMargins(0, 0, 0, 0)
        for plot in self.plots.values():
            plot.restyled.connect(self._redraw)
            layout.addWidget(plot)
        trainer.curves_changed.connect(self._plot)
        trainer.timeline.changed.connect(self._follow_timeline)

    def showEvent(self, event: QShowEvent) -> None:
        self._plot()

    def _redraw(self) -> None:
        self._drawn = ()
        self._plot()

    def _follow_timeline(self) -> None:
        if not self._trainer.is_training:
            self._plot()

    def _plot(self) -> None:
        if not self.isVisible():
            return
        trainer, card = self._trainer, self._trainer.card
        clock, span = self._axis(card)
        moment, place = None if trainer.is_training else trainer.timeline.moment, None
        if moment:
            place = moment.batches_done / (card.batches_per_epoch if clock == "epochs" else 1)
        drawing = card.points, card.created, clock, span
        if (*drawing, place) == self._drawn:
            return
        for plot in self.plots.values():
            if drawing != self._drawn[:-1]:
                plot.show_run(card, clock, span)
                plot.setToolTip(_explanation(card))
            plot.point_at(place)
        self._drawn = *drawing, place

    def _axis(self, card: Card) -> tuple[Clock, float]:
        """It grows with the run, by doubling, so that the first few batches can be told apart."""
        per_epoch = card.batches_per_epoch
        if not (card.points and per_epoch):
            return "epochs", card.recipe.epochs
        batches = card.points[-1].batches_done
        if self._trainer.is_training:
            doublings = math.ceil(math.log2(max(batches / FEWEST_BATCHES, 1)))
            batches = min(FEWEST_BATCHES * 2**doublings, per_epoch * card.recipe.epochs)
        if batches <= max(2 * per_epoch, 2 * FEWEST_BATCHES):
            return "batches", max(batches, 1)
        return "epochs", batches / per_epoch


def _explanation(card: Card) -> str:
    if not card.points:
        return tr("This run kept only the loss of its batches, as warped, and its test accuracy.")
    if card.recipe.has_penalty:
        return tr(
            "Both sets are scored unwarped, with dropout off. Training pushes down the training "
            "loss plus the penalty: half the weight decay times the sum of the squared weights."
        )
    return tr("Both sets are scored unwarped, with dropout off. A gap between them is overfitting.")


def _loss(value: float) -> str:
    if value >= EXPLODED:
        return f"≥ {EXPLODED:,.0f}"
    return f"{value:.3f}" if value < 1 else f"{value:.2f}"


def _pen(colour: QColor, width: float, style: Qt.PenStyle) -> QPen:
    pen = QPen(colour, width, style)
    pen.setCosmetic(True)
    return pen
