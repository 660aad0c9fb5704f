import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad_gui.state.ink import Mode
from digitpad_gui.state.reading import Switches
from driver import click, open_tab, press, set_recipe, wait_until
from handwriting import DIGITS, placed
from views import turn_to, type_into, write_foreign_database


@pytest.fixture
def bar(window):
    return window.pad_panel.correction


@pytest.fixture
def quick_to_teach(use_model, tiny_model):
    return use_model(tiny_model)


def labels():
    return [sample.label for sample in SampleStore().all()]


def test_one_key_saves_the_digit_and_moves_the_bars_and_can_be_undone(window, bar, draw, idle):
    reading = window.reading
    assert not bar.digits[1].isEnabled()
    # Narrow enough to be a 1. One such label on a clear 7 would be taken for a slip of the finger.
    draw([[[0.4 * x, y] for x, y in stroke] for stroke in DIGITS[7]])
    before = reading.digit.probabilities
    QTest.keyClick(window, Qt.Key.Key_1)
    idle()
    assert labels() == [1]
    assert reading.digit.probabilities[1] > before[1] + 0.1
    assert [entry.name for entry in Library().entries()] == ["Built-in", "My handwriting"]
    QTest.keyClick(window, Qt.Key.Key_U, Qt.KeyboardModifier.ControlModifier)
    idle()
    assert labels() == []
    assert reading.digit.probabilities == before
    assert [entry.name for entry in Library().entries()] == ["Built-in"]
    assert not bar.undo.isEnabled()


def test_a_run_of_corrections_updates_one_personal_model(window, bar, draw, idle, quick_to_teach):
    parent = Library().entry(quick_to_teach)
    for digit in 2, 3, 5:
        window.ink.clear()
        draw(DIGITS[digit])
        click(bar.digits[digit])
    idle()
    _, untouched, personal = Library().entries()
    assert untouched == parent
    assert (personal.card.samples, personal.id) == (3, window.model.id)


def test_correcting_a_correction_relabels_it_and_undo_brings_the_label_back(
    bar, draw, idle, quick_to_teach
):
    draw(DIGITS[4])
    for button, expected in (bar.digits[9], [9]), (bar.digits[4], [4]), (bar.undo, [9]):
        click(button)
        idle()
        assert labels() == expected


def test_what_is_saved_is_framed_properly_whatever_the_switches(
    window, bar, draw, idle, quick_to_teach
):
    draw(placed(DIGITS[3], scale=0.4))
    framed = window.reading.digit.glyph.frame
    window.reading.set_switches(Switches(scale=False, centre=False, normalize=False))
    click(bar.digits[3])
    idle()
    assert (SampleStore().all()[0].frame == framed).all()


def test_a_digit_picked_from_a_number_is_saved_alone(window, bar, draw, idle, quick_to_teach):
    window.ink.set_mode(Mode.NUMBER)
    draw(placed(DIGITS[4], scale=0.7) + placed(DIGITS[0], 80, scale=0.7))
    window.reading.select(0)
    click(bar.digits[4])
    idle()
    [sample] = SampleStore().all()
    assert (sample.label, len(sample.strokes)) == (4, 2)


def test_a_digit_picked_from_a_picture_is_saved(window, bar, idle, quick_to_teach, tmp_path):
    picture = Image.new("L", (300, 180), "white")
    for stroke in placed(DIGITS[7], 40, 40) + placed(DIGITS[0], 170, 40):
        ImageDraw.Draw(picture).line(list(map(tuple, stroke)), "black", 8, "curve")
    picture.save(tmp_path / "70.png")
    window.opener.open_paths([tmp_path / "70.png"])
    idle()
    window.reading.select(1)
    click(bar.digits[0])
    idle()
    [sample] = SampleStore().all()
    assert (sample.frame == window.reading.current.digits[1].glyph.frame).all()


def test_digits_typed_into_a_view_and_test_digits_are_never_taught(window, bar, draw, idle):
    draw(DIGITS[7])
    panel = open_tab(window, "Explain")
    type_into(turn_to(panel, "Softmax").score, "5")
    chip = turn_to(panel, "Losses").true_class.chips[7]
    chip.setFocus()
    QTest.keyClick(chip, Qt.Key.Key_3)
    assert panel.explanation.label == 3
    window.ink.show_frame(window.reading.glyph.frame, 7)
    click(bar.digits[1])
    idle()
    assert labels() == []


def test_a_correction_that_cannot_be_saved_says_so_and_changes_nothing(
    window, bar, draw, idle, home
):
    before = write_foreign_database(SampleStore().path)
    draw(DIGITS[7])
    click(bar.digits[1])
    idle()
    assert "samples.sqlite" in window.notice_stack.texts[-1]
    assert SampleStore().path.read_bytes() == before
    assert window.model.id == "built-in"
    assert not bar.undo.isEnabled()


def test_a_correction_waits_for_training_to_end(window, bar, draw, idle, quick_to_teach):
    set_recipe(window, "classic", hidden="none", epochs=10_000)
    window.model_menu.train.trigger()
    draw(DIGITS[7])
    click(bar.digits[1])
    wait_until(lambda: bar.status.text() == "Queued")
    assert (labels(), window.model.id) == ([1], quick_to_teach)
    window.model_menu.train.trigger()
    wait_until(lambda: window.model.card.parent)


def test_closing_the_window_straight_after_a_correction_keeps_it(window, bar, draw):
    draw(DIGITS[7])
    click(bar.digits[1])
    window.close()
    assert labels() == [1]


def test_a_personal_model_that_the_user_has_named_is_never_replaced_or_undone(
    window, bar, draw, idle, quick_to_teach
):
    draw(DIGITS[7])
    click(bar.digits[7])
    idle()
    press(window, "F2")
    dialog = QApplication.activeModalWidget()
    dialog.setTextValue("Alice final")
    dialog.accept()
    window.library.choose(quick_to_teach)
    idle()
    named = Library().find("Alice final")
    window.ink.clear()
    draw(DIGITS[2])
    for button in bar.digits[2], bar.undo, bar.undo:
        click(button)
        idle()
        assert Library().find("Alice final") == named
    assert labels() == []
