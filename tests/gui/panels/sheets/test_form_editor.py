import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.paper.forms.form import Form
from digitpad.paper.sheets.sheet import Spot
from digitpad_assets import EXAMPLE_FORM, EXAMPLE_PILE
from driver import click, idle, pause, press
from known_pages import cell_box, draw_page
from views import answer_dialog, cells, drag_box, pick, type_keys


def fill(window, *texts):
    for text in texts:
        if text:
            type_keys(window, text)
            press(window, "Return")
            pause(0)
        press(window, "Right")


def test_fields_are_marked_named_and_given_rules_and_all_of_it_can_be_undone(window, screen):
    press(window, "Ctrl+F")
    found = len(window.draft.fields)
    assert found and screen.form.table.hasFocus()
    for _ in range(found):
        press(window, "Delete")
    drag_box(screen.page.view, cell_box(1, 1))
    fill(window, "First", "0", "9,5", "many")
    assert "“many”" in window.notice_stack.texts[0]
    click(screen.form.add)
    for keys in "Right", "Return":
        press(window, keys)
    fill(window, "Total", "", "", "3", "First")
    for keys in "Up", "Home":
        press(window, keys)
    fill(window, "Q1")
    assert cells(screen.form.table) == [["Q1", "0", "9.5", "", ""], ["Total", "", "", "3", "Q1"]]
    assert [tag.text for tag in screen.page.view.tags] == ["Q1", "Total"]
    while window.edit_menu.undo.isEnabled():
        press(window, "Ctrl+Z")
    assert len(window.draft.fields) == found
    click(screen.form.cancel)
    assert screen.grid.hasFocus() and window.sheets.pile.form is None


def test_a_form_that_cannot_be_used_says_why_and_keeps_its_fields(window, screen):
    press(window, "Ctrl+F")
    fill(window, "", "", "", "", "Nobody")
    click(screen.form.use)
    idle(window)
    assert "Nobody" in window.notice_stack.texts[0] and screen.form.isVisible()
    assert screen.form.use.isEnabled() and window.draft.fields[0].sum_of == ("Nobody",)


def test_the_found_table_makes_a_form_and_a_page_that_does_not_match_is_reported(window, tmp_path):
    first = shutil.copy(min(EXAMPLE_PILE.iterdir()), tmp_path)
    draw_page([["352", "70"]]).save(tmp_path / "other.png")
    window.piles.open_files([first, tmp_path / "other.png"])
    idle(window)
    screen = window.sheets_screen.contents
    press(window, "Ctrl+F")
    names = [field.name for field in window.draft.fields]
    click(screen.form.use)
    idle(window)
    assert len(names) > 5 and [row[0] for row in cells(screen.grid)] == names
    assert screen.grid.hasFocus() and not window.sheet_menu.remove_row.isEnabled()
    assert window.sheets.spot.column == 1
    press(window, "Ctrl+F")
    pick(screen.form.files, "Save")
    answer_dialog(window, tmp_path / "mine")
    idle(window)
    assert Form.load(tmp_path / "mine.digitpad-form").names == names
    click(screen.form.cancel)
    window.view_menu.next_picture.trigger()
    assert "does not match" in screen.page.banner.label.text()
    window.edit_menu.undo.trigger()
    assert window.sheets.pile.form is None and screen.page.banner.isHidden()


def test_escape_ends_an_edit_then_leaves_and_only_cancel_drops_the_work(window, screen):
    press(window, "Ctrl+F")
    first = window.draft.fields[0].name
    fill(window, "Mine")
    type_keys(window, "5")
    press(window, "Esc")
    assert screen.form.table.hasFocus() and window.draft.fields[0].lowest is None
    press(window, "Esc")
    assert screen.grid.hasFocus() and not screen.form.isVisible()
    press(window, "Ctrl+F")
    assert window.draft.fields[0].name == "Mine"
    click(screen.form.cancel)
    press(window, "Ctrl+F")
    assert window.draft.fields[0].name == first


def test_all_rows_are_shown_with_their_doubts_and_each_leads_to_its_value(window, tmp_path):
    window.piles.open_files(sorted(EXAMPLE_PILE.iterdir())[:2], EXAMPLE_FORM)
    idle(window)
    sheets = window.sheets
    sheets.type(Spot(1, 1, 1), "99")  # above its field's highest
    press(window, "Ctrl+Shift+R")
    idle(window)
    dialog = QApplication.activeModalWidget()
    rows = cells(dialog.table)
    assert [row[0] for row in rows] == ["sheet-1.jpg", "sheet-2.jpg"] and rows[1][3] == "? 99"
    for key in Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return:
        QTest.keyClick(dialog.table, key)
    assert sheets.spot == (1, 1, 1) and not QApplication.activeModalWidget()
    for action in (
        window.sheet_menu.turn_right,
        window.edit_menu.undo,
        window.sheet_menu.remove_page,
    ):
        action.trigger()
        idle(window)
        assert sheets.spot[1:] == (1, 1) if len(sheets.pile) == 2 else sheets.spot.column == 1
