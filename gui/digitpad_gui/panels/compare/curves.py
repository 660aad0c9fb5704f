"""Runs' curves on one plot: the test set's solid, and the training set's dashed."""

import html
import textwrap
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from digitpad.base.columns import width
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
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.widgets.layout import yielding
from digitpad_gui.widgets.plots import Plot

SYMBOLS = ("o", "s", "t1", "d", "t", "star")  # so that curves differ in more than colour
MOST_SYMBOLS = 8  # on one curve; more would hide the line
LEGEND_COLUMNS, LEGEND_LINES = 26, 3  # for one name
STYLES: dict[Part, Qt.PenStyle] = {"test": Qt.PenStyle.SolidLine, "train": Qt.PenStyle.DashLine}


class Shown(NamedTuple):
    slot: int  # which decides its colour and its symbol
    name: str
    card: Card


class Curves(Plot):
    def __init__(self) -> None:
        name = tr("The curves of the ticked runs")
        super().__init__(name, CLOCKS["epochs"], MEASURES["loss"])
        # Beside the plot, since a dozen curves leave no corner free.
        self.legend = pg.LegendItem(verSpacing=-4)
        self.legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.legend.setParentItem(self.plotItem)
        self.legend.anchor((1, 0), (1, 0))
        self.lines: dict[tuple[str, Part], pg.PlotDataItem] = {}
        yielding(self, 180)

    def show_runs(
        self, runs: list[Shown], measure: Measure, clock: Clock, *, is_log: bool, both: bool
    ) -> None:
        """`both` adds the training set's curves to the test set's."""
        self.plotItem.clear()
        self.legend.clear()
        self.lines.clear()
        self.plotItem.setLogMode(y=is_log)
        self.name_axis("left", MEASURES[measure])
        self.name_axis("bottom", CLOCKS[clock])
        for run in runs:
            self._draw(run, measure, clock, is_log, both)
        for part in (part for part in STYLES if any(key[1] == part for key in self.lines)):
            self._list(pg.PlotDataItem(pen=_pen(current_colours().muted, part)), tr(PARTS[part]))
        self.legend.updateSize()
        room = self.legend.layout.effectiveSizeHint(Qt.SizeHint.PreferredSize).width()
        self.plotItem.layout.setContentsMargins(1, 1, room if self.lines else 1, 1)
        self.plotItem.enableAutoRange()
        ceiling = loss_ceiling(run.card for run in runs)
        heights = [line.yData.max() for line in self.lines.values()]
        if measure == "loss" and not is_log and max(heights, default=0) > ceiling:
            self.plotItem.vb.setYRange(0, ceiling, padding=0.03)

    def _draw(self, run: Shown, measure: Measure, clock: Clock, is_log: bool, both: bool) -> None:
        colour, marked = current_colours().series[run.slot], None
        for part in reversed(STYLES):
            x, y = np.array(curve(run.card, measure, clock, part))
            if is_log:  # a zero has no place on this scale
                x, y = x[y > 0], y[y > 0]
            has_no_other = measure == "loss" and not run.card.points
            if len(x) and (part == "test" or both or has_no_other):
                name = html.escape(f"{run.name} ({tr(PARTS[part])})")  # its text is read as HTML
                self.lines[run.name, part] = self.plotItem.plot(
                    x, y, pen=_pen(colour, part), name=name
                )
                marked = x, y
        if marked:
            x, y = marked
            # Evenly along the axis, since the points themselves crowd at the start.
            # Each run's are shifted, so that those of runs that agree do not hide each other.
            shares = (np.arange(MOST_SYMBOLS) + 1 - run.slot / len(SYMBOLS)) / MOST_SYMBOLS
            spots = np.unique(np.searchsorted(x, shares * x[-1]))
            style = {"symbol": SYMBOLS[run.slot], "symbolSize": 8, "symbolBrush": colour}
            marks = self.plotItem.plot(x[spots], y[spots], pen=None, symbolPen=None, **style)
            self._list(marks, run.name)

    def _list(self, item: pg.PlotDataItem, name: str) -> None:
        letters = LEGEND_COLUMNS // (
            2 if width(name) > 1.5 * len(name) else 1
        )  # Chinese ones take two
        lines = textwrap.wrap(name, letters, max_lines=LEGEND_LINES, placeholder="…")
        text = "<br>".join(map(html.escape, lines))
        self.legend.addItem(item, text)
        size = f"{fonts.font(0.85).pointSizeF()}pt"
        self.legend.getLabel(item).setText(text, color=current_colours().text, size=size)


def _pen(colour: QColor, part: Part) -> QPen:
    pen = QPen(colour if part == "test" else faded(colour, 0.8), 2, STYLES[part])
    pen.setCosmetic(True)
    return pen
