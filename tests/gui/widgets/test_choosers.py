from fnmatch import fnmatchcase

import pytest
from PySide6.QtWidgets import QApplication

from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import Library
from digitpad_gui.base.colours import current_colours
from digitpad_gui.widgets.choosers import ask
from driver import click, idle, open_tab
from views import answer_box, answer_dialog, pick, right_click, turn_to
from written import picture


def save_as(window, path):
    window.file_menu.save.trigger()
    answer_dialog(window, path)


def test_a_name_without_its_suffix_replaces_a_file_only_after_a_yes(window, tmp_path, tiny_model):
    mine = tmp_path / "mine.safetensors"
    save_model(tiny_model, mine)
    save_as(window, tmp_path / "mine")
    assert "mine.safetensors" in answer_box(window, "Cancel")
    assert load_model(mine).fingerprint == tiny_model.fingerprint
    save_as(window, tmp_path / "mine")
    answer_box(window, "Replace")
    assert load_model(mine).fingerprint == window.model.recognizer.model.fingerprint


def test_a_file_of_another_kind_is_never_replaced(window, tmp_path):
    theses = tmp_path / "thesis.docx", tmp_path / "thesis.safetensors"
    for thesis in theses:
        thesis.write_text("three years of work")
    save_as(window, theses[0])
    idle(window)
    assert load_model(tmp_path / "thesis.docx.safetensors")
    save_as(window, theses[1])
    answer_box(window, "Replace")
    assert "is not a" in window.notice_stack.texts[-1]
    assert {thesis.read_text() for thesis in theses} == {"three years of work"}


def test_a_model_of_the_library_is_never_replaced_by_a_saved_copy(open_window, tiny_model):
    entry = Library().add(tiny_model, activate=False)
    window = open_window()
    save_as(window, entry.path)
    answer_box(window, "Replace")
    assert Library().entry(entry.id) == entry


def test_a_plot_never_replaces_a_picture_that_is_open(window, tmp_path):
    scan = tmp_path / "scans" / "scan.png"
    scan.parent.mkdir()
    picture("7").save(scan)
    before = scan.read_bytes()
    window.opener.open_paths([scan.parent])
    idle(window)
    right_click(window, turn_to(open_tab(window, "Explain"), "Softmax").figure, "PNG")
    answer_dialog(window, scan)
    answer_box(window, "Replace")
    assert scan.read_bytes() == before and "one of the inputs" in window.notice_stack.texts[-1]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_dialog_opened_from_any_tab_has_the_themes_own_background(window, theme):
    window.set_theme(theme)
    for button, word in (
        (lambda: open_tab(window, "Compare").export, None),
        (lambda: open_tab(window, "Evaluate").test_on, "folder"),
        (lambda: turn_to(open_tab(window, "My handwriting"), "Samples").import_, "ink file"),
        (lambda: open_tab(window, "Training").form.data_button, "ink file"),
    ):
        pick(button(), word) if word else click(button())
        dialog = QApplication.activeModalWidget()
        assert dialog.grab().toImage().pixelColor(2, 2) == current_colours().window
        dialog.reject()


@pytest.mark.parametrize("name", ["IMG_0001.JPG", "IMG_0002.HEIC", "scan.pdf", "SCAN.PDF"])
def test_open_offers_a_cameras_files_even_where_filters_mind_the_case(window, name):
    window.file_menu.open.trigger()
    dialog = QApplication.activeModalWidget()
    patterns = dialog.nameFilters()[0].rpartition("(")[2].rstrip(")").split()
    dialog.reject()
    assert any(fnmatchcase(name, pattern) for pattern in patterns) and "*" not in patterns


def test_a_short_question_has_room_for_long_answers(window):
    ask(window, "Title", "Well?", {"An answer of several words": print, "And another one": print})
    idle(window)
    buttons = QApplication.activeModalWidget().buttons()
    assert all(button.width() >= button.sizeHint().width() for button in buttons)
    answer_box(window, "Cancel")
