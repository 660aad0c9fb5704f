import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox

from digitpad.store.samples import SampleStore
from handwriting import DIGITS

SEVEN = "\N{FULLWIDTH DIGIT SEVEN}"
POINT = "\N{IDEOGRAPHIC FULL STOP}"


def commit(text):
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def strike(text):
    event = QKeyEvent(QEvent.Type.KeyPress, ord(text), Qt.KeyboardModifier.NoModifier, text)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def focused(widget):
    widget.show()
    widget.setFocus()
    return widget


@pytest.mark.parametrize(("send", "text"), [(commit, "7"), (commit, SEVEN), (strike, SEVEN)])
def test_a_digit_from_an_input_method_corrects_the_answer(
    window, draw, idle, use_model, tiny_model, send, text
):
    use_model(tiny_model)
    draw(DIGITS[7])
    send(text)
    idle()
    assert [sample.label for sample in SampleStore().all()] == [7]


def test_the_pad_and_its_buttons_start_no_composition(window):
    """An input method keeps digits for its candidates only in widgets that ask for text."""
    for widget in window.pad, window.model_bar.train, window.pad_panel.transcript.text:
        assert not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)


def test_boxes_for_numbers_get_plain_digits_and_boxes_for_words_get_what_was_typed(window, draw):
    draw(DIGITS[7])
    count = focused(QSpinBox(window))
    count.selectAll()
    commit(SEVEN * 2)
    assert count.value() == 77
    rate = focused(QLineEdit(window, inputMethodHints=Qt.InputMethodHint.ImhFormattedNumbersOnly))
    for text in SEVEN, POINT, "5":
        commit(text)
    assert rate.text() == "7.5"
    name = focused(QLineEdit(window))
    commit(SEVEN)
    commit("班")
    assert name.text() == f"{SEVEN}班"
    assert not SampleStore().all()
