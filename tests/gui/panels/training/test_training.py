import re

import pytest

from digitpad.model.recipe import OPTIONS
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad_gui.base.text import duration
from driver import click, press, set_recipe, wait_until
from handwriting import DIGITS
from small import write_ink
from views import answer_dialog, pick

SHORT = {"epochs": 1, "hidden": 16, "batch_size": 500}


@pytest.fixture
def train(window, idle):
    def train(preset="classic", **fields):
        set_recipe(window, preset, **SHORT | fields)
        click(window.model_bar.train)
        idle()
        return window.training

    return train


def start_a_long_run(window):
    set_recipe(window, "classic", epochs=1000, hidden=16)
    press(window, "Ctrl+T")
    wait_until(lambda: window.trainer.run.reports)


def test_a_run_is_logged_plotted_and_kept_and_its_model_reads_the_pad(window, train, draw):
    draw(DIGITS[3])
    before = window.reading.digit.probabilities
    panel = train(epochs=2, batch_size=100, seed=7)
    *log, last = panel.log.toPlainText().splitlines()
    places = re.findall(r"^\[(\d), +(\d+)\] loss: \d\.\d{3}$", "\n".join(log), re.MULTILINE)
    assert places == [("1", "300"), ("1", "600"), ("2", "300"), ("2", "600")]
    card = Library().load("1").card
    assert last == f"Accuracy on test set: {100 * card.accuracy:.2f} %"
    assert (card.recipe.seed, card.recipe.hidden) == (7, (16,))
    loss, accuracy = (plot.lines for plot in panel.curves.contents.plots.values())
    assert list(loss["train"].yData) == [point.train_loss for point in card.points]
    assert list(loss["test"].yData) == [point.test_loss for point in card.points]
    assert list(accuracy["test"].yData[-2:]) == [100 * epoch.accuracy for epoch in card.epochs]
    assert accuracy["train"].yData[-1] == 100 * card.train_accuracy
    assert window.model.id == "1" and window.reading.digit.probabilities != before
    assert f"{card.accuracy:.2%}" in window.model_bar.picker.currentText()


def test_drawing_stays_live_during_a_run_and_stop_changes_nothing(window, draw, idle):
    start_a_long_run(window)
    draw(DIGITS[6])
    assert window.reading.digit
    wait_until(lambda: window.reading.digit.digit == 6)  # the pad follows the model as it learns
    wait_until(lambda: "left" in window.training.detail.text())
    assert window.run_bar.bar.isVisible()
    assert window.model_bar.train.text().startswith("Stop")
    click(window.model_bar.train)
    idle()
    assert window.training.headline.text() == "Stopped" and window.model_bar.train.text() == "Train"
    assert len(Library().entries()) == 1


def test_closing_in_mid_run_stops_it_and_keeps_nothing(window):
    start_a_long_run(window)
    window.close()
    assert len(Library().entries()) == 1


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("epochs", "0", "number of epochs"),
        ("batch_size", "many", "batch size must be a whole number"),
        ("lr", "-0.1", "above 0"),
        ("lr", "nan", "above 0"),
        ("momentum", "", "Momentum must be a number"),
        ("hidden", "<b>", "like 512,256"),
    ],
)
def test_a_wrong_setting_is_explained_and_nothing_starts(window, train, field, text, cause):
    form = train(**{field: text}).form
    assert cause in form.problem.label.text() and form.fields[field].hasFocus()
    assert window.trainer.run is None
    click(form.reset)
    assert form.problem.isHidden()


def test_a_diverging_run_suggests_a_lower_rate(window, train):
    assert "lower rate" in train(lr=1e6).error.label.text()
    assert window.model.id == "built-in"


def test_a_stalled_sigmoid_network_is_explained(train):
    panel = train(activation="sigmoid", hidden="16,16,16,16")
    assert panel.warning.isVisible() and "vanishing gradient" in panel.warning.label.text()
    assert panel.log.verticalScrollBar().value() == panel.log.verticalScrollBar().maximum()


def test_the_bars_say_what_they_mean_under_a_loss_without_probabilities(window, train):
    train(loss="hinge", hidden="none")
    assert "not probabilities" in window.pad_panel.probabilities.caption.text()


def test_an_unwritable_library_is_found_before_training(window, train, home):
    home.write_text("a file where the folder should be")
    assert "Cannot write" in train().error.label.text()
    assert not window.trainer.progress.batches


def test_own_data_is_used_and_samples_can_be_left_out(window, train, draw, tmp_path):
    draw(DIGITS[1])
    SampleStore().add([Sample.of(window.reading.glyph, 1)])
    form = window.training.form
    pick(form.data_button, "ink file")
    answer_dialog(window, write_ink(tmp_path / "R&D.jsonl"))
    assert "1 of your samples" in train("quick").log.toPlainText()
    form.use_samples.click()
    form.use_synthetic.click()
    train("quick")
    cards = [entry.card for entry in Library().entries()[1:]]
    assert [card.samples for card in cards] == [1, 0] and "R&D" not in cards[0].test_set
    assert "R&D" in window.training.log.toPlainText()
    assert [card.recipe.synthetic for card in cards] == [12_000, 0]


def test_a_run_that_ends_behind_another_tab_is_announced(window, idle):
    set_recipe(window, "classic", **SHORT)
    window.model_menu.train.trigger()
    window.show_tab("Compare")
    idle()
    assert window.notice_stack.texts[0].startswith("Training has ended")


def test_times_are_given_in_their_natural_units():
    assert list(map(duration, (0.2, 59.6, 3700))) == ["1 s", "1 min 0 s", "1 h 1 min"]


def test_a_useless_run_is_kept_for_comparing_but_does_not_read_the_pad(window, train):
    panel = train(lr=1e-7)
    assert window.model.id == "built-in" and window.model_bar.picker.count() == 2
    assert "does not read the pad" in panel.detail.text() and panel.warning.isVisible()
    assert panel.error.isHidden()


def test_the_form_has_an_editor_for_each_option_of_a_recipe(window):
    form = window.training.form
    form.more.click()
    editors = form.fields | form.menus
    shown = {key: editor.accessibleName() for key, editor in editors.items() if editor.isVisible()}
    assert shown == {key: option.label for key, option in OPTIONS.items()}
