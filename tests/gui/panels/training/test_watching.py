import random
from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.data.datasets import load_mnist
from digitpad.model.reports import EXPLODED
from digitpad.store.library import Library
from digitpad.training.setups import OVERFIT, Setup
from digitpad_gui.jobs.training import Pace, Start
from digitpad_gui.shell.window import FIRST_SIZE
from driver import LEFT, click, open_tab, pause, press, set_recipe, wait_until
from handwriting import DIGITS
from small import trained, untrained
from views import answer_box, pick

SMALL = Setup("classic", {"hidden": "32", "train_size": "1280", "epochs": "3", "lr": "0.1"})
PER_EPOCH = 20


def wait_for_batch(window, done):
    wait_until(lambda: window.shown.moment and window.shown.moment.batches_done == done)
    wait_until(lambda: window.trainer.run.points[-1].batches_done == done)
    pause(0)


def bars(window):
    return window.pad_panel.probabilities.bars.probabilities


@pytest.fixture
def paused(window, draw):
    """The window with a 7 drawn, and a small run that waits at its start."""
    draw(DIGITS[7])
    window.training.set_up(SMALL)
    window.training.form.start_paused.click()
    click(window.model_bar.train)
    wait_for_batch(window, 0)
    return window


@pytest.fixture
def stopped(paused, idle):
    click(paused.run_bar.epoch)
    wait_for_batch(paused, PER_EPOCH)
    click(paused.model_bar.train)
    idle()
    return paused


def test_a_drawing_goes_from_equal_bars_to_its_answer_as_a_straight_run_would(paused, idle):
    window = paused
    assert bars(window) == pytest.approx([0.1] * 10, abs=0.05)
    assert window.model_bar.pause.text() == "Resume" and window.model.id == "built-in"
    before = bars(window)
    click(window.run_bar.batch)
    wait_for_batch(window, 1)
    assert bars(window) != before and "batch 1 of 60" in window.run_bar.place.text()
    click(window.run_bar.slowly)
    wait_until(lambda: window.shown.moment.batches_done >= 3)
    click(window.run_bar.epoch)
    wait_for_batch(window, PER_EPOCH)
    assert window.trainer.pace is Pace.PAUSED and not window.run_bar.slowly.isChecked()
    click(window.model_bar.pause)
    idle()
    assert window.shown.recognizer is window.model.recognizer and window.reading.digit.digit == 7
    assert Library().load("1").fingerprint == trained(*SMALL.recipes(), load_mnist()).fingerprint


def test_the_keys_work_from_other_tabs_which_follow_the_model_in_training(paused):
    evaluate = open_tab(paused, "Evaluate")
    wait_until(lambda: evaluate.evaluation and evaluate.evaluation.accuracy < 0.3)
    press(paused, "Shift+F6")
    wait_for_batch(paused, PER_EPOCH)
    reported = paused.trainer.run.epochs[0].accuracy
    wait_until(lambda: evaluate.evaluation.accuracy == pytest.approx(reported, abs=0.0005))
    explain = open_tab(paused, "Explain")
    press(paused, "F6")
    wait_for_batch(paused, PER_EPOCH + 1)
    assert explain.explanation.trace.model is paused.shown.moment.model


def test_pause_holds_a_run_at_full_speed(window):
    window.training.set_up(SMALL.changed(epochs="10000"), start=Start.NOW)
    wait_until(lambda: window.shown.moment and window.shown.moment.batches_done)
    press(window, "Ctrl+P")
    wait_until(lambda: "Paused" in window.training.detail.text())
    wait_until(lambda: window.shown.moment.batches_done == window.trainer.progress.batches_done)
    pause(0.3)
    held = window.trainer.progress
    pause(0.3)
    assert window.trainer.progress == held and window.trainer.is_training


