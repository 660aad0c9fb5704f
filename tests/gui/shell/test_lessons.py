import pytest

from digitpad.explain.lessons import load_lessons
from digitpad.training.setups import Setup
from digitpad_gui.jobs.training import Start
from digitpad_gui.shell.window import FIRST_SIZE, Tab
from digitpad_gui.state.reading import Switches
from driver import click, open_tab, press, wait_until
from handwriting import DIGITS
from small import untrained
from views import PAGES

LESSONS = load_lessons()
TINY = Setup("classic", {"hidden": "8", "train_size": "640", "epochs": "2", "lr": "0.1"})


def open_lesson(window, word):
    window.resize(FIRST_SIZE)
    window.lessons.menu.aboutToShow.emit()
    next(each for each in window.lessons.menu.actions() if word in each.text()).trigger()


@pytest.mark.parametrize("classes", [10, 3])
def test_every_step_opens_its_page_and_its_settings_and_fits_the_window(
    window, idle, use_model, classes
):
    if classes != 10:
        use_model(untrained(classes=classes, hidden=(8,)))
    in_use = window.model.id
    for lesson in LESSONS:
        open_lesson(window, lesson.title)
        for step in lesson.steps:
            idle()
            scene, tab = step.scene, window.tabs.currentWidget()
            panel = getattr(tab, "contents", tab)
            assert window.lessons.bar.text.text() == step.text
            assert list(Tab)[window.tabs.currentIndex()] == scene.tab
            if scene.page:
                assert PAGES[panel.views.currentIndex()] == scene.page
            if scene.run:
                assert window.training.form.setup.recipes() == scene.run.recipes()
            if scene.ink and classes == 10:
                assert (window.reading.digit is None) == (scene.ink == "none")
            assert window.size() == FIRST_SIZE and not panel.verticalScrollBar().isVisible()
            press(window, "Alt+Right")
    assert window.model.id == in_use and not window.trainer.is_training


def test_a_lesson_keeps_the_students_own_drawing(window, draw):
    draw(DIGITS[3])
    open_lesson(window, "Scores and probabilities")
    assert window.reading.digit.digit == 3
    window.lessons.close.trigger()
    assert window.lessons.bar.isHidden() and not window.lessons.on.isEnabled()


def test_one_click_starts_a_steps_run_and_the_map_sorts_itself_as_it_learns(window, idle):
    open_lesson(window, "Watch a network learn")
    panel = window.tabs.currentWidget().contents
    for field, text in {"hidden": "32", "train_size": "3000", "epochs": "2"}.items():
        window.training.form.editors.set_text(field, text)
    click(window.lessons.bar.run)
    wait_until(lambda: window.shown.moment and panel.surveyor.is_current)
    start = panel.surveyor.survey
    assert panel.isVisible() and window.shown.moment.batches_done == 0 and start.accuracy < 0.25
    window.run_menu.pause.trigger()
    idle()
    wait_until(lambda: panel.surveyor.is_current)
    assert panel.surveyor.survey.accuracy > 0.7
    window.trainer.timeline.scrub(0)
    wait_until(lambda: panel.surveyor.is_current)
    assert panel.surveyor.survey.points == pytest.approx(start.points, abs=0.02)


def test_a_lesson_puts_back_what_the_last_one_changed(window, idle):
    window.training.set_up(TINY, start=Start.NOW)
    idle()
    open_lesson(window, "Scores and probabilities")
    sheet = window.tabs.currentWidget().contents.worksheet
    window.reading.set_switches(Switches(centre=False))
    window.trainer.timeline.scrub(0)
    sheet.set_count(2)
    sheet.set_factor(3)
    open_lesson(window, "How wrong")
    assert (len(sheet.classes), sheet.factor, window.reading.switches) == (10, 1, Switches())
    assert window.shown.moment is None


def test_compare_ticks_only_the_runs_of_the_lesson(window, idle):
    window.training.set_up(TINY, start=Start.NOW)
    idle()
    open_tab(window, "Compare")
    open_lesson(window, "Why gradients vanish")
    for activation in "sigmoid", "relu":
        window.training.set_up(TINY.changed(activation=activation), start=Start.NOW)
        idle()
    assert [entry.id for _, entry in open_tab(window, "Compare").runs.ticked] == ["2", "3"]


def test_switching_all_on_again_leaves_the_keys_with_the_pad(window):
    open_lesson(window, "What the network sees")
    window.reading.set_switches(Switches(centre=False))
    before = window.focusWidget()
    click(window.pad_panel.probabilities.restore)
    assert window.reading.switches == Switches() and window.focusWidget() is before
