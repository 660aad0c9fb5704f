import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.model.verdicts import Verdict
from digitpad_gui.widgets.images import from_qimage
from driver import LEFT, on_pad, pause, pen_moves, press, settle
from handwriting import DIGITS, LETTER_W, placed


def pixels(widget):
    return from_qimage(widget.grab().toImage()).astype(int)


def test_an_empty_pad_has_no_answer_and_no_bars(window):
    assert window.pad_panel.answer.answer.text == ""
    assert window.pad_panel.probabilities.bars.accessibleDescription() == ""
    assert window.pad.hasFocus()


def test_the_window_shows_what_the_recognizer_reads(window, draw, recognizer):
    answer, bars = window.pad_panel.answer, window.pad_panel.probabilities.bars
    for digit, strokes in DIGITS.items():
        draw(strokes)
        [read] = recognizer.read(window.pad.ink.strokes, single=True).digits
        assert answer.answer.text == str(digit)
        assert [column.height for column in bars.columns] == pytest.approx(
            read.probabilities, abs=1e-3
        )
        assert (from_qimage(answer.frame_view.image)[..., 0] == read.glyph.frame).all()
        press(window, "Delete")
    assert window.reading.digit is None


def test_a_tiny_digit_in_a_corner_reads_like_a_big_one(window, draw):
    draw(placed(DIGITS[5], -25, -25, 0.15))
    assert window.reading.digit.digit == 5


def test_the_bars_follow_the_pen_but_no_verdict_comes_until_it_rests(window):
    answer, bars = window.pad_panel.answer.answer, window.pad_panel.probabilities.bars
    seen = set()
    for _ in pen_moves(window.pad, DIGITS[4]):
        pause(0)
        seen.add(tuple(bars.probabilities))
        assert answer.verdict is None and answer.text.isdigit()
    assert len(seen) >= 4
    settle(window)
    assert (answer.text, answer.verdict) == ("4", Verdict.SURE)


def test_a_letter_is_not_a_digit(window, draw):
    draw(LETTER_W)
    settle(window)
    assert window.pad_panel.answer.answer.text == "not a digit"
    assert not any(column.mark for column in window.pad_panel.probabilities.bars.columns)


def test_a_doubtful_digit_names_and_marks_two(window, recognizer):
    one, seven = (recognizer.read(DIGITS[digit]).digits[0].glyph.frame for digit in (1, 7))
    for share in np.linspace(0, 1, 40):
        window.ink.show_frame((share * one + (1 - share) * seven).astype(np.uint8), None)
        if (
            window.reading.verdict is Verdict.UNSURE
            and max(window.reading.digit.probabilities) < 0.8
        ):
            break
    marked = [d for d, c in enumerate(window.pad_panel.probabilities.bars.columns) if c.mark]
    first, second = window.pad_panel.answer.answer.text.rstrip("?").split(" or ")
    assert sorted([int(first), int(second)]) == marked


def test_undo_and_redo_walk_through_strokes_and_clearing(window, draw):
    draw(DIGITS[4])
    counts = []
    for keys in "Ctrl+Z", "Ctrl+Shift+Z", "Delete", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z":
        press(window, keys)
        counts.append(len(window.pad.ink.strokes))
    assert counts == [1, 2, 0, 2, 1, 0, 0]


def test_the_right_button_and_the_eraser_take_away_one_stroke(window, draw):
    pad = window.pad
    draw(DIGITS[4])
    QTest.mouseClick(pad, Qt.MouseButton.RightButton, pos=on_pad(pad, 9, 30))
    assert window.reading.digit.digit == 1
    press(window, "Ctrl+E")
    QTest.mouseClick(pad, LEFT, pos=on_pad(pad, 49, 80))
    assert not pad.ink.strokes
    draw(DIGITS[7])  # with nothing left to erase, the pen is back
    assert window.reading.digit.digit == 7


def test_a_pens_other_end_erases(window, draw):
    draw(DIGITS[1])
    kinds = QInputDevice.DeviceType.Stylus, QPointingDevice.PointerType.Eraser
    pen = QPointingDevice("pen", 1, *kinds, QInputDevice.Capability.Position, 1, 1)
    place, plain = QPointF(on_pad(window.pad, 30, 50)), Qt.KeyboardModifier.NoModifier
    touch = QMouseEvent(QEvent.Type.MouseButtonPress, place, place, LEFT, LEFT, plain, pen)
    QApplication.sendEvent(window.pad, touch)
    assert not window.pad.ink.strokes


def test_a_finger_draws(window):
    screen, handle = QTest.createTouchDevice(), window.windowHandle()
    first, *rest = (window.pad.mapTo(window, on_pad(window.pad, *p)) for p in DIGITS[3][0])
    QTest.touchEvent(handle, screen).press(0, first, handle).commit()
    for point in rest:
        QTest.touchEvent(handle, screen).move(0, point, handle).commit()
    QTest.touchEvent(handle, screen).release(0, rest[-1], handle).commit()
    assert window.reading.digit.digit == 3 and window.pad.ink.live is None


def test_a_click_leaves_a_visible_dot(window):
    QTest.mouseClick(window.pad, LEFT, pos=QPoint(40, 40))
    image = pixels(window.pad)
    assert abs(image[40, 40, 0] - image[80, 80, 0]) > 150


def test_partial_repaints_leave_the_screen_as_a_whole_one_would(window):
    press(window, "Ctrl+2")
    pause(0)
    for place, digit in enumerate((4, 8, 5)):
        for _ in pen_moves(
            window.pad_panel.views.currentWidget(),
            placed(DIGITS[digit], 60 * place, 0, 0.7),
            lift=place < 2,
        ):
            pause(0)
    pause(0)
    area = window.pad_panel.rect().translated(window.pad_panel.mapTo(window, QPoint()))
    on_screen = window.screen().grabWindow(window.winId()).copy(area).toImage()
    assert (
        np.abs(from_qimage(on_screen) - from_qimage(window.grab(area).toImage()).astype(int)).max()
        < 40
    )


def test_resizing_and_the_theme_never_change_what_the_network_sees(window, draw):
    draw(DIGITS[2])
    frame, before = window.reading.glyph.frame, window.pad.size()
    window.resize(1500, 900)
    window.view_menu.themes["dark"].trigger()
    press(window, "Ctrl+Z")
    press(window, "Ctrl+Shift+Z")
    assert window.pad.size() != before and (window.reading.glyph.frame == frame).all()


def test_a_full_pad_says_so_and_keeps_its_ink(window, draw, monkeypatch):
    monkeypatch.setattr("digitpad_gui.state.pad_strokes.MAX_POINTS", 10)
    draw(DIGITS[0])
    assert len(window.pad.ink.strokes[0]) == 10
    assert window.notice_stack.texts == ["The pad is full. Clear it to draw on."]
