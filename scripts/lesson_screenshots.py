"""Retakes the pictures of docs/lesson.md and docs/handwriting.md from the real window."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import driver
from digitpad_gui.shell.process import make_application
from digitpad_gui.shell.window import FIRST_SIZE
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


def save(window, name):
    driver.idle(window)
    window.notice_stack.dismiss()
    driver.pause(0.6)  # the bars glide
    window.grab().save(str(IMAGES / f"{name}.png"))


def train(window, **recipe):
    driver.set_recipe(window, "classic", **recipe)
    window.model_menu.train.trigger()
    driver.idle(window)


def lesson(window):
    explain, seven = (
        driver.open_tab(window, "Explain"),
        doubtful_seven(window.model.recognizer, 0.7),
    )
    pixels = turn_to(explain, "Input")
    pixels.figure.column, pixels.figure.row, centring = 22, 17, pixels.switches["centre"]
    centring.click()
    show(window, placed(DIGITS[3], 70, 45, 0.5))
    save(window, "lesson-input")
    centring.click()
    show(window, seven)
    for view in "Softmax", "Losses", "Evidence":
        turn_to(explain, view)
        if view == "Losses":
            explain.explanation.set_label(1)
        save(window, f"lesson-{view.lower()}")
    driver.open_tab(window, "Evaluate")
    save(window, "lesson-evaluate")

    train(window)
    train(window, activation="sigmoid")
    train(window, activation="relu", hidden="none")
    driver.open_tab(window, "Compare")
    save(window, "lesson-compare")
    show(window, DIGITS[0])
    turn_to(driver.open_tab(window, "Explain"), "Weights")
    save(window, "lesson-weights")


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
