import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.model.verdicts import Verdict
from digitpad.store.samples import SampleStore
from digitpad_gui.shell.window import FIRST_SIZE
from driver import LEFT, click, idle, pause, press
from handwriting import DIGITS
from known_pages import cell_box, digit_box
from views import answer_dialog, cells, click_page, type_keys

FIRST = [["Name", "Q1", "Q2"], ["Ada", "375", "20"], ["Bo", "46", "7"]]


def test_enter_accepts_and_goes_from_doubt_to_doubt_across_pages(window, screen):
    assert cells(screen.grid) == FIRST and screen.tally.text() == "0 of 3 checked"
    visited = []
    for _ in range(3):
        visited.append((window.sheets.spot, screen.current.text.text()))
        press(window, "Return")
    assert visited == [((0, 1, 1), "375"), ((0, 2, 2), "7"), ((2, 1, 2), "803")]
    assert screen.tally.text() == "3 of 3 checked" and screen.pages.view.currentIndex().row() == 2
    assert "No doubts are left" in window.notice_stack.texts[0]


def test_typing_replaces_one_number_and_teaches_nothing(window, screen):
    model = window.model.recognizer
    type_keys(window, "376")
    press(window, "Return")
    idle(window)
    assert cells(screen.grid) == [FIRST[0], ["Ada", "376", "20"], FIRST[2]]
    assert window.sheets.spot == (0, 2, 2) and screen.tally.text() == "1 of 3 checked"
    assert window.model.recognizer is model and not SampleStore().all()
    press(window, "Ctrl+Z")
    assert cells(screen.grid) == FIRST and window.sheets.spot == (0, 1, 1)
    press(window, "Ctrl+Shift+Z")
    assert cells(screen.grid)[1][1] == "376"


@pytest.mark.parametrize(
    "keys", ["Down", "PgDown", "F8", "Ctrl+1", "Ctrl+F", "Ctrl+Shift+P", "Ctrl+Q"]
)
def test_what_is_half_typed_is_kept_however_the_user_leaves_it(window, screen, keys):
    pile = window.sheets.pile
    type_keys(window, "376")
    press(window, keys)
    idle(window)
    assert [pile.sheet(page).at(1, 1).text for page in (0, 1)] == ["376", "52"]


def test_f2_edits_within_a_value_and_escape_takes_that_back(window, screen):
    for last, expected in ("Esc", "375"), ("Tab", "3750"):
        press(window, "F2")
        press(window, "End")
        type_keys(window, "0")
        press(window, last)
        pause(0)
        assert cells(screen.grid)[1][1] == expected


def test_a_value_that_is_refused_stays_a_doubt(window, screen):
    type_keys(window, "1")
    screen.grid.cells.editor.insert("1" * 2000)
    press(window, "Return")
    assert window.sheets.spot == (0, 1, 1) and screen.tally.text() == "0 of 3 checked"
    assert "at most" in window.notice_stack.texts[0]


def test_the_page_the_list_and_the_grid_share_one_selection(window, screen):
    view = screen.page.view
    x, y, *_ = digit_box(2, 1, 1)
    click_page(view, x, y + 20)
    assert screen.grid.currentIndex().data() == "46" == screen.current.text.text()
    press(window, "Up")
    assert view.tags[view.selected].box[:2] == digit_box(1, 1, 0)[:2]
    pages = screen.pages.view
    QTest.mouseClick(
        pages.viewport(), LEFT, pos=pages.visualRect(pages.model().index(2, 0)).center()
    )
    assert screen.grid.currentIndex().data() == "803" and screen.grid.hasFocus()
    press(window, "Shift+Return")
    assert window.sheets.spot == (0, 2, 2) and screen.tally.text() == "0 of 3 checked"


def test_doubts_are_marked_by_more_than_colour(window, screen):
    assert [tag.verdict for tag in screen.page.view.tags].count(Verdict.UNSURE) == 2  # dashed
    pages, grid = screen.pages.view.model(), screen.grid.model()
    assert [pages.index(row, 1).data() for row in range(3)] == ["2 ?", "✓", "1 ?"]
    spoken = grid.index(1, 1).data(Qt.ItemDataRole.AccessibleDescriptionRole)
    assert spoken == window.sheets.value.reason == screen.current.reason.text() != ""


