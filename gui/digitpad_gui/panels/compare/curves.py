"""Runs' curves on one plot, and the plot as a picture."""

import html

import numpy as np
from PySide6.QtCore import QBuffer, QMargins, QPoint, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter, QPen
from PySide6.QtWidgets import QWidget

from digitpad.explain.comparing import CLOCKS, MEASURES, Clock, Measure, curve
from digitpad.store.library import Entry
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.widgets.layout import yielding
from digitpad_gui.widgets.plots import Plot

SYMBOLS = ("o", "s", "t1", "d", "t", "star")  # so that curves differ in more than colour
MOST_SYMBOLS = 16  # on one curve; more would hide the line
LONGEST_NAME = 280  # pixels of a name in the legend
EXPORT_SCALE = 2  # sharp on a slide


class Curves(Plot):
    def __init__(self) -> None:
        super().__init__("The curves of the ticked runs", CLOCKS["epochs"], MEASURES["loss"])
        self.legend = self.plotItem.addLegend(verSpacing=-6)
        self.legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        yielding(self, 180)

    def show_runs(
        self, runs: list[tuple[int, Entry]], measure: Measure, clock: Clock, is_log: bool
    ) -> None:
        colours = current_colours()
        self.plotItem.clear()
        self.plotItem.setLogMode(y=is_log)
        self.plotItem.getAxis("left").setLabel(MEASURES[measure])
        self.plotItem.getAxis("bottom").setLabel(CLOCKS[clock])
        self.legend.setLabelTextColor(colours.text)
        self.legend.setBrush(faded(colours.paper, 0.85))
        for slot, entry in runs:
            assert entry.card
            x, y = np.array(curve(entry.card, measure, clock))
            if is_log:  # a zero has no place on this scale
                x, y = x[y > 0], y[y > 0]
            pen = QPen(colours.series[slot], 2)
            pen.setCosmetic(True)
            name = self.fontMetrics().elidedText(
                entry.name, Qt.TextElideMode.ElideMiddle, LONGEST_NAME
            )
            self.plotItem.plot(x, y, pen=pen)
            every = len(x) // MOST_SYMBOLS + 1
            self.plotItem.plot(
                x[::-every],
                y[::-every],
                name=html.escape(name),  # a legend reads its text as HTML
                pen=None,
                symbol=SYMBOLS[slot],
                symbolSize=8,
                symbolPen=None,
                symbolBrush=colours.series[slot],
            )
        self._place_legend()

    def _place_legend(self) -> None:
        """On the right, in the widest gap that the curves' ends leave."""
        drawn = [item.getData()[1] for item in self.plotItem.listDataItems() if not item.name()]
        heights = [y[np.isfinite(y)] for y in drawn if y is not None and np.isfinite(y).any()]
        if heights:
            low, high = min(map(min, heights)), max(map(max, heights))
            ends = np.sort([0, 1, *((high - y[-1]) / (high - low or 1) for y in heights)])
            widest = np.diff(ends).argmax()
            place = 1, ends[widest : widest + 2].mean()
            self.legend.anchor(place, place, (-10, 0))

    def picture(self) -> QImage:
        margin = MARGIN
        size = self.size().grownBy(QMargins(margin, margin, margin, margin))
        image = QImage(size * EXPORT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(EXPORT_SCALE)
        image.fill(current_colours().paper)
        with QPainter(image) as painter:
            QWidget.render(self, painter, QPoint(margin, margin))
        return image


def encode_png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
