"""Time watching a run in the real window: python benchmarks/watching.py [--only SECTION ...].

It needs a display; `xvfb-run -s "-screen 0 1280x720x24"` gives one.
"""

import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QCoreApplication

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import driver
from common import DIGITPAD, command, main, row
from digitpad.store.library import Library
from digitpad.training.setups import OVERFIT, Setup
from digitpad_gui.jobs.training import Start
from digitpad_gui.shell.window import Window
from handwriting import DIGITS
from latency import fresh_window

RUNS = {
    "classic, 4 epochs": Setup("classic", {"epochs": "4"}),
    "standard, 8 epochs": Setup("standard", {"epochs": "8"}),
    "the run that overfits": OVERFIT,
}
TABS = ("Training", "Explain", "Evaluate")
ROUNDS, STEPS = 3, 60


def unwatched_seconds(setup: Setup) -> float:
    command(*DIGITPAD, "train", *setup.arguments())
    return Library().entries()[-1].card.seconds


def watched_seconds(window: Window, setup: Setup, tab: str) -> float:
    driver.idle(window)
    window.training.set_up(setup, start=Start.NOW)
    driver.open_tab(window, tab)
    while window.trainer.is_training:
        driver.pause(0.25)
    assert window.trainer.kept, window.trainer.failure
    seconds = window.trainer.run.seconds
    driver.idle(window)
    return seconds


def slowing() -> None:
    """A run that the pad and a tab follow, against the command's, as each card times it"""
    with fresh_window() as window:
        driver.draw(window, DIGITS[7])
        for tab in TABS:  # so that no round pays for an import
            watched_seconds(window, Setup("classic", {"epochs": "1", "train_size": "500"}), tab)
        for name, setup in RUNS.items():
            rounds = [
                [unwatched_seconds(setup), *(watched_seconds(window, setup, tab) for tab in TABS)]
                for _ in range(ROUNDS)
            ]
            alone, *watched = map(median, zip(*rounds, strict=True))
            for tab, seconds in zip(TABS, watched, strict=True):
                figure = f"{seconds:.1f} s against {alone:.1f} s: {seconds / alone:.2f}x"
                row(f"{name}, with {tab}", figure, "at most 1.10x")


def milliseconds_to_show(window: Window, keys: str) -> float:
    """From the key until the new model's bars, and the tab beside them, are painted."""
    before, started = window.shown.moment, time.perf_counter()
    driver.press(window, keys)
    while window.shown.moment is before:
        driver.pause(0.001)
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents()
    return 1000 * (time.perf_counter() - started)


def step() -> None:
    """One batch, from its key to the painted answer"""
    with fresh_window() as window:
        driver.draw(window, DIGITS[7])
        for preset in "classic", "standard":
            window.training.set_up(Setup(preset), start=Start.PAUSED)
            driver.wait_until(lambda: window.shown.moment)
            for tab in TABS[:2]:
                driver.open_tab(window, tab)
                delays = []
                for _ in range(STEPS):
                    driver.pause(0.2)
                    delays.append(milliseconds_to_show(window, "F6"))
                middle, tail = np.percentile(delays, [50, 95])
                figure = f"median {middle:.0f} ms, p95 {tail:.0f} ms"
                row(f"{preset}, with {tab}", figure, "under 50 ms")
            window.trainer.stop()
            driver.idle(window)


def overfitting() -> None:
    """The run that overfits, from the command"""
    run = command(*DIGITPAD, "train", *OVERFIT.arguments())
    card = Library().entries()[-1].card
    row("whole command", f"{run.seconds:.1f} s", "seconds")
    gap = 100 * (card.train_accuracy - card.accuracy)
    row("training set over test set", f"{gap:.1f} points", "over 10")


if __name__ == "__main__":
    main([step, slowing, overfitting])
