import pytest

from digitpad.explain.lessons import load_lessons
from digitpad_gui.shell.window import FIRST_SIZE, Tab
from driver import click, press, wait_until
from handwriting import DIGITS
from small import untrained
from views import PAGES

LESSONS = load_lessons()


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
