import re

import pytest

from digitpad.base import language
from digitpad.base.catalogue import load_catalogue
from digitpad.explain.lessons import load_lessons
from digitpad_assets import LESSONS

BOLD = re.compile(r"\*\*(.+?)\*\*")


@pytest.fixture
def chinese_lessons():
    language.use("zh_CN")
    lessons = load_lessons()
    language.use(language.ENGLISH)
    return lessons


def test_every_lesson_is_short_has_exercises_and_sets_up_runs_that_can_be_trained():
    lessons = load_lessons()
    assert len(lessons) == len(list((LESSONS / "en").iterdir())) > 5
    for lesson in lessons:
        assert len(lesson.steps) <= 8 and lesson.steps[-1].is_exercise
        for step in lesson.steps:
            assert step.scene.tab and len(step.text) < 260 and "<!--" not in step.text
            assert step.scene.run is None or step.scene.run.recipes()
            assert step.scene.run or "Train this" not in step.text


def test_the_chinese_lessons_set_up_the_same_steps_and_say_who_translated_them(chinese_lessons):
    for english, chinese in zip(load_lessons(), chinese_lessons, strict=True):
        assert chinese.is_translated and not english.is_translated
        assert [step.scene for step in chinese.steps] == [step.scene for step in english.steps]
        assert all(re.search("[\u4e00-\u9fff]", step.text) for step in chinese.steps)
    assert all("语言模型" in path.read_text("utf-8") for path in (LESSONS / "zh_CN").iterdir())


def test_a_lesson_calls_each_control_what_the_window_calls_it(chinese_lessons):
    labels = {}
    for (_, english), [chinese, *_] in load_catalogue("zh_CN").forms.items():
        labels.setdefault(english.replace("&", ""), set()).add(re.sub(r"\(&\w\)", "", chinese))
    for english, chinese in zip(load_lessons(), chinese_lessons, strict=True):
        for step, translated in zip(english.steps, chinese.steps, strict=True):
            named = BOLD.findall(translated.text)
            assert len(named) == len(BOLD.findall(step.text))
            assert all(labels[label] & set(named) for label in BOLD.findall(step.text)), step.text
