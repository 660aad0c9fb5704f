import math

import numpy as np
import pytest
import torch
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from digitpad_gui.panels.explain import explanation as explanation_module
from digitpad_gui.state.reading import Switches
from driver import LEFT, click, open_tab, pause, wait_until
from handwriting import DIGITS, placed
from views import PAGES, after, number, pixel, turn_to, type_into, words


def column(figure, heading):
    return np.array([number(text) for text in after(words(figure), heading)])


def loss_columns(figure):
    """For each loss, its ten terms and their total."""
    texts = words(figure)
    starts = [index + 1 for index, text in enumerate(texts) if text == "loss"]
    return [[number(text) for text in texts[start : start + 11]] for start in starts]


def type_scores(page, scores):
    page.figure.setFocus()
    for digit, score in enumerate(scores):
        while page.figure.row != digit:
            QTest.keyClick(page.figure, Qt.Key.Key_Down)
        type_into(page.score, str(score))


def test_the_chain_can_be_checked_with_a_calculator_and_ends_at_the_bars(
    window, panel, draw, use_model, tiny_model
):
    use_model(tiny_model, temperature=1.7)
    draw(DIGITS[4])
    figure = turn_to(panel, "Softmax").figure
    scaled, exponentials = column(figure, "z ÷ 1.7"), column(figure, "exp(z ÷ T)")
    probabilities, [total] = column(figure, "p = exp ÷ sum"), after(words(figure), "sum", 1)
    assert scaled == pytest.approx(column(figure, "z") / 1.7, abs=5.1e-4)
    assert exponentials == pytest.approx(np.exp(scaled), rel=5e-4)
    assert number(total) == pytest.approx(exponentials.sum(), rel=1e-3)
    assert probabilities == pytest.approx(exponentials / number(total), abs=1e-3)
    assert probabilities == pytest.approx(window.reading.digit.probabilities, abs=5e-4)
    assert "calibration" in words(figure)[-1]


def test_textbook_scores_typed_in_give_the_textbook_numbers(panel):
    softmax = turn_to(panel, "Softmax")
    type_scores(softmax, [0.77, 0.67, 2.3, *[-50] * 7])
    assert column(softmax.figure, "p = exp ÷ sum")[:3] == pytest.approx(
        [0.153, 0.139, 0.708], abs=5e-4
    )
    losses = turn_to(panel, "Losses")
    cross_entropy, hinge, _ = loss_columns(losses.figure)
    assert hinge == [0, 0.9, 2.53, *[0] * 7, 3.43]
    assert cross_entropy[-1] == pytest.approx(-math.log(0.1533), abs=1e-3)
    assert column(losses.figure, "gradient")[:3].tolist() == [-0.847, 0.139, 0.708]
    click(losses.unit.chips[1])
    type_into(losses.margin, "2")
    cross_entropy, hinge, _ = loss_columns(losses.figure)
    assert cross_entropy[-1] == pytest.approx(-math.log2(0.1533), abs=1e-3)
    assert hinge[-1] == 5.43


def test_a_score_can_be_dragged_and_reset_without_changing_the_answer(window, panel, draw):
    draw(DIGITS[7])
    page = turn_to(panel, "Softmax")
    figure, before = page.figure, words(page.figure)
    start = pixel(figure, figure.handle(2))
    QTest.mousePress(figure, LEFT, pos=start)
    QTest.mouseMove(figure, start + pixel(figure, QPointF(200, 0)))
    QTest.mouseRelease(figure, LEFT)
    assert column(figure, "p = exp ÷ sum").argmax() == 2
    assert window.reading.digit.digit == 7
    click(page.reset)
    assert after(words(figure), "z") == after(before, "z")
    assert not page.reset.isEnabled()


def test_a_high_temperature_evens_the_probabilities_out_and_a_log_scale_shows_the_tiny_ones(
    panel, draw
):
    draw(DIGITS[7])
    page = turn_to(panel, "Softmax")
    QTest.keyClick(page.slider, Qt.Key.Key_End)
    assert column(page.figure, "p = exp ÷ sum").max() < 0.6
    QTest.keyClick(page.slider, Qt.Key.Key_Home)
    assert column(page.figure, "p = exp ÷ sum").min() == 0
    QTest.keyClick(page.log_scale, Qt.Key.Key_Space)
    assert column(page.figure, "p = exp ÷ sum").min() > 0


