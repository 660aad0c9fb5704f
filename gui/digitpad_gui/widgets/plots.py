"""A plot with axes, in the window's colours. Importing this imports pyqtgraph, which is slow."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtWidgets import QFrame

from digitpad.base.language import tr
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.widgets.slides import Table


class Plot(pg.PlotWidget):
    """It never pans or zooms by accident. Give curves their pens again on `restyled`."""

    restyled = Signal()

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        """`name` is what a screen reader says. The labels are English, since they head a CSV."""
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

    def name_axis(self, side: str, label: str) -> None:
        if label != self._labels[side]:
            self._labels[side] = label
            self.plotItem.getAxis(side).setLabel(tr(label))

    def paint_slide(self, painter: QPainter) -> None:
        items = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        for item in items:  # they then draw their symbols as shapes, and not from small pictures
            item.setExportMode(True, {"antialias": True})
        # A curve's width is in the picture's own pixels, of which a slide has many more.
        curves = [part for line in self.plotItem.listDataItems() for part in (line, line.curve)]
        pens = {curve: curve.opts["pen"] for curve in curves if curve.opts["pen"] is not None}
        for curve, pen in pens.items():
            curve.opts["pen"] = thick = pg.mkPen(pen)
            thick.setWidthF(thick.widthF() * painter.device().devicePixelRatioF())
        self.render(painter, QRectF(self.rect()), self.rect())
        for curve, pen in pens.items():
            curve.opts["pen"] = pen
        for item in items:
            item.setExportMode(False)

    def table(self) -> Table:
        """A row for each point of each line. Marks that only decorate a line are left out."""
        x_name, y_name = self._labels.values()
        rows: Table = [["curve", _plain(x_name), _plain(y_name)]]
        curves = self.plotItem.listDataItems()
        for curve, following in zip(curves, [*curves[1:], None], strict=False):
            x, y = curve.getOriginalDataset()
            if x is not None and _has_line(curve):
                marks = following if following and not _has_line(following) else curve
                name = _plain(curve.name() or marks.name() or y_name)
                rows += [[name, *point] for point in zip(x.tolist(), y.tolist(), strict=True)]
        return rows

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        is_restyled = event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange)
        if is_restyled and "_labels" in vars(self):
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
                axis.setLabel(tr(text), color=colours.muted.name())
                axis.label.setFont(fonts.font(0.85))


def _has_line(curve: pg.PlotDataItem) -> bool:
    return pg.mkPen(curve.opts["pen"]).style() != Qt.PenStyle.NoPen


def _plain(label: str) -> str:
    """pyqtgraph keeps its labels as HTML."""
    return QTextDocumentFragment.fromHtml(label).toPlainText()
