import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad_gui.state.ink import Mode
from driver import LEFT, click, pad_of, pause, press, settle
from handwriting import DIGITS, LETTER_W, placed


@pytest.fixture
def number(window, draw):
    """Writes 407 in Number mode, and gives the wide pad."""
    click(window.pad_panel.modes.chips[1])
    pause(0)
    for place, digit in enumerate((4, 0, 7)):
        draw(placed(DIGITS[digit], 48 * place, 0, 0.55))
    return pad_of(window)


def test_each_digit_is_boxed_with_its_verdict_and_the_text_can_be_copied(window, number, draw):
    draw(placed(LETTER_W, 144, 0, 0.55))
    assert [tag.verdict for tag in number.tags] == ["sure", "sure", "sure", None]
    settle(window)
    assert [tag.text for tag in number.tags] == ["4", "0", "7", "?"]
    assert window.pad_panel.transcript.text.toPlainText() == "407?"
    press(window, "Ctrl+C")
    assert QApplication.clipboard().text() == "407?"


def test_a_click_or_an_arrow_picks_a_digit_and_enter_explains_it(window, number, idle):
    answer = window.pad_panel.answer.answer
    QTest.mouseClick(number, LEFT, pos=number.pixels_of(number.tags[1]).center().toPoint())
    assert answer.text == "0" and window.reading.current.text == "407"
    press(window, "Left")
    assert answer.text == "4"
    press(window, "Return")
    idle()
    assert window.tabs.currentWidget().contents.explanation.answer == 4


def test_each_mode_keeps_its_own_ink(window, number, draw):
    press(window, "Ctrl+1")
    assert window.reading.digit is None
    draw(DIGITS[2])
    press(window, "Ctrl+2")
    assert window.reading.current.text == "407"
    press(window, "Ctrl+1")
    assert window.reading.digit.digit == 2


def test_the_pad_widens_over_the_tabs_with_train_still_in_view(window, number, draw):
    narrow = number.width()
    press(window, "F9")
    pause(0)
    assert number.width() > 1.8 * narrow and window.model_bar.train.isVisible()
    draw(placed(DIGITS[3], 300, 0, 0.55))
    press(window, "F9")
    pause(0)
    assert window.reading.current.text == "407 3"
    assert number.pixels_of(number.tags[-1]).center().x() < number.width()


def test_two_digits_on_the_pad_for_one_are_never_a_sure_digit_and_are_offered_as_a_number(
    window, draw
):
    offer, answer = window.pad_panel.views.as_number, window.pad_panel.answer.answer
    draw(placed(DIGITS[1], -20, 0, 0.8) + placed(DIGITS[0], 45, 0, 0.8))
    settle(window)
    assert (answer.text, answer.verdict) == ("several digits", "unsure")
    assert offer.isVisible() and offer.text() == "Read as the number 10"
    click(offer)
    assert window.ink.mode is Mode.NUMBER and window.reading.current.text == "10"
    press(window, "Ctrl+1")
    draw(DIGITS[4])
    settle(window)
    assert (answer.text, answer.verdict) == ("4", "sure") and offer.isHidden()


def test_a_minus_a_comma_and_a_point_are_named_and_stand_in_the_text(window, draw):
    press(window, "Ctrl+2")
    press(window, "F9")
    pause(0)
    minus, comma, point = (
        [[-25, 28], [-8, 28]],
        [[62, 50], [60, 58], [56, 66]],
        [[177, 54], [178, 54]],
    )
    four, seven, two, five = (
        placed(DIGITS[d], x, 0, 0.55) for d, x in [(4, 10), (7, 70), (2, 125), (5, 185)]
    )
    draw([minus, *four, comma, *seven, *two, *five, point])
    text = window.pad_panel.transcript.text
    assert text.toPlainText() == "-4,72.5"  # even before the pen has rested
    settle(window)
    tags = pad_of(window).tags
    assert [tag.text for tag in tags] == ["minus", "4", "comma", "7", "2", "point", "5"]
    assert {tag.verdict for tag in tags} == {"sure"}
    assert window.pad_panel.answer.answer.text == "a point"
