"""Retakes the pictures of docs/lesson.md and docs/handwriting.md from the real window."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driver
from digitpad.explain.lessons import load_lessons
from digitpad_gui.shell.process import make_application
from digitpad_gui.shell.window import FIRST_SIZE
from digitpad_gui.widgets.images import from_qimage
from handwriting import DIGITS, placed
from views import turn_to

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def lines(*corners):
    """A stroke with a point every few units, as a mouse would give it."""
    return np.concatenate(
        list(map(np.linspace, corners, corners[1:], [12] * len(corners), strict=False))
    )


def doubtful_seven(recognizer, probability):
    """A 7 whose bar droops toward a 1, until the model gives 7 about this probability."""
    sevens = [[lines((8 + drop / 2, drop), (62, 0), (36 + drop / 3, 100))] for drop in range(45)]
    chances = [r.digits[0].probabilities[7] for r in recognizer.read_many(sevens, single=True)]
    return sevens[np.abs(np.array(chances) - probability).argmin()]


def show(window, strokes):
    window.ink.clear()
    driver.draw(window, strokes)
    driver.settle(window)


def save(window, name, part=None):
    """With 256 colours, which is plenty for a window and makes the file a third of the size."""
    window.notice_stack.dismiss()
    driver.pause(0.6)  # the bars glide
    area = part.rect().translated(part.mapTo(window, QPoint())) if part else window.rect()
    picture = Image.fromarray(from_qimage(window.grab(area).toImage())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        IMAGES / f"{name}.png", optimize=True
    )


def start_lesson(window, number):
    window.lessons.bar.open(load_lessons()[number - 1])
    window.lessons.bar.run.click()
    driver.wait_until(lambda: window.shown.moment and not window.shown.moment.batches_done)


def lesson(window):
    explain = driver.open_tab(window, "Explain")
    show(window, doubtful_seven(window.model.recognizer, 0.7))
    save(window, "lesson-softmax")
    show(window, DIGITS[7])
    turn_to(explain, "Neurons")
    driver.wait_until(lambda: explain.surveyor.is_current)
    save(window, "lesson-neurons", explain)

    start_lesson(window, 4)
    gradients = turn_to(explain, "Gradients")
    gradients.true_class.chips[7].click()
    gradients.step.click()
    save(window, "lesson-gradients", explain)
    window.trainer.stop()
    driver.idle(window)
    window.trainer.dismiss()
    driver.idle(window)

    start_lesson(window, 5)
    window.run_menu.pause.trigger()
    driver.idle(window)
    for _ in range(2):
        window.lessons.on.trigger()
    window.trainer.timeline.scrub(len(window.trainer.timeline.moments) - 3)
    driver.wait_until(lambda: explain.surveyor.is_current)
    save(window, "lesson-map")
    window.lessons.close.trigger()
    window.trainer.dismiss()


def handwriting(window):
    """This writer's 7 droops."""
    window.model_menu.built_in.trigger()
    driver.idle(window)
    hand = DIGITS | {7: doubtful_seven(window.model.recognizer, 0.2)}
    guide, random = driver.open_tab(window, "My handwriting").guide, np.random.default_rng(0)
    guide.start.click()
    for _ in range(30):
        warp = np.eye(2) + random.normal(0, 0.07, (2, 2))
        driver.draw(
            window, placed([np.array(s) @ warp for s in hand[guide.minute.label]], 20, 5, 0.9)
        )
        guide.next.click()
        driver.idle(window)
    show(window, hand[7])
    driver.idle(window)
    save(window, "handwriting")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        application = make_application()
        window = driver.open_window()
        window.set_theme("light")
        window.resize(FIRST_SIZE)
        lesson(window)
        handwriting(window)
        window.close()
