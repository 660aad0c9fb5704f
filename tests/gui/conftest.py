import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from digitpad_gui.window import Window

PATIENCE = 60_000  # milliseconds; only a hang takes this long, even on a busy machine


@pytest.fixture
def open_window(qtbot):
    """Opens a window and waits for its model. None may leave a thread behind."""
    threads, windows = set(threading.enumerate()), []

    def open_window():
        window = Window()
        windows.append(window)
        qtbot.addWidget(window)
        with qtbot.waitActive(window):
            window.show()
        qtbot.waitUntil(lambda: window.session.recognizer is not None, timeout=PATIENCE)
        qtbot.waitUntil(lambda: not window.session.is_busy, timeout=PATIENCE)
        return window

    yield open_window
    left = [t for t in set(threading.enumerate()) - threads if t.name == "digitpad-task"]
    assert not left


@pytest.fixture
def window(open_window):
    """`window.open_tab(title)` gives a tab's panel, and `window.session` the state."""
    return open_window()


@pytest.fixture
def idle(window, qtbot):
    """`idle()` waits until every task has ended and its signals have arrived."""
    return lambda: qtbot.waitUntil(lambda: not window.session.is_busy, timeout=PATIENCE)


@pytest.fixture
def draw(window):
    """Draws strokes about 100 units tall with the mouse, in the upper left of the pad."""

    def draw(strokes, *, lift=True):
        pad = window.pad
        zoom = pad.height() / 160
        for stroke in strokes:
            points = [QPoint(round((x + 30) * zoom), round((y + 30) * zoom)) for x, y in stroke]
            QTest.mousePress(pad, Qt.MouseButton.LeftButton, pos=points[0])
            for point in points[1:]:
                QTest.mouseMove(pad, point)
            if lift or stroke is not strokes[-1]:
                QTest.mouseRelease(pad, Qt.MouseButton.LeftButton, pos=points[-1])

    return draw
