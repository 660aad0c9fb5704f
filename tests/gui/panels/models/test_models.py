from dataclasses import replace

import pytest
import torch
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.store.library import Library
from driver import LEFT, click, idle, press, wait_until
from views import answer_box, answer_dialog

MARKUP = "<b>mine</b> & ../ü"


@pytest.fixture(autouse=True)
def three_models(home, tiny_model, monkeypatch):
    """The last is the active one."""
    monkeypatch.setattr("digitpad_gui.state.library.WATCH_MS", 20)
    for name in "first", "second", MARKUP:
        Library().add(replace(tiny_model, card=replace(tiny_model.card, name=name)))


def choose(picker, words):
    picker.showPopup()
    row = picker.findText(words, Qt.MatchFlag.MatchContains)
    picker.view().setCurrentIndex(picker.model().index(row, picker.modelColumn()))
    QTest.keyClick(picker.view(), Qt.Key.Key_Return)
    idle(picker.window())


def names():
    return [entry.name for entry in Library().entries()[1:]]


def test_a_chosen_model_survives_a_restart_and_the_built_in_one_is_a_click_away(open_window):
    first = open_window()
    choose(first.model_bar.picker, "second")
    first.close()
    window = open_window()
    assert window.model.card.name == "second"
    click(window.model_bar.built_in)
    idle(window)
    assert window.model.id == "built-in" and window.model_bar.built_in.isHidden()
    assert not window.model_menu.delete.isEnabled()


@pytest.mark.parametrize(("name", "complaints"), [("better", 0), ("first", 1), (" ", 1)])
def test_renaming_takes_a_good_name_and_explains_a_bad_one(window, name, complaints):
    press(window, "F2")
    dialog = QApplication.activeModalWidget()
    dialog.setTextValue(name)
    dialog.accept()
    idle(window)
    assert len(window.notice_stack.texts) == complaints
    assert window.model_bar.picker.currentText().endswith(MARKUP if complaints else name)


def test_deleting_asks_first(window):
    window.model_menu.delete.trigger()
    answer_box(window, "Cancel")
    assert len(names()) == 3
    window.model_menu.delete.trigger()
    answer_box(window, "Delete")
    assert names() == ["first", "second"] and window.model.id == "built-in"
    assert not window.notice_stack.texts


def test_the_table_deletes_many_at_once_but_never_the_built_in_model(window):
    window.model_menu.all_models.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.table.selectAll()
    oldest = dialog.table.visualRect(dialog.table.model().index(3, 0)).center()
    QTest.mouseClick(dialog.table.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, oldest)
    click(dialog.delete)
    answer_box(window, "Delete")
    assert names() == ["first"] and dialog.table.model().rowCount() == 2


def test_a_model_is_saved_to_any_path_and_opened_from_there(window, tmp_path):
    press(window, "Ctrl+S")
    answer_dialog(window, tmp_path / "shared")
    window.library.delete(["1", "2", "3"])
    idle(window)
    for _ in "the first time", "and again, which adds no twin":
        window.file_menu.open_model.trigger()
        answer_dialog(window, tmp_path / "shared.safetensors")
        idle(window)
    assert names() == [MARKUP] and window.model.id == "1"


def test_the_model_is_exported_as_onnx(window, tmp_path):
    onnx = pytest.importorskip("onnx")
    window.file_menu.export.trigger()
    answer_dialog(window, tmp_path / "model.onnx")
    idle(window)
    onnx.checker.check_model(tmp_path / "model.onnx")


def test_a_foreign_file_is_refused_and_the_model_stays(window, tmp_path):
    (tmp_path / "x.safetensors").write_text("no model")
    window.opener.open_paths([tmp_path / "x.safetensors"])
    idle(window)
    assert "not a Digitpad model" in window.notice_stack.texts[0] and window.model.id == "3"


def test_with_a_damaged_model_the_window_opens_on_the_built_in_one_and_says_so(open_window):
    path = Library().entry("3").path
    path.write_bytes(path.read_bytes()[:-4] + b"oops")
    window = open_window()
    assert "built-in" in window.notice_stack.texts[0] and "damaged" in window.notice_stack.texts[0]
    choose(window.model_bar.picker, "mine")
    assert window.model_bar.picker.currentText().endswith("Built-in")


def test_the_active_model_deleted_from_outside_gives_way_to_the_built_in_one(window):
    Library().entry("3").path.unlink()
    wait_until(lambda: window.model.id == "built-in")
    assert "built-in" in window.notice_stack.texts[0]


def test_two_windows_and_a_command_share_one_library(open_window, digitpad):
    windows = open_window(), open_window()
    windows[0].library.rename("1", "from a window")
    assert digitpad("models", "choose", "2")[0] == 0
    for window in windows:
        wait_until(
            lambda w=window: w.model.id == "2" and w.library.entries[1].name == "from a window"
        )


@pytest.mark.skipif(torch.accelerator.is_available(), reason="this machine has a GPU")
def test_a_gpu_that_is_not_there_is_explained_and_the_device_stays(window):
    device = window.model_bar.device
    assert device.currentText() == "Auto"
    choose(device, "GPU")
    assert "finds no" in window.notice_stack.texts[0] and device.currentText() == "Auto"
