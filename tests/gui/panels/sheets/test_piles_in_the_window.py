import shutil

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from digitpad.ink.pointing import middle
from digitpad.paper import batching
from digitpad.store.piles import Piles
from digitpad.store.samples import SampleStore
from digitpad_gui.state.ink import Mode
from digitpad_gui.state.sheets import image_of
from driver import click, idle, pause, press, wait_until
from known_pages import cell_box, digit_box, draw_page
from small import untrained
from views import answer_box, answer_dialog, cells, click_page, drag_box, type_keys

ROWS = [["352", "70"], ["46", "803"]]


def test_pages_appear_as_they_are_read_and_failures_are_listed(window, tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    draw_page(ROWS).save(folder / "1.pdf", save_all=True, append_images=[draw_page(ROWS[::-1])])
    for name in "0.png", "<b>2.jpg":
        (folder / name).write_text("no picture")
    lengths = set()
    window.sheets.pile_changed.connect(
        lambda: lengths.add((window.piles.doing, bool(window.sheets.sheet)))
    )
    window.opener.open_paths([folder])
    idle(window)
    screen = window.sheets_screen.contents
    assert ("Reading…", True) in lengths and not window.pad_panel.isVisible()
    assert cells(screen.grid) == ROWS and screen.grid.hasFocus()
    press(window, "PgDown")
    assert cells(screen.grid) == ROWS[::-1] and screen.pages.status.text() == "Page 2 of 2"
    assert screen.pages.failures.text() == "2 could not be read"
    click(screen.pages.failures)
    listed = QApplication.activeModalWidget().findChild(QPlainTextEdit).toPlainText()
    assert "0.png" in listed and "<b>2.jpg" in listed


def test_reading_that_was_stopped_goes_on_where_it_was(window, tmp_path):
    draw_page(ROWS).save(tmp_path / "page.png")
    window.piles.progressed.connect(window.piles.stop)
    window.opener.open_paths([tmp_path / "page.png"])
    idle(window)
    window.piles.progressed.disconnect(window.piles.stop)
    screen = window.sheets_screen.contents
    assert screen.pages.read_on.isVisible() and not screen.pages.bar.isVisible()
    click(screen.pages.read_on)
    idle(window)
    assert cells(screen.grid) == ROWS and not screen.pages.read_on.isVisible()


def test_the_pile_reopens_where_the_user_was_and_only_in_one_window(window, screen, open_window):
    type_keys(window, "376")
    press(window, "Return")
    press(window, "Return")
    second = open_window()  # the first has not been closed, so nothing was saved on leaving
    assert second.was_on_sheets
    press(second, "Ctrl+9")
    idle(second)
    assert "another window" in second.notice_stack.texts[0]
    window.close()
    again = second.sheets_screen.contents
    click(again.start.go_on)
    idle(second)
    assert second.sheets.spot == (2, 1, 2) and again.tally.text() == "2 of 3 checked"
    assert second.sheets.pile.sheet(0).at(1, 1).text == "376"


def test_opening_the_same_files_again_gives_the_same_pile(window, screen, folder):
    press(window, "Return")
    for _ in range(2):
        window.piles.open_files([folder])
    idle(window)
    assert screen.tally.text() == "1 of 3 checked" and not window.notice_stack.texts


def test_a_moved_picture_is_reported_and_keeps_its_typed_values(window, screen, folder, tmp_path):
    type_keys(window, "376")
    press(window, "PgDown")
    moved = shutil.move(folder / "1.png", tmp_path)
    press(window, "PgUp")
    assert "1.png" in screen.page.banner.label.text() and cells(screen.grid)[1][1] == "376"
    window.sheet_menu.add_pages.trigger()
    answer_dialog(window, moved)
    idle(window)
    assert screen.page.banner.isHidden() and cells(screen.grid)[1][1] == "376"
    assert len(window.sheets.pile) == 3


def test_a_changed_picture_is_reported_and_can_be_read_again(window, screen, folder):
    draw_page([["", "", ""], ["", "70", "352"]]).save(folder / "2.png")
    press(window, "PgDown")
    assert "changed" in screen.page.banner.label.text()
    window.sheet_menu.read_again.trigger()
    idle(window)
    assert screen.page.banner.isHidden() and cells(screen.grid) == [["70", "352"]]


def test_a_dragged_box_is_read_and_a_turn_can_be_undone(window, screen):
    before = cells(screen.grid)
    drag_box(screen.page.view, cell_box(1, 1))
    assert not window.edit_menu.clear.isEnabled()
    idle(window)
    assert cells(screen.grid) == before and not window.sheets.value.is_doubt
    assert screen.grid.hasFocus() and not window.notice_stack.texts
    press(window, "Ctrl+]")
    idle(window)
    assert screen.page.view.image.width() < screen.page.view.image.height()
    press(window, "Ctrl+Z")
    assert screen.page.view.image.width() > screen.page.view.image.height()
    assert cells(screen.grid) == before


def test_picture_mode_shows_the_page_with_the_number_picked_and_leads_back(window, screen):
    press(window, "Down")
    press(window, "Ctrl+I")
    idle(window)
    assert window.ink.mode is Mode.PICTURE and window.reading.page_number.text == "46"
    assert window.tabs.currentWidget().contents.isVisible()
    click(window.pad_panel.transcript.check)
    assert screen.grid.hasFocus() and window.sheets.spot == (0, 2, 1)


def test_a_pasted_picture_can_become_a_pile_and_the_next_joins_it(window, tmp_path):
    draw_page(ROWS).save(tmp_path / "page.png")
    QApplication.clipboard().setImage(QImage(tmp_path / "page.png"))
    press(window, "Ctrl+V")
    idle(window)
    assert not window.sheets.is_shown
    click(window.pad_panel.transcript.check)
    idle(window)
    press(window, "Ctrl+V")
    idle(window)
    assert len(window.sheets.pile) == 2 and cells(window.sheets_screen.contents.grid) == ROWS


def test_a_pile_is_deleted_only_after_a_question_and_its_files_stay(window, screen, folder):
    press(window, "Ctrl+Shift+P")
    idle(window)
    assert screen.start.list.topLevelItem(0).text(2) == "0 of 3 checked"
    for answer, left in ("Cancel", 1), ("Delete", 0):
        click(screen.start.delete)
        pause(0)
        assert "marks" in answer_box(window, answer) and len(Piles().all()) == left
    assert len(list(folder.iterdir())) == 3 and not screen.start.list.isVisible()


def test_the_example_opens_from_the_help_menu_as_copies_of_its_form(window):
    window.help_menu.example.trigger()
    wait_until(lambda: window.sheets.sheet)
    names = [row[0] for row in cells(window.sheets_screen.contents.grid)]
    assert names == window.sheets.pile.form.names and not window.edit_menu.undo.isEnabled()


@pytest.fixture
def pages_read(monkeypatch):
    sources, read_page = [], batching.read_page

    def counting(page, scorer):
        sources.append(page.source)
        return read_page(page, scorer)

    monkeypatch.setattr(batching, "read_page", counting)
    return sources


def test_a_single_page_is_read_once_however_often_it_is_opened(window, tmp_path, pages_read):
    draw_page(ROWS).save(tmp_path / "page.png")
    for _ in range(2):
        window.opener.open_paths([tmp_path / "page.png"])
        idle(window)
        assert cells(window.sheets_screen.contents.grid) == ROWS and len(pages_read) == 1


def test_picture_mode_shows_what_sheets_shows_and_a_click_picks_a_digit(window, screen, pages_read):
    type_keys(window, "376")
    press(window, "Ctrl+I")
    idle(window)
    view = window.pad_panel.views.picture
    assert window.pad_panel.transcript.text.toPlainText() == "376 20\n46 7" and not pages_read
    for row, column, place, digit in (2, 1, 1, 6), (1, 2, 0, 2), (1, 1, 1, 7):
        click_page(view, *middle(digit_box(row, column, place)))
        assert window.reading.digit.box == digit_box(row, column, place)
        assert window.reading.digit.digit == digit


@pytest.mark.parametrize("keys", ["Up", "Left", "Delete", "Right Right", "PgDown Down"])
def test_a_cell_without_a_number_explains_no_neighbour(window, screen, keys):
    for key in [*keys.split(), "Ctrl+I"]:
        press(window, key)
    idle(window)
    assert window.sheets.is_shown and not window.sheet_menu.explain.isEnabled()


def test_nothing_is_painted_over_the_ink_around_a_doubt(window, screen):
    view = screen.page.view
    box = view.pixels_of(view.tags[view.selected]).toAlignedRect().adjusted(-2, -2, 2, 2)
    view.show_tags([view.tags[view.selected]], -1)
    marked = view.grab().toImage()
    view.show_tags([], -1)
    bare = view.grab().toImage()
    assert marked.copy(box) != bare.copy(box)
    for step in (box.width(), 0), (-box.width(), 0), (0, box.height()), (0, -box.height()):
        assert marked.copy(box.translated(*step)) == bare.copy(box.translated(*step))


def test_forgetting_offers_to_delete_the_piles_and_the_open_one_too(window, screen, folder, home):
    for is_ticked, left in (False, 1), (True, 0):
        window.model_menu.forget.trigger()
        idle(window)
        dialog = QApplication.activeModalWidget()
        assert dialog.piles.isVisible() and not dialog.piles.isChecked()
        dialog.piles.setChecked(is_ticked)
        click(dialog.forget)
        idle(window)
        assert len(list((home / "piles").iterdir())) == left
    assert window.sheets.pile is None and len(list(folder.iterdir())) == 3


def test_the_pages_that_may_come_next_are_ready_and_are_the_right_ones(window, screen):
    sheets = window.sheets
    for page in 1, 2:
        sheet = sheets.pile.sheet(page)
        wait_until(lambda sheet=sheet: (sheet.origin, 0) in sheets.images_ahead)
        ready = sheets.images_ahead[sheet.origin, 0]
        press(window, "PgDown")
        assert sheets.image is ready and ready == image_of(sheets.pile, sheet, {})


def test_pages_are_read_as_digits_under_a_model_of_other_classes(window, use_model, tmp_path):
    chosen = use_model(untrained(), class_names=tuple("abcdefghij"))
    draw_page(ROWS).save(tmp_path / "page.png")
    window.opener.open_paths([tmp_path / "page.png"])
    idle(window)
    assert cells(window.sheets_screen.contents.grid) == ROWS
    window.sheets.type(window.sheets.spot, "352")
    window.sheet_menu.teach.trigger()
    idle(window)
    assert [sample.label for sample in SampleStore().all()] == [3, 5, 2]
    assert window.model.id == chosen and len(window.notice_stack.texts) == 1
    press(window, "Ctrl+I")
    idle(window)
    assert window.reading.page_number.text == "352"
