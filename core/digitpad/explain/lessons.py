"""The lessons that the Help menu opens, read from their Markdown files.

A file has a title, numbered steps, and then its exercises as bullets. In the English file, a
comment after each says how the window is set up for it. A translation has the same items in order.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from digitpad.base import language
from digitpad.training.setups import OVERFIT, Setup
from digitpad_assets import LESSONS

_ITEM = re.compile(r"^(\d+\.|-) (.+(?:\n +.+)*)", re.MULTILINE)
_COMMENT = re.compile(r"<!--(.*)-->")

# On a square of side 100, for a pad that the student has left empty.
DRAWINGS: dict[str, list[list[tuple[float, float]]]] = {
    "7": [[(28, 22), (72, 20), (58, 48), (46, 82)]],
    "droopy-7": [[(40, 33), (66, 18), (55, 82)]],
    "4": [[(42, 18), (27, 57), (74, 56)], [(62, 24), (59, 84)]],
}


@dataclass(frozen=True)
class Scene:
    """Written as `<!-- show: Explain/Map; ink: 7; train: classic epochs=1; paused -->`."""

    tab: str = ""  # by its English title
    page: str = ""  # of the Explain tab
    ink: str = ""  # one of `DRAWINGS`, or "none" for an empty pad
    run: Setup | None = None  # for the Training tab's settings; the student starts it
    paused: bool = False  # whether that run waits at step 0


@dataclass(frozen=True)
class Step:
    text: str  # Markdown
    is_exercise: bool
    scene: Scene


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    is_translated: bool = False  # by a language model


def load_lessons() -> list[Lesson]:
    """In the language that the program speaks, for each lesson that has been translated."""
    lessons = []
    for path in sorted((LESSONS / language.ENGLISH).glob("*.md")):
        lesson, translation = _read(path), LESSONS / language.current() / path.name
        if translation != path and translation.exists():
            words = _read(translation)
            pairs = zip(lesson.steps, words.steps, strict=True)
            steps = tuple(replace(step, text=translated.text) for step, translated in pairs)
            lesson = Lesson(words.title, steps, is_translated=True)
        lessons.append(lesson)
    return lessons


def _read(path: Path) -> Lesson:
    source, steps = path.read_text(encoding="utf-8"), []
    for marker, lines in _ITEM.findall(source):
        text = " ".join(lines.split())
        scene = _scene("".join(_COMMENT.findall(text)))
        steps.append(Step(_COMMENT.sub("", text).strip(), marker == "-", scene))
    return Lesson(source.partition("\n")[0].removeprefix("# "), tuple(steps))


def _scene(comment: str) -> Scene:
    scene = Scene()
    for order in filter(str.strip, comment.split("; ")):
        match order.split():
            case ["show:", place]:
                tab, _, page = place.partition("/")
                scene = replace(scene, tab=tab, page=page)
            case ["ink:", name] if name in {*DRAWINGS, "none"}:
                scene = replace(scene, ink=name)
            case ["train:", preset, *settings]:
                run = OVERFIT if preset == "overfit" else Setup(preset)
                scene = replace(scene, run=run.changed(**dict(s.split("=") for s in settings)))
            case ["paused"]:
                scene = replace(scene, paused=True)
            case _:
                raise ValueError(f"a lesson asks for {order.strip()!r}, which means nothing")
    return scene
