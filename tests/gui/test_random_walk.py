"""A seeded user who does anything, in any order, without waiting for the window."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QInputDialog, QMessageBox

import driver
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad.training import adapting
from digitpad_gui.shell.window import Tab
from digitpad_gui.state.ink import Mode
from handwriting import DIGITS, LETTER_W, placed
from known_pages import draw_page, make_pile
from small import write_ink

WINDOWS, STEPS = 3, 350
KEYS = "Ctrl+Z Ctrl+Shift+Z Delete Ctrl+E Ctrl+C Left Right Return Tab Space Down Esc PgDown F9 F2"
SHEET_KEYS = "Ctrl+9 Ctrl+9 Ctrl+F Ctrl+N Ctrl+J Ctrl+K F8 PgUp Shift+Down 7 Ctrl+Shift+P Ctrl+I"


class Walker:
    def __init__(self, window, dice, files):
        self.window, self.dice, self.files = window, dice, files

    def step(self):
        if dialog := QApplication.activeModalWidget():
            return self.answer(dialog)
        if popup := QApplication.activePopupWidget():
            return popup.close()
        odds = {
            self.draw: 22, self.key: 22, self.poke: 18, self.button: 14, self.tab: 6, self.mode: 6,
            self.train: 3, self.model: 3, self.open: 2, self.resize: 1, self.correct: 1,
            self.wait: 1,
        }  # fmt: skip
        return self.dice.choices(list(odds), list(odds.values()))[0]()

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.dice.choice(dialog.buttons()).click()
        elif isinstance(dialog, QInputDialog):
            dialog.setTextValue(self.dice.choice(["", "<i>a/b", "Built-in", "七"]))
            dialog.accept()
        else:
            QDialog.reject(dialog)

    def draw(self):
        if self.window.ink.pad and not self.window.sheets.is_shown:
            shape = self.dice.choice([*DIGITS.values(), LETTER_W, [[[0, 0]]]])
            strokes = placed(shape, self.dice.uniform(-60, 200), 0, self.dice.uniform(0.1, 1.5))
            driver.draw(
                self.window, [s[:: 1 + len(s) // 8] for s in strokes], lift=self.dice.random() < 0.9
            )
            QTest.mouseRelease(self.window.centralWidget(), driver.LEFT)

    def key(self):
        driver.press(self.window, self.dice.choice(KEYS.split() + SHEET_KEYS.split()))

    def poke(self):
        area = self.window.centralWidget().geometry()
        point = QPoint(
            self.dice.randrange(area.width()), self.dice.randrange(area.top(), area.bottom())
        )
        widget = self.window.childAt(point)
        if widget and not self.opens_a_menu(widget):
            QTest.mouseClick(widget, driver.LEFT, pos=widget.mapFrom(self.window, point))

    def button(self):
        buttons = self.window.centralWidget().findChildren(QAbstractButton)
        driver.click(
            self.dice.choice([b for b in buttons if b.isVisible() and not self.opens_a_menu(b)])
        )

    def opens_a_menu(self, widget):
        """A button's menu waits for an answer before the click returns."""
        return hasattr(widget, "menu") and widget.menu()

    def tab(self):
        self.window.show_tab(self.dice.choice(list(Tab)))

    def mode(self):
        self.window.view_menu.modes[self.dice.choice(list(Mode))].trigger()

    def train(self):
        hidden, loss = self.dice.choice(
            [("none", "hinge"), ("8", "one-vs-rest"), ("8,8", "cross-entropy")]
        )
        self.window.training.form.use_data(self.files[0])
        driver.set_recipe(
            self.window, "classic", epochs=self.dice.choice([2, 2, 300]), hidden=hidden, loss=loss
        )
        driver.press(self.window, "Ctrl+T")

    def model(self):
        self.window.library.choose(self.dice.choice(self.window.library.entries).id)
        if self.dice.random() < 0.2:
            self.window.model_menu.delete.trigger()

    def open(self):
        self.window.opener.open_paths([self.dice.choice(self.files)])

    def resize(self):
        self.window.resize(self.dice.randrange(600, 1500), self.dice.randrange(400, 900))

    def correct(self):
        driver.press(self.window, self.dice.choice(["3", "8", "Ctrl+U"]))

    def wait(self):
        driver.pause(0.03)


@pytest.fixture
def brief_teaching(monkeypatch):
    """The walk corrects digits dozens of times, and how well they are learned is not its point."""
    for name in "CANDIDATES", "REPLAYED_MNIST", "REPLAYED_SYNTHETIC", "REPLAYED_NON_DIGITS":
        monkeypatch.setattr(adapting, name, 250)


@pytest.mark.long
@pytest.mark.usefixtures("brief_teaching")
def test_a_random_walk_breaks_nothing_and_loses_nothing(open_window, tmp_path, tiny_model, caplog):
    dice = random.Random(0)
    files = [write_ink(tmp_path / "digits.jsonl"), tmp_path / "missing.png", tmp_path / "page.png"]
    make_pile(tmp_path / "marks", [[["Q1", "Q2"], ["37?", "5"]], [["20", "4?"]]])
    for _ in range(WINDOWS):
        Library().add(tiny_model)
        window = open_window()
        draw_page([["37", "5"]], (560, 240)).save(files[-1])
        walker = Walker(window, dice, files)
        for _ in range(STEPS):
            walker.step()
            if dice.random() < 0.4:  # otherwise the next event comes before any repaint or result
                driver.pause(0)
            reading = window.reading
            shown = window.pad_panel.probabilities.bars.probabilities
            assert shown == (reading.digit.probabilities if reading.digit else [])
            assert window.trainer.is_training == window.model_bar.train.text().startswith("Stop")
        window.close()
    assert not caplog.records  # where a worker's unexpected error goes
    assert all(Library().load(entry.id) for entry in Library().entries())
    assert not Library().load_active()[2] and not SampleStore().read()[1]
