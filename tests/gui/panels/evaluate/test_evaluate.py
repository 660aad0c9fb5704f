import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from digitpad.data.datasets import mnist_test_set
from driver import LEFT, click, open_tab
from handwriting import DIGITS
from small import write_ink
from views import answer_dialog, click_tile, pick, pixel, turn_to, words


@pytest.fixture
def panel(window, idle, use_model, tiny_model):
    use_model(tiny_model)
    panel = open_tab(window, "Evaluate")
    idle()
    return panel


def test_the_views_show_the_active_models_score_on_mnist(window, panel):
    test = mnist_test_set()
    probabilities = window.model.recognizer.probabilities(test.frames)
    right = probabilities.argmax(axis=1) == test.labels
    assert panel.headline.text() == f"{right.mean():.2%}"
    assert f"{right[test.labels == 5].mean():.1%}" in words(panel.mistakes.matrix)
    worst = np.where(right, 0, probabilities.max(axis=1)).argmax()
    assert (panel.mistakes.gallery.frames[0] == test.frames[worst]).all()
    turn_to(panel, "Confidence")
    assert f"{panel.evaluation.calibration_error:.2%}" in words(panel.reliability)


def test_a_cell_opens_its_digits_and_a_click_puts_one_through_explain(window, panel):
    matrix, gallery = panel.mistakes.matrix, panel.mistakes.gallery
    box = matrix.cells()
    four_as_nine = box.topLeft() + QPointF(0.95 * box.width(), 0.45 * box.height())
    QTest.mouseClick(matrix, LEFT, pos=pixel(matrix, four_as_nine))
    assert len(gallery.frames) == panel.evaluation.confusion[4, 9] > 0
    click_tile(gallery, 0)
    assert not panel.isVisible()
    assert (window.reading.true_label, window.reading.digit.digit) == (4, 9)
    assert words(turn_to(open_tab(window, "Explain"), "Evidence").figure)[0] == "Why 9 and not 4?"


def test_the_matrix_and_the_gallery_work_by_keyboard(window, panel):
    page = panel.mistakes
    for key in Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right:
        QTest.keyClick(page.matrix, key)
    assert page.title.text().startswith("1 read as 1")
    page.gallery.setFocus()
    for key in Qt.Key.Key_Right, Qt.Key.Key_Return:
        QTest.keyClick(page.gallery, key)
    assert window.reading.true_label == 1
    open_tab(window, "Evaluate")
    click(page.all_mistakes)
    assert page.title.text().startswith("Most confident mistakes")


def test_a_new_model_is_scored_only_once_the_tab_is_in_view(
    window, panel, idle, use_model, linear_model
):
    before = panel.evaluation
    open_tab(window, "Explain")
    use_model(linear_model)
    assert panel.evaluation is before
    open_tab(window, "Evaluate")
    idle()
    assert panel.evaluation.accuracy != before.accuracy


def test_other_digits_can_be_tested_and_a_bad_choice_names_its_cause(window, panel, idle, tmp_path):
    pick(panel.test_on, "My samples")
    idle()
    assert "no samples yet" in panel.message.text()
    assert panel.message.isVisible()
    path = write_ink(tmp_path / "<b>mine.jsonl", per_digit=2)
    path.write_text(path.read_text() + "not a drawing\n")
    pick(panel.test_on, "ink file")
    answer_dialog(window, path)
    idle()
    assert "in 20 digits from <b>mine.jsonl. 1 input could not be used." in panel.detail.text()


def test_digits_that_the_model_learned_from_are_not_passed_off_as_a_test(window, panel, idle, draw):
    assert panel.caveat.isHidden()
    draw(DIGITS[7])
    click(window.pad_panel.correction.digits[7])
    idle()
    pick(panel.test_on, "My samples")
    idle()
    assert panel.caveat.isVisible() and "no test of it" in panel.caveat.label.text()
