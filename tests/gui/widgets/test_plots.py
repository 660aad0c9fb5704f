import subprocess
import sys

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from digitpad_gui.widgets import slides
from digitpad_gui.widgets.images import from_qimage
from digitpad_gui.widgets.plots import Plot


def test_a_change_of_theme_leaves_the_numbers_on_an_axis_alone(qtbot):
    plot = Plot("A loss", "Epochs", "Loss")
    qtbot.addWidget(plot)
    plot.show()
    plot.plotItem.setYRange(0, 0.5)
    QApplication.sendEvent(plot, QEvent(QEvent.Type.PaletteChange))
    assert plot.plotItem.getAxis("left").autoSIPrefixScale == 1


def test_importing_pyqtgraph_has_no_qt_left_to_load_on_a_worker():
    code = """
import sys
from digitpad_gui.base.late_imports import finish_loading_qt
def loaded():
    modules = {name for name in sys.modules if name.startswith("PySide6.")}
    return modules, set(sys.modules["PySide6.QtCore"].QObject.__subclasses__())
list(finish_loading_qt())
modules, classes = loaded()
import pyqtgraph
assert loaded()[0] == modules
made = {c.__module__ for c in loaded()[1] - classes}
assert not made & {"PySide6.QtCore", "PySide6.QtGui", "PySide6.QtWidgets"}
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_curve_on_a_slide_is_as_bold_for_its_size_as_on_the_screen(qtbot):
    plot = Plot("A loss", "Epochs", "Loss")
    qtbot.addWidget(plot)
    line = plot.plotItem.plot([0, 1], [1, 1], pen={"color": "#ff0000", "width": 3}, name="a &lt; b")
    plot.resize(300, 242)
    plot.show()
    column = from_qimage(slides.as_image(plot))[:, 800]
    assert ((column[:, 0] > 200) & (column[:, 1] < 128)).sum() in range(11, 14)  # 3 times 4
    assert line.curve.opts["pen"].widthF() == 3
    assert plot.table() == [["curve", "Epochs", "Loss"], ["a < b", 0, 1], ["a < b", 1, 1]]
