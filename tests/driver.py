"""Works the real window with mouse events, for the tests, the benchmark and the screenshots."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from digitpad.training.presets import PRESETS
from digitpad_gui.shell.window import Tab
from digitpad_gui.widgets.lazy import LazyWidget
from digitpad_gui.wiring import build

PATIENCE = 120  # seconds; only a hang takes this long, even on a busy machine
LEFT = Qt.MouseButton.LeftButton


def pause(seconds):
    """Run the event loop. Unlike `QTest.qWait`, this lets the workers run too."""
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        pause(0.002)


def is_built(lazy):
    return lazy.contents or not lazy.isVisible()


def idle(window):
    """Wait until what is in view is built, every task has ended and its signals have arrived."""
    lazy = window.training.curves, *map(window.tabs.widget, range(1, len(Tab)))
    pause(0)
    wait_until(lambda: not window.tasks.is_busy and all(map(is_built, lazy)))
    pause(0)


def settle(window):
    """Wait until the pen has rested long enough for a verdict."""
    wait_until(lambda: not window.ink.is_writing)


def make_window():
    """The window, with each of its `Parts` as an attribute: `window.reading`, `window.ink`..."""
    parts = build()
    vars(parts.window).update({k: v for k, v in vars(parts).items() if k != "window"})
    parts.window.pad = parts.pad_panel.views.currentWidget()
    return parts.window


def open_window():
    window = make_window()
    window.show()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    idle(window)
    return window


def open_tab(window, title):
    """Show a tab, and give its panel once that is built."""
    window.show_tab(Tab(title))
    panel = window.tabs.currentWidget()
    if not isinstance(panel, LazyWidget):
        return panel
    wait_until(lambda: panel.contents)
    return panel.contents


def pad_of(window):
    """The pad that is in view."""
    return window.pad_panel.views.currentWidget()


def on_pad(pad, x, y):
    """A digit of `handwriting.py` fills most of the pad's height, from its upper left."""
    zoom = pad.height() / 160
    return QPoint(round((x + 30) * zoom), round((y + 30) * zoom))


def dense(strokes, step=4):
    """With a point every few units, as a moving mouse gives them."""
    result = []
    for stroke in map(np.array, strokes):
        along = np.r_[0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()]
        places = np.linspace(0, along[-1], round(along[-1] / step) + 1)
        result.append(np.transpose([np.interp(places, along, axis) for axis in stroke.T]).tolist())
    return result


def pen_moves(pad, strokes, *, lift=True):
    """Draw, pausing after each event of the pen."""
    for stroke in strokes:
        first, *rest = (on_pad(pad, x, y) for x, y in stroke)
        QTest.mousePress(pad, LEFT, pos=first)
        yield
        for point in rest:
            QTest.mouseMove(pad, point)
            yield
        if lift or stroke is not strokes[-1]:
            QTest.mouseRelease(pad, LEFT, pos=(rest or [first])[-1])
            yield


def draw(window, strokes, *, lift=True):
    for _ in pen_moves(pad_of(window), strokes, lift=lift):
        pass
    QCoreApplication.processEvents()


def click(widget):
    QTest.mouseClick(widget, LEFT)


def press(window, keys):
    """Type a shortcut, such as "Ctrl+Z", wherever the focus is."""
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))


def set_recipe(window, preset="quick", **fields):
    """Fill in the Training tab, by the names of a recipe's fields."""
    form = window.training.form
    form.preset.chips[list(PRESETS).index(preset)].click()
    for name, value in fields.items():
        if name in form.menus:
            form.menus[name].setCurrentIndex(form.menus[name].findData(value))
            form.menus[name].activated.emit(form.menus[name].currentIndex())
        else:
            form.fields[name].setText(str(value))
            QTest.keyClick(form.fields[name], Qt.Key.Key_Return)