def test_the_timeline_scrubs_back_to_the_start_and_replays_to_the_active_model(paused, idle):
    window, first = paused, bars(paused)
    press(window, "Ctrl+P")
    idle()
    slider, last = window.run_bar.slider, bars(window)
    QTest.mouseClick(slider, LEFT, pos=QPoint(0, slider.height() // 2))
    assert bars(window) == first != last and window.model.id == "1"
    plot = window.training.curves.contents.plots["loss"]
    assert "2.3" in plot.legend.items[0][1].text and plot.cursor_line.isVisible()
    QTest.keyClick(slider, Qt.Key.Key_End)
    QTest.keyClick(slider, Qt.Key.Key_Left)
    assert bars(window) not in (first, last)
    click(window.run_bar.replay)
    assert bars(window) == last and window.shown.moment is None
    click(window.run_bar.replay)
    wait_until(lambda: window.shown.moment.batches_done == 2)
    window.library.choose("built-in")
    idle()
    assert window.run_bar.isHidden() and window.shown.card.recipe.preset == "best"


def test_stop_offers_the_model_and_keeping_it_makes_it_active(stopped, idle):
    weights = stopped.shown.moment.model.fingerprint
    assert len(Library().entries()) == 1
    click(stopped.run_bar.keep)
    idle()
    assert (stopped.model.id, Library().load("1").fingerprint) == ("1", weights)
    assert "after 20 batches" in stopped.training.detail.text()
    assert stopped.run_bar.keep.isHidden() and stopped.shown.moment is None


def test_discarding_a_stopped_run_gives_the_pad_back(stopped):
    click(stopped.run_bar.close_button)
    assert stopped.shown.recognizer is stopped.model.recognizer and stopped.run_bar.isHidden()
    assert len(Library().entries()) == 1 and not stopped.run_menu.actions.keep.isEnabled()


@pytest.mark.parametrize("state", ["paused", "stopped"])
def test_forgetting_leaves_nothing_of_a_run_to_keep_or_look_at(request, state, idle):
    window = request.getfixturevalue(state)
    window.trainer.stop()
    idle()
    assert not (window.trainer.offer or window.trainer.timeline.moments or window.shown.moment)


def test_a_diverged_run_keeps_its_curve_which_can_be_kept_for_comparing(window, idle, digitpad):
    window.training.set_up(SMALL.changed(lr="1e6"), start=Start.NOW)
    idle()
    plot = window.training.curves.contents.plots["loss"]
    losses = plot.lines["train"].yData
    assert losses[0] < 3 and losses[-1] == EXPLODED and plot.viewRange()[1][1] < 15
    assert window.shown.moment is None
    click(window.run_bar.keep)
    idle()
    assert (window.model.id, Library().load("1").card.ending) == ("built-in", "diverged")
    for command in ["models"], ["compare", "1"]:
        assert "%" not in digitpad(*command)[1].splitlines()[-1]


def test_a_lesson_takes_over_from_a_run_that_is_under_way(paused):
    paused.training.set_up(SMALL.changed(hidden="8"), start=Start.PAUSED)
    wait_until(lambda: paused.shown.card.recipe.hidden == (8,))
    assert len(Library().entries()) == 1 and paused.trainer.pace is Pace.PAUSED


@pytest.mark.parametrize(
    ("answer", "hidden"), [("Finish it first", [(32,), (8,)]), ("Discard it", [(8,)])]
)
def test_a_run_that_has_learned_something_is_not_thrown_away_unasked(paused, answer, hidden):
    press(paused, "F6")
    wait_for_batch(paused, 1)
    paused.training.set_up(SMALL.changed(hidden="8"), start=Start.NOW)
    assert paused.trainer.pace is Pace.PAUSED and paused.trainer.run.recipe.hidden == (32,)
    answer_box(paused, answer)
    assert [entry.card.recipe.hidden for entry in Library().entries()[1:]] == hidden


def test_a_sweep_does_not_show_one_runs_warning_over_the_next(window, idle):
    window.training.set_up(SMALL.changed(lr="1e-9,0.1"), start=Start.NOW)
    idle()
    assert "learned too little" in window.training.log.toPlainText()
    assert window.model.id == "2" and not window.training.warning.label.text()


def test_a_stopped_run_says_when_the_pad_shows_another_model(stopped, use_model):
    assert "Try the model" in stopped.training.detail.text()
    use_model(untrained(hidden=(8,)))
    assert stopped.shown.moment is None and "active model" in stopped.training.detail.text()
    stopped.run_bar.slider.setValue(0)
    assert "Try the model" in stopped.training.detail.text()
    click(stopped.run_bar.keep)
    assert stopped.shown.moment.batches_done == PER_EPOCH


def test_stop_has_room_for_its_longest_text(window):
    window.model_bar.train.setText("Stop · 100%")
    assert window.model_bar.train.sizeHint().width() <= window.model_bar.train.width()


def test_presenting_leaves_the_legends_as_they_were(paused):
    legend = paused.training.curves.contents.plots["loss"].legend
    wait_until(lambda: legend.items)
    pause(0.05)
    height = legend.height()
    for _ in range(2):
        press(paused, "F5")
        pause(0.05)
    assert legend.height() == pytest.approx(height, abs=1)


def test_closing_the_window_ends_a_paused_run(paused):
    assert paused.close() and len(Library().entries()) == 1


def test_one_click_sets_up_overfitting_and_the_plots_keep_their_size(window, idle):
    window.resize(FIRST_SIZE)
    idle()
    panel, form = window.training, window.training.form
    size = panel.curves.size()
    click(form.overfit)
    idle()
    assert form.setup.recipes() == OVERFIT.recipes() and form.fields["dropout"].isVisible()
    assert panel.curves.size() == size and panel.verticalScrollBar().maximum() == 0
    assert not (form.use_synthetic.isChecked() or form.use_samples.isChecked())
    set_recipe(window, "quick")
    assert form.use_synthetic.isChecked() and form.use_samples.isChecked()


def test_a_cure_is_tried_against_the_run_in_the_form_and_shows_its_penalty(window, idle):
    window.training.set_up(SMALL.changed(train_size="100", epochs="20", dropout="0.1"))
    pick(window.training.form.cure, "weight decay")
    idle()
    card = Library().load("1").card
    assert (card.recipe.train_size, card.recipe.dropout, card.recipe.weight_decay) == (100, 0, 0.01)
    penalty = window.training.curves.contents.plots["loss"].lines["penalty"]
    assert list(penalty.yData) == [point.penalty for point in card.points]
    assert "100 real digits" in window.training.ingredients.text()
    assert "a gap of" in window.training.ingredients.text()


def test_choosing_an_optimizer_fills_in_its_rate_and_settings_survive_a_restart(open_window):
    first = open_window()
    set_recipe(first, "quick", optimizer="adam", dropout="0.1,0.2")
    first.training.form.use_synthetic.click()
    assert first.training.form.fields["lr"].text() == "0.005"
    first.close()
    wanted = Setup("quick", {"optimizer": "adam", "dropout": "0.1,0.2"}, synthetic=False)
    assert open_window().training.form.setup == wanted


@pytest.mark.long
def test_any_order_of_the_controls_leaves_the_window_in_order(window, draw, idle, caplog):
    dice, trainer, bar = random.Random(0), window.trainer, window.run_bar
    tiny = Setup("classic", {"hidden": "8", "train_size": "200", "epochs": "2"})
    moves = [
        *(partial(press, window, key) for key in ("Ctrl+P", "F6", "Shift+F6", "F7", "Shift+F7")),
        lambda: window.training.set_up(
            tiny.changed(lr=dice.choice(["0.5", "1e9", "0.5,1e9"])),
            start=dice.choice([Start.PAUSED, Start.NOW]),
        ),
        partial(press, window, "Ctrl+T"),
        bar.keep.click,
        trainer.dismiss,
        lambda: bar.slider.isVisible() and bar.slider.setValue(dice.randrange(9)),
        lambda: window.library.choose(dice.choice(window.library.entries).id),
        lambda: window.show_tab(dice.choice(["Training", "Explain", "Compare"])),
    ]
    draw(DIGITS[2])
    window.training.set_up(tiny, start=Start.PAUSED)
    wait_for_batch(window, 0)
    for _ in range(150):
        dice.choice(moves)()
        if question := QApplication.activeModalWidget():
            dice.choice(question.buttons()).click()
        pause(dice.choice([0, 0.01, 0.08]))
        assert bar.isVisible() or window.shown.recognizer is window.model.recognizer
        assert trainer.is_training == window.model_bar.train.text().startswith("Stop")
        assert sum(bars(window)) == pytest.approx(1, abs=1e-4)
    trainer.stop()
    idle()
    assert window.shown.recognizer is window.model.recognizer and not caplog.records
