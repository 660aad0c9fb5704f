"""Times the Explain, Evaluate, Compare and My handwriting tabs in the real window."""

import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driver
from common import main, row
from digitpad.store.library import BUILT_IN, Library
from handwriting import DIGITS
from latency import fresh_window, longest_freeze, pen_to_paint
from small import write_ink
from views import answer_dialog, pick, turn_to

ROUNDS = 5  # of the ten digits: about 1,300 moves


def report(window, measure, action, target="100 ms"):
    freeze, total = longest_freeze(window, action)
    row(measure, f"freeze {freeze:.0f} ms, done in {total:,.0f} ms", target)


def explain():
    """Pen move to repaint, with a page of Explain open"""
    with fresh_window() as window:
        report(window, "opening the tab", partial(window.show_tab, "Explain"))
        panel = driver.open_tab(window, "Explain")
        for chip in panel.views.choice.chips:
            chip.click()
            time_the_pen(window, chip.text())
        window.show_tab("My handwriting")
        driver.idle(window)
        time_the_pen(window, "with Explain hidden")


def time_the_pen(window, measure):
    times = []
    for strokes in [*DIGITS.values()] * ROUNDS:
        window.ink.clear()
        driver.pause(0)
        times += pen_to_paint(window, strokes)
    median, worst = np.percentile(times, [50, 99])
    row(measure, f"median {median:.1f} ms, p99 {worst:.1f} ms", "p99 under 16 ms")


def evaluate():
    """Evaluate, on MNIST's test set"""
    with fresh_window() as window:
        report(window, "first opening", partial(window.show_tab, "Evaluate"), "done in 500 ms")
        matrix = driver.open_tab(window, "Evaluate").mistakes.matrix
        report(window, "opening a cell of 1,100 digits", partial(matrix.choose, (1, 1)))


def compare():
    """Compare, with 100 models"""
    library = Library()
    model = library.load(BUILT_IN)
    for number in range(100):
        library.add(replace(model, card=replace(model.card, name=f"Run {number}")))
    with fresh_window() as window:
        report(window, "first opening", partial(window.show_tab, "Compare"))
        report(window, "another measure", driver.open_tab(window, "Compare").measure.chips[2].click)


def samples():
    """Correcting, and a gallery of 5,000 samples"""
    with fresh_window() as window:
        correct = window.pad_panel.correction.digits
        driver.draw(window, DIGITS[7])
        report(window, "the first correction", correct[1].click, "done in 1,000 ms")
        report(window, "the next", correct[7].click, "done in 1,000 ms")
        page = turn_to(driver.open_tab(window, "My handwriting"), "Samples")
        path = write_ink(Path(os.environ["DIGITPAD_HOME"], "many.jsonl"), per_digit=500)
        pick(page.import_, "ink file")
        report(window, "importing", partial(answer_dialog, window, path))
        report(window, "scrolling to the end", page.gallery.scrollToBottom)
        report(window, "selecting all", page.gallery.selectAll)
        report(window, "relabelling all", partial(pick, page.relabel, "3"))
        report(window, "undoing that", page.undo.click)
        report(window, "deleting all", page.delete.click)
        report(window, "undoing that", page.undo.click)
        page.export.click()
        report(window, "exporting", partial(answer_dialog, window, path.with_stem("exported")))
        report(window, "teaching", page.teach.click)
        report(window, "one more correction", correct[1].click)


if __name__ == "__main__":
    main([explain, evaluate, compare, samples])
