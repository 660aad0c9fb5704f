import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.ink.glyph import Glyph
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Digit, Number, Reading, Table, Word
from digitpad_gui.shell.window import FIRST_SIZE
from digitpad_gui.state.ink import OpenPicture
from driver import LEFT, pause, press
from handwriting import DIGITS, placed
from views import answer_dialog


def written(text):
    image = Image.new("RGB", (600, 240), "white")
    for place, digit in enumerate(text):
        for stroke in placed(DIGITS[int(digit)], 60 + 95 * place, 70):
            ImageDraw.Draw(image).line(list(map(tuple, stroke)), "navy", 8, "curve")
    return image


@pytest.fixture
def picture(tmp_path):
    written("352").save(tmp_path / "<b>число.png")
    return tmp_path / "<b>число.png"


@pytest.fixture
def lone(tmp_path):
    written("4").save(tmp_path / "lone.png")
    return tmp_path / "lone.png"


@pytest.fixture
def show(window, idle):
    def show(*paths):
        window.opener.open_paths(list(paths))
        idle()
        return window.pad_panel.transcript.text.toPlainText()

    return show


def test_an_opened_picture_is_boxed_and_a_click_picks_a_digit(window, picture, idle):
    press(window, "Ctrl+O")
    answer_dialog(window, picture)
    idle()
    view, transcript = window.pad_panel.views.picture, window.pad_panel.transcript
    assert view.isVisible() and transcript.text.toPlainText() == "352"
    assert transcript.page_label.text() == picture.name
    QTest.mouseClick(view, LEFT, pos=view.pixels_of(view.tags[2]).center().toPoint())
    assert window.pad_panel.answer.answer.text == "2"


