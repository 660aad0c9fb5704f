from dataclasses import replace

import numpy as np
import pytest
import torch
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from digitpad import Recognizer
from digitpad.explain.neurons import Neuron
from digitpad.training.network import MLP
from digitpad_gui.state.reading import Switches
from driver import LEFT, click, wait_until
from handwriting import DIGITS
from small import untrained, write_ink
from views import PAGES, after, number, pixel, turn_to, words


def surveyed(panel, title):
    page = turn_to(panel, title)
    wait_until(lambda: panel.surveyor.is_current)
    words(page.figure)
    return page


def backward(window, label):
    network = MLP.of(window.model.recognizer.model)
    scores = network(torch.tensor(window.reading.glyph.frame[None]).float())
    loss = torch.nn.functional.cross_entropy(
        scores / window.model.card.temperature, torch.tensor([label])
    )
    loss.backward()
    return network, loss.item()


def test_a_linear_model_shows_a_picture_and_autograds_p_minus_y_for_each_digit(
    window, panel, draw, use_model
):
    use_model(untrained(hidden=()))
    draw(DIGITS[7])
    page = turn_to(panel, "Gradients")
    click(page.true_class.chips[7])
    shown = after(words(page.figure), "The gradient: (p − y) · x", 20)
    assert shown[::2] == list("0123456789")
    expected = backward(window, 7)[0].linears[0].bias.grad
    assert [number(text) for text in shown[1::2]] == pytest.approx(expected.tolist(), abs=6e-4)


def test_each_layers_size_is_autograds_and_a_sigmoids_is_seen_to_vanish(
    window, panel, draw, use_model
):
    use_model(untrained(activation="sigmoid"))
    draw(DIGITS[7])
    page = turn_to(panel, "Gradients")
    texts, network = words(page.figure), backward(window, page.true_class.index)[0]
    sizes = [number(texts[at + 1]) for at, text in enumerate(texts) if "→" in text]
    assert sizes == pytest.approx([x.weight.grad.norm().item() for x in network.linears], rel=2e-3)
    assert any("times smaller" in text for text in texts)


def test_a_step_improves_a_scratch_copy_and_nothing_else(window, panel, draw):
    draw(DIGITS[7])
    page, bars = turn_to(panel, "Gradients"), window.reading.digit.probabilities
    click(page.true_class.chips[1])
    click(page.step)
    (p_before, p_after), (before, later) = (
        map(number, after(words(page.figure), row, 2)) for row in ("p(1)", "Loss")
    )
    assert before == pytest.approx(backward(window, 1)[1], abs=1e-3)
    assert p_before == pytest.approx(bars[1], abs=1e-4)
    assert later < before and p_after == pytest.approx(np.exp(-later), abs=1e-4)
    click(page.step)
    assert number(after(words(page.figure), "Loss", 1)[0]) == later
    assert window.reading.digit.probabilities == bars
    click(page.reset)
    assert after(words(page.figure), "Loss", 2) == [f"{before:.4f}", "?"]


def test_a_clicked_neuron_shows_its_weights_and_can_be_switched_off(
    window, panel, draw, use_model, tiny_model
):
    use_model(tiny_model)
    draw(DIGITS[7])
    layers, bars = turn_to(panel, "Layers").figure, window.pad_panel.probabilities.bars
    unit, whole = int(panel.explanation.trace.hidden[0].argmax()), bars.probabilities
    words(layers)
    QTest.mouseClick(layers, LEFT, pos=pixel(layers, layers.grids[0].place(unit).center()))
    page = panel.views.currentWidget()
    assert page.figure.neuron == Neuron(0, unit)
    assert [row[1] for row in page.figure.table()[1:]] == tiny_model.weights[0][unit].tolist()
    QTest.keyClick(page.off, Qt.Key.Key_Space)
    assert bars.probabilities != whole
    assert "1 neuron" in window.pad_panel.probabilities.warning.label.text()
    assert panel.worksheet.steps.probabilities == pytest.approx(bars.probabilities, abs=1e-3)
    click(page.all_on)
    assert bars.probabilities == whole


