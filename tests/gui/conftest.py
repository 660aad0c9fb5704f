import gc
import threading
from functools import partial

import pytest
from PySide6.QtWidgets import QApplication

import driver


@pytest.fixture
def open_window(qtbot):
    """Opens a window and waits for its model. None may leave a thread or a dialog behind."""
    threads, windows = set(threading.enumerate()), []

    def open_window():
        windows.append(driver.open_window())
        return windows[-1]

    gc.disable()  # as the application does: a worker must not be the one to free Qt's objects
    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()
    driver.pause(0)
    windows.clear()
    gc.collect(0)
    gc.enable()
    assert not [t for t in set(threading.enumerate()) - threads if t.name == "digitpad-task"]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def window(open_window):
    """`window.open_tab(title)` gives a tab's panel, and `window.session` the state."""
    return open_window()


@pytest.fixture
def idle(window):
    return partial(driver.idle, window)


@pytest.fixture
def draw(window):
    return partial(driver.draw, window)
