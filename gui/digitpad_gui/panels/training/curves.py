"""The loss and the test accuracy of one run, as they arrive."""

from PySide6.QtGui import QPen, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from digitpad.explain.comparing import Measure, curve
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.widgets.plots import Plot

TITLES: dict[Measure, str] = {"loss": "Training loss", "accuracy": "Test accuracy (%)"}
MOST_POINTS = 300  # one for each pixel or so; thousands would hold up the pen
MOST_DOTS = 40  # more would merge into a thick line


class RunCurves(QWidget):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self._trainer = trainer
        self.plots = {key: Plot(name, "Epochs", name) for key, name in TITLES.items()}
        self.lines = {key: plot.plotItem.plot() for key, plot in self.plots.items()}
        layout = QHBoxLayout(self)
        layout.setSpacing(MARGIN)
        layout.setContentsMargins(0, 0, 0, 0)
        for plot in self.plots.values():
            plot.restyled.connect(self._plot)
            layout.addWidget(plot)
        self.plots["loss"].setToolTip(
            "Only classic can reach 0: the other presets warp the digits, soften the\n"
            "labels and add scribbles, for which the right answer is doubt."
        )
        trainer.curves_changed.connect(self._plot)

    def showEvent(self, event: QShowEvent) -> None:
        self._plot()

    def _plot(self) -> None:
        if not self.isVisible():
            return
        card = self._trainer.card
        for (measure, line), colour in zip(
            self.lines.items(), current_colours().series, strict=False
        ):
            x, y = curve(card, measure, "epochs")
            every = len(x) // MOST_POINTS + 1
            x, y = x[::every], y[::every]
            pen = QPen(colour, 2)
            pen.setCosmetic(True)
            dot = "o" if len(x) <= MOST_DOTS else None
            line.setData(
                x, y, pen=pen, symbol=dot, symbolSize=6, symbolPen=None, symbolBrush=colour
            )
            view = self.plots[measure].plotItem.vb
            view.setXRange(0, card.recipe.epochs, padding=0.03)
            if measure == "loss":
                view.setYRange(0, max(y, default=1), padding=0.04)
            else:
                view.setYRange(min(99, *y) if len(y) else 90, 100, padding=0.04)
