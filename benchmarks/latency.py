"""Timing the real window: how long it freezes, and how soon it follows the pen."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driver
from digitpad_gui.shell.process import make_application, sweep_on_gui_thread
from digitpad_gui.shell.window import FIRST_SIZE


@contextmanager
def fresh_window():
    _ = QApplication.instance() or make_application()
    window = driver.open_window()
    sweep_on_gui_thread(window.ink)
    window.resize(FIRST_SIZE)
    try:
        yield window
    finally:
        window.close()


def longest_freeze(window, action):
    """The longest that events had to wait, and the time until all work had ended, in ms."""
    beats = [time.perf_counter()]
    heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    action()
    driver.idle(window)
    heart.stop()
    beats.append(time.perf_counter())
    return 1000 * np.diff(beats).max(), 1000 * (beats[-1] - beats[0])


def pen_to_paint(window, strokes):
    """For each event of the pen, the ms until the ink is read and every view is repainted."""
    times, started = [], time.perf_counter()
    for _ in driver.pen_moves(driver.pad_of(window), strokes):
        for _ in "the reading", "the painting that it asks for":
            QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - started))
        started = time.perf_counter()
    return times
