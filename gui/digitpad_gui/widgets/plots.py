"""A plot with axes, in the window's colours. Importing this imports pyqtgraph, which is slow."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame

from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours


class Plot(pg.PlotWidget):
    """It never pans or zooms by accident. Give curves their pens again on `restyled`."""

    restyled = Signal()

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        """`name` is what a screen reader says."""
        pg.setConfigOptions(antialias=True)
        super().__init__(enableMenu=False)
        self._labels = {"bottom": x_label, "left": y_label}
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plotItem.setMouseEnabled(x=False, y=False)
        self.plotItem.hideButtons()
        self.plotItem.showGrid(y=True, alpha=0.15)
        for side in self._labels:
            # Once, before there is a label: a later call would rescale the numbers on the axis.
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
        self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_labels" in vars(self):
            self._restyle()
            self.restyled.emit()

    def _restyle(self) -> None:
        colours = current_colours()
        self.setBackground(colours.paper)
        for side, text in self._labels.items():
            axis = self.plotItem.getAxis(side)
            axis.setStyle(tickFont=fonts.font(0.85), maxTickLevel=1)
            axis.setPen(colours.neutral)
            axis.setTextPen(colours.muted)
            if text:
                axis.setLabel(text, color=colours.muted.name())
                axis.label.setFont(fonts.font(0.85))