def test_delete_blanks_the_selected_cells_and_never_closes_the_pile(window, screen):
    press(window, "Shift+Right")
    for _ in range(3):
        press(window, "Delete")
    assert cells(screen.grid) == [FIRST[0], ["Ada", "", ""], FIRST[2]]
    assert len(window.sheets.pile) == 3 and screen.isVisible()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("join", ["Name Q1 Q2", "Ada 37520 _", "Bo 46 7"]),
        ("split", ["Name Q1 Q2 _", "Ada 3 75 20", "Bo 46 7 _"]),
        ("row_above", ["Name Q1 Q2", "_ _ _", "Ada 375 20", "Bo 46 7"]),
        ("row_below", ["Name Q1 Q2", "Ada 375 20", "_ _ _", "Bo 46 7"]),
        ("remove_row", ["Name Q1 Q2", "Bo 46 7"]),
        ("column_left", ["Name _ Q1 Q2", "Ada _ 375 20", "Bo _ 46 7"]),
        ("column_right", ["Name Q1 _ Q2", "Ada 375 _ 20", "Bo 46 _ 7"]),
        ("remove_column", ["Name Q2", "Ada 20", "Bo 7"]),
        ("remove_page", ["Name Q1 Q2", "Cy 52 30", "Di _ 64"]),
    ],
)
def test_each_change_of_shape_can_be_undone(window, screen, command, expected):
    getattr(window.sheet_menu, command).trigger()
    assert [" ".join(text or "_" for text in row) for row in cells(screen.grid)] == expected
    press(window, "Ctrl+Z")
    assert cells(screen.grid) == FIRST and len(window.sheets.pile) == 3


def test_a_number_is_split_at_the_cursor_while_it_is_edited(window, screen):
    for keys in "F2", "End", "Left":
        press(window, keys)
    window.sheet_menu.split.trigger()
    assert cells(screen.grid)[1] == ["Ada", "37", "5", "20"]


def test_a_missed_number_is_added_with_the_keys_alone(window, screen):
    for keys in "PgDown", "Ctrl+N", "Esc":
        press(window, keys)
    assert screen.grid.hasFocus() and screen.page.view.frame is None
    press(window, "Ctrl+N")
    while screen.page.view.frame.top() < cell_box(2, 1)[1] - 10:
        press(window, "Down")
    press(window, "Shift+Left")
    press(window, "Return")
    type_keys(window, "19")
    press(window, "Up")
    assert cells(screen.grid)[2] == ["Di", "19", "64"]


def test_copy_gives_tabs_and_export_says_how_many_doubts_remain(window, screen, tmp_path):
    for keys in "Shift+Right", "Shift+Down", "Ctrl+C":
        press(window, keys)
    assert QApplication.clipboard().text().splitlines() == ["375\t20", "46\t7"]
    press(window, "Ctrl+Shift+C")
    idle(window)
    assert "Flo\t67\t4" in QApplication.clipboard().text()
    press(window, "Return")
    for action, name in (
        (window.sheet_menu.workbook, "out.xlsx"),
        (window.sheet_menu.csv, "out.csv"),
    ):
        action.trigger()
        answer_dialog(window, tmp_path / "out")
        idle(window)
        assert name in window.notice_stack.texts[0] and "doubts: 2" in window.notice_stack.texts[0]
    assert "Ada,375,20" in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert any(375 in row for row in book.worksheets[0].values)


def test_teaching_is_a_choice_for_a_value_that_the_user_stands_by(window, screen, monkeypatch):
    lessons = []
    monkeypatch.setattr(window.teacher, "teach", lambda: lessons.append(SampleStore().all()))
    assert not window.sheet_menu.teach.isEnabled()
    for text in "3756", "376":
        type_keys(window, text)
        for keys in "Down", "Up", "Ctrl+Shift+T":
            press(window, keys)
        idle(window)
    assert "cannot be taught" in window.notice_stack.texts[0]
    assert [sorted(sample.label for sample in lesson) for lesson in lessons] == [[3, 6, 7]]


def test_the_sheets_fit_a_small_screen_and_name_their_controls(window, screen):
    window.resize(FIRST_SIZE)
    for keys in "F8", "Ctrl+F", "Ctrl+Shift+P":
        press(window, keys)
        idle(window)
        assert window.size() == FIRST_SIZE
        assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 480
        for widget in screen.findChildren(QWidget):
            if (
                widget.isVisible()
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not widget.focusProxy()
            ):
                spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert spoken or widget.accessibleName(), widget


def test_the_pad_keeps_its_ink_and_its_keys_while_the_sheets_are_away(window, screen, draw):
    click(screen.modes.chips[0])
    draw(DIGITS[2])
    click(window.pad_panel.modes.chips[3])
    press(window, "Delete")
    press(window, "Ctrl+1")
    assert window.reading.digit.digit == 2 and window.pad.hasFocus()
    press(window, "Ctrl+Z")
    assert window.reading.digit is None and cells(screen.grid)[1][1] == ""