def test_scores_of_a_thousand_leave_every_number_finite(panel, draw):
    draw(DIGITS[7])
    softmax = turn_to(panel, "Softmax")
    type_scores(softmax, [1000, -1000])
    QTest.keyClick(softmax.slider, Qt.Key.Key_Home)
    shown = words(softmax.figure)
    assert column(softmax.figure, "p = exp ÷ sum").tolist() == [1, *[0] * 9]
    losses = turn_to(panel, "Losses")
    click(losses.true_class.chips[1])
    assert all(terms[-1] >= 2000 for terms in loss_columns(losses.figure))
    assert not {"nan", "inf"} & set(" ".join(shown + words(losses.figure)).replace("−", "").split())


def test_a_wrong_true_class_costs_more_and_each_loss_is_the_sum_of_its_terms(window, panel, draw):
    draw(DIGITS[4][:1])
    page = turn_to(panel, "Losses")
    page.true_class.chips[0].setFocus()
    QTest.keyClick(page.true_class.chips[0], Qt.Key.Key_8)
    draw(DIGITS[4][1:])
    assert page.true_class.index == 8
    wrong = loss_columns(page.figure)
    click(page.true_class.chips[4])
    for costly, cheap in zip(wrong, loss_columns(page.figure), strict=True):
        assert costly[-1] == pytest.approx(sum(costly[:-1]))
        assert costly[-1] > cheap[-1]
    window.ink.clear()
    draw(DIGITS[7])
    assert page.true_class.index == 7


def test_the_evidence_between_any_two_digits_adds_up_to_the_lead(panel, draw):
    draw(DIGITS[7])
    page = turn_to(panel, "Evidence")
    click(page.rival.chips[1])
    texts = words(page.figure)
    *parts, lead = [number(text) for text in texts[-7::2]]
    scores = [number(text) for text in texts[-2].split(", ")[1].split(" to ")]
    assert texts[0] == "Why 7 and not 1?"
    assert lead == pytest.approx(sum(parts)) == scores[0] - scores[1]
    click(page.first.chips[1])
    assert (page.first.index, page.rival.index) == (1, 7)


def test_a_linear_hinge_model_shows_ten_templates_and_says_what_its_bars_mean(
    panel, draw, use_model, linear_model
):
    draw(DIGITS[0])
    assert {"512", "256", "128", "64"} <= set(words(turn_to(panel, "Layers").figure))
    use_model(linear_model)
    assert any("Wx + b" in text for text in words(turn_to(panel, "Layers").figure))
    assert {f"Digit {d}" for d in range(10)} <= set(words(turn_to(panel, "Weights").figure))
    assert "no probabilities" in words(turn_to(panel, "Softmax").figure)[-1]


def test_a_switch_changes_what_the_network_sees_but_nothing_that_lasts(
    window, panel, draw, open_window, home
):
    draw(placed(DIGITS[8], -20, -20, 0.3))
    reading, page = window.reading, turn_to(panel, "Input")
    framed = reading.glyph.frame
    stored = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    for switch in page.switches.values():
        before = reading.digit.probabilities
        QTest.keyClick(switch, Qt.Key.Key_Space)
        assert reading.digit.probabilities != before
        assert "OFF" in switch.text()
    assert reading.digit.probabilities[8] < 0.5
    assert (reading.glyph.frame == framed).all()
    assert stored == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    window.close()
    assert open_window().reading.switches == Switches()


def test_a_pixel_shows_the_number_that_the_network_receives(window, panel, draw):
    draw(DIGITS[1])
    figure = turn_to(panel, "Input").figure
    QTest.keyClick(figure, Qt.Key.Key_Up)
    ink = int(window.reading.glyph.frame[13, 14])
    assert f"({ink} ÷ 255 − 0.1307) ÷ 0.3081 = {(ink / 255 - 0.1307) / 0.3081:.2f}" in words(figure)


