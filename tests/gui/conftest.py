import gc
import threading
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtWidgets import QApplication

import driver
from digitpad.store.library import Library
from small import tiny_recipe, trained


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
    """It carries the parts that it was built with, such as `window.reading`."""
    return open_window()


@pytest.fixture
def idle(window):
    return partial(driver.idle, window)


@pytest.fixture
def draw(window):
    return partial(driver.draw, window)


@pytest.fixture(scope="session")
def linear_model():
    return trained(tiny_recipe(hidden=(), loss="hinge"))


@pytest.fixture
def use_model(window, idle):
    """Makes a model the active one, with any changes to its card, and gives its ID."""

    def use_model(model, **changes):
        entry = Library().add(replace(model, card=replace(model.card, **changes)))
        window.library.look()
        idle()
        return entry.id

    return use_model