def test_switching_off_the_most_needed_neurons_breaks_the_answer_until_the_model_changes(
    window, panel, draw, use_model, tiny_model
):
    use_model(tiny_model)
    draw(DIGITS[7])
    page, answer = surveyed(panel, "Neurons"), window.reading.digit.digit
    accuracy = panel.surveyor.survey.accuracy
    for _ in range(12):
        click(page.strongest)
    wait_until(lambda: panel.surveyor.is_current)
    assert window.reading.digit.digit != answer and panel.surveyor.survey.accuracy < accuracy
    assert any(text.startswith("With 12 neurons off") for text in words(page.figure))
    use_model(untrained(hidden=(4,)))
    assert window.reading.switches == Switches()


def test_the_arrow_keys_move_among_a_layers_neurons(panel):
    page = surveyed(panel, "Neurons")
    page.figure.choose(0, 0)
    for key in Qt.Key.Key_Down, Qt.Key.Key_Right:
        QTest.keyClick(page.figure, key)
    place, first = page.figure.place(page.figure.neuron.unit), page.figure.place(0)
    assert place.topLeft() == first.bottomRight()


def test_the_drawing_lies_among_its_class_on_the_map_and_a_dot_can_go_to_the_pad(
    window, panel, draw
):
    draw(DIGITS[7])
    figure, survey = surveyed(panel, "Map").figure, panel.surveyor.survey
    *dots, drawing = figure.table()[1:]
    nearest = sorted(dots, key=lambda dot: np.hypot(dot[3] - drawing[3], dot[4] - drawing[4]))
    assert drawing[0] == "drawing" and {dot[1] for dot in nearest[:10]} == {"7"}
    mistake = survey.mistakes[0]
    QTest.mouseClick(
        figure, LEFT, pos=pixel(figure, QPointF(*figure.on_page(survey.points)[mistake]))
    )
    assert f"True: {survey.examples.labels[mistake]}" in words(figure)
    QTest.keyClick(figure, Qt.Key.Key_Right)
    QTest.keyClick(figure, Qt.Key.Key_Return)
    assert (window.reading.glyph.frame == survey.examples.frames[survey.mistakes[1]]).all()


@pytest.mark.parametrize(
    "shape",
    [
        {"classes": 2, "hidden": ()},
        {"classes": 100, "hidden": ()},
        {"classes": 100, "hidden": (9,) * 16, "activation": "gelu"},
    ],
    ids=["two", "hundred", "deep"],
)
def test_every_page_fits_any_number_of_named_classes(window, panel, draw, use_model, shape):
    model = untrained(**shape)
    names = ("<b>一个很长很长很长很长的名字</b>", "=A&B", *model.card.labels[2:])
    use_model(model, class_names=names, mean=0.5, std=0.25)
    draw(DIGITS[2])
    for title in PAGES:
        page = turn_to(panel, title)
        assert words(page.figure) and len({len(row) for row in page.figure.table()}) == 1
        assert panel.verticalScrollBar().maximum() == panel.horizontalScrollBar().maximum() == 0
    softmax = turn_to(panel, "Softmax").figure
    chances = after(words(softmax), "p = exp ÷ sum", min(len(names), 10))
    assert sum(map(number, chances)) == pytest.approx(1, abs=1e-3)
    assert [row[-1] for row in softmax.table()[1:]] == pytest.approx(
        window.reading.digit.probabilities, abs=1e-3
    )
    assert any("− 0.5) ÷ 0.25" in text for text in words(turn_to(panel, "Input").figure))


def test_a_model_of_other_classes_is_mapped_with_the_data_that_is_chosen_for_training(
    window, panel, use_model, tmp_path
):
    use_model(untrained(classes=2, hidden=(8,)), class_names=("bar", "ring"))
    figure = turn_to(panel, "Map").figure
    wait_until(lambda: "Choose their data" in words(figure)[0])
    shapes = {"bar": DIGITS[1], "ring": DIGITS[0]}
    window.training.form.use_data(write_ink(tmp_path / "shapes.jsonl", 10, shapes))
    wait_until(lambda: panel.surveyor.is_current)
    assert {row[1] for row in figure.table()[1:]} == {"bar", "ring"}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("scale", [0, 1e6, 1e25])
def test_every_page_survives_a_dead_or_exploding_network(panel, draw, tiny_model, scale):
    weights = [layer * np.float32(scale) for layer in tiny_model.weights]
    draw(DIGITS[2])
    panel.explanation.model.use("exploding", Recognizer(replace(tiny_model, weights=weights)))
    for title in PAGES:
        page = surveyed(panel, title) if title in ("Neurons", "Map") else turn_to(panel, title)
        assert not {"nan", "inf"} & set(" ".join(words(page.figure)).replace("−", "").split())