def test_a_dropped_file_is_read_and_never_moved(window, picture, idle):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(picture)])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in QDragEnterEvent, QDropEvent:
        event = kind(QPointF(90, 90), offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    idle()
    assert window.reading.current.text == "352"


def test_a_pasted_picture_is_read_and_pasted_text_is_refused(window, picture, idle):
    QApplication.clipboard().setImage(QImage(picture))
    press(window, "Ctrl+V")
    idle()
    QApplication.clipboard().setText("hello")
    press(window, "Ctrl+V")
    assert window.reading.current.text == "352"
    assert window.notice_stack.texts == ["There is no picture on the clipboard."]


@pytest.mark.parametrize("content", [None, b"", b"no picture"])
def test_a_bad_file_is_named_and_the_window_keeps_what_it_showed(window, show, picture, content):
    bad = picture.with_name("bad.png")
    if content is not None:
        bad.write_bytes(content)
    show(picture)
    assert show(bad) == "352"
    [notice] = window.notice_stack.texts
    assert str(bad) in notice


def test_lone_digits_and_ink_files_need_no_sheet_and_can_be_leafed_through(window, show, tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    written("4").save(folder / "2.tif", save_all=True, append_images=[written("75")])
    (folder / "3.png").write_bytes(b"broken")
    (folder / "10.jsonl").write_text(json.dumps({"strokes": placed(DIGITS[6], -5e3, 9e3, 40)}))
    texts = [show(folder)]
    for _ in range(3):
        press(window, "PgDown")
        texts.append(window.reading.current.text)
    assert texts == ["4", "75", "6", "6"] and len(window.notice_stack.texts) == 1
    view = window.pad_panel.views.picture
    assert view.rect().toRectF().contains(view.pixels_of(view.tags[0]))


def test_small_writing_on_a_page_is_zoomed_in_on_and_can_be_zoomed_out(window, show, tmp_path):
    page = Image.new("RGB", (1400, 2000), "white")
    page.paste(written("352"), (700, 100))
    page.save(tmp_path / "page.png")
    assert show(tmp_path / "page.png") == "352"
    view = window.pad_panel.views.picture
    for zoom_key, heights in ("x", (40, 100)), ("-", (10, 25)), ("+", (100, 400)):
        QTest.keyClicks(view, zoom_key * 20)
        press(window, "Right")
        box = view.pixels_of(view.tags[view.selected])
        assert heights[0] < box.height() < heights[1] and view.rect().toRectF().intersects(box)
    QTest.wheelEvent(window.windowHandle(), view.mapTo(window, QPointF(99, 99)), QPoint(0, -120))
    assert view.pixels_of(view.tags[view.selected]).height() < 0.9 * box.height()


def test_a_page_shows_its_numbers_words_tables_and_notes_upright_with_labels_apart(window):
    def number(text, verdict, x, y):
        boxes = [(x, y - 30 * place, 40, 26) for place in range(len(text))]
        digits = [
            Digit(int(each), verdict, [0.1] * 10, Glyph(np.zeros((28, 28), np.uint8), box))
            for each, box in zip(text, boxes, strict=True)
        ]
        return Number(text, verdict, 0.5, (x, y - 30, 40, 56), digits)

    verdicts = [Verdict.SURE] * 43 + [Verdict.UNSURE] + [Verdict.SURE] * 12
    numbers = [number("47", v, 60 * (i % 8), 40 + 150 * (i // 8)) for i, v in enumerate(verdicts)]
    digits = [digit for each in numbers for digit in each.digits]
    words, note = [Word("Total", (500, 20, 30, 90))], "some writing is too small to read"
    reading = Reading("page", digits, numbers, words, [Table((0, 0, 9, 9), [])], 90, [note])
    read_by = window.model.recognizer.model.fingerprint
    window.resize(FIRST_SIZE)
    window.ink.show_pictures([OpenPicture("page", reading, read_by, list, (600, 1100))])
    pause(0)
    view = window.pad_panel.views.picture
    first, second = (view.pixels_of(tag) for tag in view.tags[:2])
    assert first.center().x() < second.center().x() and first.top() == second.top()
    places = [place for _, place in view.labels]
    boxes = [view.pixels_of(tag).toAlignedRect() for tag in view.outlines]
    assert view.labels[0][0].text == "47?" and len(boxes) == 57
    assert not any(a.intersects(b) for a in places for b in places + boxes if a is not b)
    assert window.pad_panel.transcript.findings.text() == (
        "56 numbers (1 unsure), 1 word, 1 table, turned 90°. Some writing is too small to read."
    )
    QTest.mouseClick(view, LEFT, pos=view.pixels_of(view.tags[87]).center().toPoint())
    answer = window.pad_panel.answer.answer
    assert (answer.text, answer.detail) == ("7", "47 is unsure")
    marks = window.pad_panel.transcript.text.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks] == ["47"]


def test_a_blank_picture_says_that_it_has_no_handwriting(window, show, tmp_path):
    written("").save(tmp_path / "blank.jpg")
    assert show(tmp_path / "blank.jpg") == ""
    assert window.pad_panel.transcript.text.placeholderText() == "No handwriting was found"


def test_beyond_those_that_are_kept_a_picture_is_opened_again(
    window, show, lone, idle, monkeypatch
):
    monkeypatch.setattr("digitpad_gui.jobs.pictures.KEPT_PREVIEWS", 1)
    show(lone, lone)
    assert [bool(each.jpeg) for each in window.ink.pictures] == [True, False]
    press(window, "PgDown")
    idle()
    assert not window.pad_panel.views.picture.image.isNull() and window.reading.current.text == "4"


def test_the_file_menu_opens_a_folder(window, picture, idle):
    window.file_menu.open_folder.trigger()
    answer_dialog(window, picture.parent)
    idle()
    assert window.pad_panel.transcript.text.toPlainText() == "352"


def test_what_a_folder_held_besides_and_what_failed_are_counted_in_one_notice(
    window, show, picture
):
    for name in "a.docx", "b.docx", *(f"bad{number}.png" for number in range(5)):
        picture.with_name(name).write_text("no picture")
    assert show(picture.parent) == "352"
    [notice] = window.notice_stack.texts
    assert "Passed over 2 files" in notice and "5 inputs could not be read" in notice


def test_a_pdf_is_opened_page_by_page(window, show, tmp_path, idle):
    written("352").save(tmp_path / "scan.pdf", save_all=True, append_images=[written("70")])
    show(tmp_path / "scan.pdf")
    assert window.sheets.is_shown and window.sheets.value.text == "352"
    press(window, "PgDown")
    press(window, "Ctrl+3")
    idle()
    assert window.pad_panel.isVisible() and window.reading.current.text == "70"


def test_a_picture_shows_its_own_reading_and_is_read_again_by_another_model(
    window, show, lone, picture, use_model, tiny_model, idle
):
    def probabilities(reading):
        return [digit.probabilities for digit in reading.digits]

    window.resize(FIRST_SIZE)
    show(lone, picture, picture)
    press(window, "PgDown")
    assert window.reading.current is window.ink.picture.reading
    view = window.pad_panel.views.picture
    QTest.keyClicks(view, "++")
    zoom = view.placement
    use_model(tiny_model)
    expected = probabilities(window.model.recognizer.read(picture))
    assert probabilities(window.reading.current) == expected and view.placement == zoom
    press(window, "PgDown")
    idle()
    assert probabilities(window.reading.current) == expected


def test_a_picture_that_is_gone_keeps_its_reading_and_says_whose_it_is(
    window, show, picture, use_model, tiny_model
):
    show(picture)
    picture.unlink()
    use_model(tiny_model)
    assert window.reading.current.text == "352" and "model before" in window.notice_stack.texts[0]
