from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from digitpad_gui.widgets.plots import Plot


def test_a_change_of_theme_leaves_the_numbers_on_an_axis_alone(qtbot):
    plot = Plot("A loss", "Epochs", "Loss")
    qtbot.addWidget(plot)
    plot.show()
    plot.plotItem.setYRange(0, 0.5)
    QApplication.sendEvent(plot, QEvent(QEvent.Type.PaletteChange))
    assert plot.plotItem.getAxis("left").autoSIPrefixScale == 1
