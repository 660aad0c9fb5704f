"""From naming classes to reading them, and data and checkpoints, in the window."""

import numpy as np
import pytest
import torch
from PySide6.QtWidgets import QApplication

from digitpad.data.datasets import mnist_test_set
from digitpad.data.sources import DataSource
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from driver import click, open_tab, press, settle, wait_until
from small import shaky, tiny_recipe
from symbols import SHAPES, students_network, write_drawings
from views import answer_box, answer_dialog, pick, turn_to


def type_names(text):
    dialog = QApplication.activeModalWidget()
    dialog.text.setPlainText(text)
    click(dialog.ok)
    return dialog


def answer(window):
    settle(window)
    return window.pad_panel.answer.answer


def test_classes_are_named_drawn_and_trained_and_the_pad_reads_them(window, draw, idle):
    panel, rng = open_tab(window, "My handwriting"), np.random.default_rng(0)
    click(panel.sets.new)
    assert type_names("△ △").status.text() == "Two classes are called '△'."
    type_names("△ 川")
    idle()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    for name in "△川" * 5:
        assert window.ink.wanted == name
        draw(shaky(SHAPES[name], rng, 4))
        assert window.pad_panel.answer.answer.detail == "Not learned yet"
        press(window, "Return")
        idle()
    assert SampleStore().all() == [] and window.data.preview.counts == [5, 5]
    click(panel.guide.train)
    idle()
    assert panel.guide.minute.headline[0] == "The pad reads these classes"
    draw(SHAPES["川"])
    assert answer(window).text == "川" and window.pad_panel.probabilities.bars.labels == ["△", "川"]
    assert not window.pad_panel.views.as_number.isVisible()


def test_a_correction_goes_to_the_models_own_set(window, draw, idle, use_model, shapes_model):
    use_model(shapes_model)
    draw(SHAPES["一"])
    buttons = [button for button in window.pad_panel.correction.digits if button.isVisible()]
    assert [button.text() for button in buttons] == list(SHAPES)
    press(window, "1")
    click(buttons[2])
    idle()
    assert [sample.label for sample in SampleStore().of(tuple(SHAPES)).all()] == [2]
    assert window.model.card.personal and answer(window).text == "一" and not SampleStore().all()

    evaluate = open_tab(window, "Evaluate")
    idle()
    assert evaluate.mistakes.matrix.table()[3] == ["一", 0, 0, 1, 0]
    window.library.choose("built-in")
    idle()
    assert len(evaluate.evaluation.examples) == 10_000


def test_a_hundred_long_names_fit_the_window(window, draw, idle, use_model, tiny_model, tmp_path):
    names = tuple(f"<b>class</b> & number {n} of many" for n in range(100))
    window.resize(1280, 720)
    rng, size = np.random.default_rng(0), window.size()
    model = tiny_model.with_card(recipe=tiny_recipe(classes=100), class_names=names)
    last = rng.normal(size=(100, 32)).astype(np.float32)
    use_model(
        type(model)(model.card, [model.weights[0], last], [model.biases[0], last[:, 0].copy()])
    )
    draw(SHAPES["△"])
    bars = window.pad_panel.probabilities.bars
    assert len(bars.labels) == 6 and bars.labels[0] == window.reading.digit.label
    assert window.pad_panel.correction.classes.count() == 100
    evaluate = open_tab(window, "Evaluate")
    evaluate.use(write_drawings(tmp_path / "a.jsonl", dict.fromkeys(names, SHAPES["○"]), 1))
    idle()
    assert "12 classes of 100" in evaluate.mistakes.caption.text()
    for tab in evaluate, open_tab(window, "My handwriting"):
        idle()
        assert not tab.horizontalScrollBar().maximum() and not tab.verticalScrollBar().maximum()
    assert window.size() == size

    SampleStore().of(names).add(Sample(n, np.full((28, 28), n, np.uint8)) for n in range(17))
    click(tab.guide.start)
    idle()
    assert window.ink.wanted == names[17]


def test_imported_drawings_of_other_classes_make_a_set_that_can_be_changed(window, idle, tmp_path):
    panel = open_tab(window, "My handwriting")
    page = turn_to(panel, "Samples")
    pick(page.import_, "ink file")
    answer_dialog(window, write_drawings(tmp_path / "a.jsonl", each=2))
    idle()
    assert panel.sets.picker.currentText() == "○, △, 一, 川" and len(page.shown) == 8
    panel.sets.edit.trigger()
    type_names("O, △, 一, 川")
    idle()
    assert page.gallery.model().stringList()[-1] == "O" and window.data.preview.names[0] == "O"
    panel.sets.delete.trigger()
    answer_box(window, "Delete")
    assert len(SampleStore().every()) == 1 and window.data.source is None


def test_chosen_data_shows_its_counts_or_its_problem_before_any_training(window, idle, tmp_path):
    form = open_tab(window, "Training").form
    form.use_data(write_drawings(tmp_path / "a.jsonl"))
    idle()
    assert form.preview.summary.text() == "4 classes. 16 to learn from, 4 held out."
    click(form.preview.classes)
    type_names("川, ○")
    idle()
    assert form.preview.strip.accessibleDescription() == "川: 5, ○: 5"
    form.use_data(write_drawings(tmp_path / "b.jsonl", each=1))
    idle()
    assert "'○' has 1" in form.preview.problem.label.text() and not form.preview.strip.isVisible()
    form.use_data(DataSource(tmp_path, "kmnist"))
    idle()
    assert form.preview.download.isVisible() and not form.preview.problem.isVisible()


def test_pictures_without_labels_are_answered_into_a_file(window, idle, tmp_path):
    np.save(tmp_path / "test.npy", mnist_test_set().frames[:2])
    evaluate = open_tab(window, "Evaluate")
    evaluate.use(tmp_path / "test.npy")
    idle()
    click(evaluate.save_answers)
    answer_dialog(window, tmp_path / "submission.csv")
    idle()
    assert (tmp_path / "submission.csv").read_text() == "ImageId,Label\n1,7\n2,2\n"


def test_a_checkpoint_is_opened_and_what_was_guessed_can_be_changed(window, idle, tmp_path):
    torch.save(students_network()[0].state_dict(), tmp_path / "model.pth")
    window.opener.open_paths([tmp_path / "model.pth"])
    idle()
    assert window.model.card.imported and "relu and ToTensor()" in window.notice_stack.texts[0]
    window.model_menu.checkpoint.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.activation.setCurrentText("tanh")
    dialog.normalization.setCurrentIndex(1)
    dialog.classes.setText("a, b")
    dialog.buttons.accepted.emit()
    assert "10 outputs" in dialog.problem.label.text()
    dialog.classes.setText("digits")
    dialog.buttons.accepted.emit()
    idle()
    assert window.model.card == Library().load("1").card
    assert (window.model.card.recipe.activation, window.model.card.mean) == (
        "tanh",
        pytest.approx(0.1307),
    )
