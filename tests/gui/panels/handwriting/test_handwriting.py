import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import driver
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from driver import click, open_tab
from handwriting import DIGITS
from small import shaky, write_ink
from views import (
    answer_box,
    answer_dialog,
    click_tile,
    pick,
    turn_to,
    words,
    write_foreign_database,
)

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def panel(window, use_model, tiny_model):
    use_model(tiny_model)
    return open_tab(window, "My handwriting")


@pytest.fixture
def hand_in(window, draw, idle):
    random = np.random.default_rng(0)

    def hand_in(digit):
        draw(shaky(DIGITS[digit], random, 1))
        QTest.keyClick(window, Qt.Key.Key_Return)
        idle()

    return hand_in


@pytest.fixture
def page(window, panel, idle, tmp_path):
    """The Samples page, holding one of each digit, with 9 first."""
    page = turn_to(panel, "Samples")
    pick(page.import_, "ink file")
    answer_dialog(window, write_ink(tmp_path / "ten.jsonl", per_digit=1))
    idle()
    return page


def labels():
    return sorted(sample.label for sample in SampleStore().all())


def test_the_guided_minute_saves_thirty_drawings_and_shows_before_and_after(window, panel, hand_in):
    guide, parent = panel.guide, window.model.recognizer
    click(guide.start)
    for _ in range(30):
        hand_in(int(words(guide.figure)[1]))
    assert labels() == sorted([*range(10)] * 3)
    right = sum(
        parent.read(s.strokes, single=True).digits[0].digit == s.label for s in guide.minute.samples
    )
    shown = words(guide.figure)
    assert shown[1:3] == ["Before", f"{right} of 30"]
    assert shown[4:6] == ["After", f"{guide.minute.trial.right_after} of 30"]
    assert guide.minute.trial.right_after > right
    assert window.model.card.samples == 30


def test_the_guided_minute_can_go_back_and_stop_and_takes_no_empty_pad(
    window, panel, hand_in, draw, idle
):
    guide = panel.guide
    click(guide.start)
    window.pad.setFocus()
    QTest.keyClick(window.pad, Qt.Key.Key_Return)
    assert guide.isVisible()
    hand_in(0)
    hand_in(1)
    click(guide.back)
    draw(DIGITS[7])
    QTest.keyClick(window, Qt.Key.Key_7)  # no correction, while the guide gives the labels
    idle()
    assert (labels(), guide.minute.label) == ([0], 1)
    click(guide.stop)
    assert labels() == [0]
    assert guide.start.isVisible()


def test_samples_are_relabelled_and_deleted_by_key_and_each_step_can_be_undone(page, idle):
    click_tile(page.gallery, 0)
    click_tile(page.gallery, 1, CONTROL)
    QTest.keyClick(page.gallery, Qt.Key.Key_0)
    idle()
    assert labels() == [0, 0, *range(8)]
    QTest.keyClick(page.gallery, Qt.Key.Key_Delete)
    idle()
    assert labels() == list(range(8))
    for expected in [0, 0, *range(8)], list(range(10)), []:
        QTest.keyClick(page.gallery, Qt.Key.Key_Z, CONTROL)
        idle()
        assert labels() == expected
    assert "No samples yet" in page.gallery.hint


def test_a_filter_limits_what_select_all_deletes(page, idle):
    click(page.filter.chips[1 + 3])
    QTest.keyClick(page.gallery, Qt.Key.Key_A, CONTROL)
    click(page.delete)
    idle()
    assert labels() == [0, 1, 2, 4, 5, 6, 7, 8, 9]


def test_exported_samples_come_back_the_same_and_never_twice(window, page, idle, tmp_path):
    before = {s.id: s.label for s in SampleStore().all()}
    click(page.export)
    answer_dialog(window, tmp_path / "mine")
    idle()
    click_tile(page.gallery, 0)
    click(page.delete)
    with (tmp_path / "mine.jsonl").open("a") as file:
        file.write("not a drawing\n")
    pick(page.import_, "ink file")
    answer_dialog(window, tmp_path / "mine.jsonl")
    idle()
    assert {s.id: s.label for s in SampleStore().all()} == before
    assert "mine.jsonl:11" in window.notice_stack.texts[-1]


def test_the_model_learns_the_samples_and_forgets_them_once_they_are_gone(window, page, idle):
    parent = window.model.id
    assert "has not seen" in page.status.text()
    click(page.teach)
    idle()
    assert window.model.card.samples == 10
    QTest.keyClick(page.gallery, Qt.Key.Key_A, CONTROL)
    click(page.delete)
    idle()
    assert "still holds 10 samples" in page.notice.label.text()
    click(page.teach)
    idle()
    assert window.model.id == parent
    assert len(Library().entries()) == 2


def test_a_store_that_cannot_be_used_is_reported_in_place_of_the_samples(panel, idle):
    write_foreign_database(SampleStore().path)
    page = turn_to(panel, "Samples")
    idle()
    assert "samples.sqlite" in page.notice.label.text()
    assert not page.teach.isEnabled()


def test_a_damaged_store_is_recovered_with_a_notice_and_goes_on_working(window, page, idle, draw):
    path = SampleStore().path
    path.write_bytes(path.read_bytes()[:-4096] + bytes(4096))
    draw(DIGITS[7])
    click(window.pad_panel.correction.digits[7])
    idle()
    assert any("was damaged" in text for text in window.notice_stack.texts)
    assert 5 < len(page.shown) == len(labels()) == window.model.card.samples


def test_a_deleted_sample_that_the_model_holds_is_named_after_a_restart(
    window, page, idle, open_window
):
    click(page.teach)
    idle()
    click_tile(page.gallery, 0)
    click(page.delete)
    window.close()
    again = open_window()
    assert "still holds 1 sample" in again.notice_stack.texts[0]
    page = turn_to(open_tab(again, "My handwriting"), "Samples")
    driver.idle(again)
    assert "still holds 1 sample" in page.notice.label.text()
    click(page.teach)
    driver.idle(again)
    assert page.notice.isHidden() and "has not seen" not in page.status.text()


def test_what_an_import_passes_over_is_counted_in_its_one_notice(window, page, idle, tmp_path):
    folder = tmp_path / "class" / "3"
    (folder / "monday").mkdir(parents=True)
    write_ink(folder / "monday" / "threes.jsonl", 2, {3: DIGITS[3]}, seed=1)
    for name in "notes.docx", "marks.xlsx":
        (folder / name).write_text("no ink")
    pick(page.import_, "folder")
    answer_dialog(window, folder.parent)
    idle()
    [notice] = window.notice_stack.texts
    assert notice.startswith("Imported 2 samples.") and "passed over 2 files" in notice


def test_an_export_never_replaces_the_file_that_a_tab_works_from(window, page, idle, tmp_path):
    data = write_ink(tmp_path / "class.jsonl", seed=1)
    before = data.read_bytes()
    window.training.form.use_data(data)
    click(page.export)
    answer_dialog(window, data)
    answer_box(window, "Replace")
    assert data.read_bytes() == before and "one of the inputs" in window.notice_stack.texts[-1]
