"""A form's fields, filled in: lines, frames, rows of cells, boxes and combs."""

import numpy as np

from digitpad.data.pages import phrases, texts
from digitpad.data.pages.hand import CROSSES
from digitpad.data.pages.items import Item
from digitpad.data.pages.ruling import Ruler, dotted_line
from digitpad.data.pages.scene import Scene
from digitpad.data.pages.texts import pick, weighted


def blank(scene: Scene, ruler: Ruler, tall: float) -> Item:
    """A line, a dotted line or a frame, with something written there."""
    rng, height = scene.rng, scene.height
    answer = weighted(rng, {phrases.any_number: 3, phrases.words: 2, phrases.amount: 0.5})(
        scene.hand
    )
    width = answer.width + height * rng.uniform(0.5, 3)

    def put(x: float, y: float) -> None:
        style = rng.random()
        answer.put(x + (width - answer.width) * rng.random(), y - height * rng.uniform(-0.15, 0.25))
        if style < 0.4:
            dotted_line(scene.canvas, x, x + width, y, height)
            return
        ruler.across(y, x, x + width)
        if style > 0.75:
            ruler.across(y - tall, x, x + width)
            for side in x, x + width:
                ruler.down(side, y - tall, y)

    return Item(width, put)


def cells(scene: Scene, ruler: Ruler, tall: float) -> Item:
    """One row of a table: like boxes, but with a whole number in each."""
    rng, form = scene.rng, texts.number_form(scene.rng)
    numbers = [
        scene.hand.number(texts.digits(rng, 2) if tall < 2 * scene.height else form())
        for _ in range(rng.integers(2, 6))
    ]
    pitch = max(number.width for number in numbers) + scene.height * rng.uniform(0, 0.9)

    def put(x: float, y: float) -> None:
        for index, number in enumerate(numbers):
            number.put(
                x + index * pitch + (pitch - number.width) * rng.uniform(0.2, 0.7),
                y - (tall - scene.height) * rng.uniform(0.3, 0.6),
            )
        for index in range(len(numbers) + 1):
            ruler.down(x + index * pitch, y - tall, y)
        for level in y, y - tall:
            ruler.across(level, x, x + len(numbers) * pitch)

    return Item(len(numbers) * pitch, put)


def boxes(scene: Scene, ruler: Ruler, tall: float) -> Item:
    rng, count = scene.rng, int(scene.rng.integers(2, 8))
    pitch = np.clip(tall * rng.uniform(0.5, 1.2), 0.75 * scene.height, 2.7 * scene.height)
    style = weighted(rng, {"joined": 3, "apart": 1, "comb": 2.6})

    def put(x: float, y: float) -> None:
        wall = scene.height * rng.uniform(0.2, 0.7) if style == "comb" else tall
        inset = 0.08 * pitch * (style == "apart")
        for left in x + pitch * np.arange(count):
            for side in left + inset, left + pitch - inset:
                ruler.down(side, y - wall, y, is_rule=style != "comb")
            for level in [y] if style == "comb" else [y, y - tall]:
                ruler.across(level, left + inset, left + pitch - inset)
        room = scene.height * rng.uniform(0.95, 1.4) if style == "comb" else tall
        fill_boxes(
            scene,
            x,
            y,
            pitch,
            room,
            count,
            pick(rng, ("X", "", "0", "0")),
            rng.random() < 0.12,
            most=count,
        )

    return Item(count * pitch, put)


def fill_boxes(
    scene: Scene,
    x: float,
    y: float,
    pitch: float,
    tall: float,
    count: int,
    filler: str,
    guides: bool,
    most: int,
) -> None:
    """A number with a digit to a box. The spare boxes hold crosses, zeros or nothing."""
    rng, height = scene.rng, scene.height
    baseline = y - (tall - height) * rng.uniform(0.2, 0.7)
    text = texts.digits(rng, 1, min(count, most)) if rng.random() < 0.92 else ""
    text = text.rjust(count, "0") if filler == "0" and most >= count else text
    if most >= count > 2 and rng.random() < 0.15:
        scene.hand.in_boxes(count, pitch).put(x + max(pitch - 0.7 * height, 0) / 2, baseline)
        return
    spare = count - len(text)
    start = 0 if filler != "X" and rng.random() < 0.3 else spare
    if text:
        scene.hand.number(text, pitch).put(x + start * pitch, baseline)
    for index in range(count):
        left = x + index * pitch
        if not (filler or start <= index < start + len(text)) and rng.random() < 0.06:
            slash = [
                (left + 0.25 * pitch, baseline),
                (left + 0.25 * pitch + 0.8 * height, baseline - height),
            ]
            scene.canvas.stroke(scene.hand.pen.rest, slash)
        if filler == "X" and index < spare:
            cross = scene.hand.mark(
                CROSSES, min(tall / height, pitch / height * 1.2) * rng.uniform(0.7, 1)
            )
            cross.put(left + (pitch - cross.width) / 2, baseline + 0.1 * height)
        if guides:  # the faint figure of eight that shows where to write
            a, b, top, middle, foot = (
                left + 0.22 * pitch,
                left + 0.78 * pitch,
                y - 0.85 * tall,
                y - tall / 2,
                y - 0.15 * tall,
            )
            eight = [
                (a, middle),
                (a, top),
                (b, top),
                (b, foot),
                (a, foot),
                (a, middle),
                (b, middle),
            ]
            scene.canvas.line(scene.canvas.shading, eight, int(rng.integers(1, 3)), 55)