@pytest.mark.parametrize("title", PAGES)
def test_a_page_has_a_caption_and_follows_the_pen(panel, draw, title):
    page = turn_to(panel, title)
    wait_until(lambda: title not in ("Neurons", "Map") or panel.surveyor.is_current)
    empty = words(page.figure)
    draw(DIGITS[2], lift=False)
    wait_until(lambda: page.figure.accessibleDescription().split("; ") != empty)
    assert page.caption.text().endswith(".")
    assert panel.verticalScrollBar().maximum() == panel.horizontalScrollBar().maximum() == 0


def test_tab_reaches_the_chosen_page_and_the_arrows_turn_it(window, panel):
    window.tabs.tabBar().setFocus()
    for key in Qt.Key.Key_Tab, Qt.Key.Key_Right:
        QTest.keyClick(window.focusWidget(), key)
    assert panel.views.currentIndex() == PAGES.index("Losses")


def test_a_hidden_tab_works_nothing_out(window, panel, draw, monkeypatch):
    traces, trace = [], explanation_module.Trace
    monkeypatch.setattr(
        explanation_module, "Trace", lambda *a, **k: traces.append(a) or trace(*a, **k)
    )
    open_tab(window, "My handwriting")
    draw(DIGITS[3])
    pause(0)
    assert not traces
    open_tab(window, "Explain")
    assert column(panel.views.currentWidget().figure, "z").argmax() == 3
    assert len(traces) == 1


@pytest.mark.parametrize(("unit", "divisor"), [(0, 1), (1, math.log(2))])
def test_a_calibrated_model_shows_its_real_temperature_and_autograds_gradient(
    panel, draw, use_model, tiny_model, unit, divisor
):
    use_model(tiny_model, temperature=0.68)
    draw(DIGITS[7])
    assert turn_to(panel, "Softmax").temperature.text() == "T = 0.68"
    losses = turn_to(panel, "Losses")
    click(losses.true_class.chips[1])
    click(losses.unit.chips[unit])
    scores = torch.tensor(panel.worksheet.scores, requires_grad=True)
    (torch.nn.functional.cross_entropy(scores / 0.68, torch.tensor(1)) / divisor).backward()
    assert column(losses.figure, "gradient") == pytest.approx(scores.grad.numpy(), abs=2e-3)
    assert ("(p − y) ÷ T", "(p − y) ÷ (T ln 2)")[unit] in words(losses.figure)[-1]


@pytest.mark.parametrize(
    ("chip", "scores", "expected"),
    [
        (0, [2, -1], [1 / (1 + math.exp(-3)), 1 / (1 + math.exp(3))]),
        (1, [0.2, 0.1, -0.1], [0.378, 0.342, 0.28]),
    ],
)
def test_a_textbook_example_can_have_two_or_three_classes(panel, chip, scores, expected):
    softmax = turn_to(panel, "Softmax")
    click(softmax.count.chips[chip])
    type_scores(softmax, scores)
    shown = after(words(softmax.figure), "p = exp ÷ sum", len(scores))
    assert [number(text) for text in shown] == pytest.approx(expected, abs=5e-4)
    losses = turn_to(panel, "Losses")
    assert len(losses.true_class.chips) == len(scores)
    click(losses.true_class.chips[1])
    assert losses.figure.table()[2][4] == pytest.approx(-math.log(expected[1]), abs=2e-3)
    click(turn_to(panel, "Softmax").count.chips[2])
    assert column(softmax.figure, "p = exp ÷ sum").tolist() == [0.1] * 10


def test_two_classes_of_a_drawing_are_its_answer_and_its_runner_up(window, panel, draw):
    draw(DIGITS[7])
    softmax = turn_to(panel, "Softmax")
    click(softmax.count.chips[0])
    likeliest = sorted(np.argsort(window.reading.digit.probabilities)[-2:])
    assert [line[0] for line in softmax.figure.table()[1:]] == list(map(str, likeliest))
