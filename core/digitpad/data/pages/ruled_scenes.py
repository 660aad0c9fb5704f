"""The kinds of page that have tables and boxes."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from digitpad.data.pages import fields, phrases, texts
from digitpad.data.pages.canvas import SIDE
from digitpad.data.pages.items import Item, in_a_row
from digitpad.data.pages.printer import Printer
from digitpad.data.pages.ruling import Ruler, notebook
from digitpad.data.pages.scene import END, START, Scene
from digitpad.data.pages.texts import pick, weighted

NOTHING = Item(0, lambda x, y: None)


def table(scene: Scene) -> None:
    rng, height = scene.rng, scene.height
    ruler, pitch = (
        Ruler(scene.canvas, scene.other_hand, by_hand=0.25),
        height * rng.uniform(1.2, 2.6),
    )
    if rng.random() < 0.12:
        notebook(scene.canvas, 0, pitch, height, squared=1)
    ys = _edges(scene, lambda: pitch * rng.uniform(0.95, 1.05))
    x = left = rng.uniform(START, height * 2)
    has_heading, is_open = ys[0] > 0, rng.random() < 0.12
    contents = weighted(rng, {_any_column: 3, _marks_column: 1})
    while x < SIDE and (x < SIDE * 0.6 or rng.random() < 0.8):
        cells = contents(scene, len(ys) - 1)
        if has_heading:
            cells[0] = (scene.printer if rng.random() < 2 / 3 else scene.hand).words()
        body = max(cell.width for cell in cells[has_heading:] or cells)
        width = max(
            body * rng.uniform(0.92, 1.1) + height * rng.uniform(0.2, 1.6),
            1.15 * pitch,
            1.7 * height,
        )
        align = pick(rng, (0.15, 0.5, 0.5, 0.85))
        for cell, (top, bottom) in zip(cells, pairwise(ys), strict=True):
            if rng.random() < 0.03:
                scene.canvas.fill(
                    scene.canvas.shading, (x, top, x + width, bottom), int(rng.uniform(30, 110))
                )
            if cell.width < 1.1 * width:
                place = np.clip(rng.normal(align, 0.15), 0, 1)
                cell.put(
                    x + (width - cell.width) * place,
                    bottom - (bottom - top - height) * rng.uniform(0, 0.7),
                )
        ruler.down(x, ys[0], ys[-1])
        x += width
    ruler.down(x, ys[0], ys[-1])
    for y in [*ys[:2], ys[-1]] if is_open else ys:
        ruler.across(y, left, x)
    scene.printer.words(3).put(rng.uniform(0, SIDE / 2), ys[0] - 0.6 * height)


def puzzle(scene: Scene) -> None:
    """Square cells with a number each, printed and written side by side."""
    rng, pitch = scene.rng, scene.height * scene.rng.uniform(1.25, 2.1)
    ruler, printer = (
        Ruler(scene.canvas, scene.hand, by_hand=0.03),
        Printer(scene.canvas, scene.shapes, pitch * rng.uniform(0.42, 0.68)),
    )
    xs, ys = _edges(scene, lambda: pitch), _edges(scene, lambda: pitch)
    filled = rng.uniform(0.5, 1.3)
    for index, x in enumerate(xs):
        ruler.down(x, ys[0], ys[-1], heavy=index % 3 == 0)
    for index, y in enumerate(ys):
        ruler.across(y, xs[0], xs[-1], heavy=index % 3 == 0)
        for x in xs[:-1] if index else ():
            digit, chance = str(rng.integers(1, 10)), rng.random()
            if chance < 0.38:
                item = printer.number(digit)
                item.put(x + (pitch - item.width) / 2, y - (pitch - printer.height) / 2)
            elif chance < filled:
                scene.hand.number(digit, pitch).put(
                    x, y - (pitch - scene.height) * rng.uniform(0.2, 0.8)
                )


def form(scene: Scene) -> None:
    """Printed labels, each with a row of boxes, a comb, a frame or a line to write on."""
    rng, height = scene.rng, scene.height
    ruler, y = Ruler(scene.canvas, scene.hand, by_hand=0.05), rng.uniform(0, 2 * height)
    while y < END:
        x, tall = rng.uniform(START, SIDE / 4), height * rng.triangular(1.1, 1.5, 3)
        while x < SIDE:
            if rng.random() < 0.55:
                label = scene.printer.words(int(rng.integers(1, 3)))
                label.put(x, y - tall * rng.uniform(0, 0.4))
                x += label.width + height * rng.uniform(0.2, 1)
            field = weighted(rng, {fields.boxes: 5, fields.blank: 3.3, fields.cells: 1.7})(
                scene, ruler, tall
            )
            field.put(x, y)
            x += field.width + height * rng.uniform(0.9, 2.5)
        y += tall + height * rng.uniform(0.5, 1.8)


def boxed_table(scene: Scene) -> None:
    """Rows of a table whose numbers have a narrow cell for each digit."""
    rng, height = scene.rng, scene.height
    ruler, tall = Ruler(scene.canvas, scene.hand, by_hand=0), height * rng.uniform(1.3, 3)
    pitch = min(tall * rng.uniform(0.55, 1.05), height * 2.4)
    ys, x = _edges(scene, lambda: tall), rng.uniform(START, SIDE / 2)
    filler, guides = pick(rng, ("X", "X", "", "", "0")), rng.random() < 0.3
    for y in ys:
        ruler.across(y, START, END)
        label = (scene.printer if rng.random() < 0.5 else scene.hand).words(2)
        label.put(x - label.width - height, y - tall / 3)
    while x < SIDE:
        count = int(rng.integers(2, 5)) if pitch < 0.85 * tall else int(rng.integers(4, 7))
        for index in range(count + 1):
            ruler.down(
                x + index * pitch,
                ys[0],
                ys[-1],
                heavy=index % count == 0 and pitch < 0.85 * tall,
            )
        for y in ys[1:]:
            fields.fill_boxes(scene, x, y, pitch, tall, count, filler, guides, most=3)
        x += count * pitch + (
            height * rng.uniform(0.6, 2) if rng.random() < 0.4 or pitch >= 0.85 * tall else 0
        )


def numbering(scene: Scene) -> None:
    """Printed numbers that count a table's rows and columns, with a few written among them."""
    rng, ruler = scene.rng, Ruler(scene.canvas, scene.hand, by_hand=0)
    y = rng.uniform(-scene.height, scene.height)
    while y < END:
        printer = Printer(scene.canvas, scene.shapes, scene.height * rng.uniform(0.4, 1.2))
        tall, pitch = printer.height * rng.uniform(1.4, 3), printer.height * rng.uniform(2.4, 5)
        before, after = pick(rng, (("", ""), ("", ""), ("", ""), ("", "."), ("", ")"), ("(", ")")))
        is_ruled = rng.random() < 0.75
        for x in np.arange(rng.uniform(START, 0), END, pitch).tolist():
            item, height = (
                printer.number(texts.digits(rng, 1, 2), before, after),
                printer.height,
            )
            if rng.random() < 0.25 and tall > scene.height:
                item, height = scene.hand.number(texts.digits(rng, 1)), scene.height
            item.put(x + (pitch - item.width) / 2, y + (tall + height) / 2)
            if is_ruled:
                ruler.down(x, y, y + tall)
        for level in (y, y + tall) if is_ruled else ():
            ruler.across(level, START, END)
        y += tall + scene.height * rng.exponential(0.6)


def _edges(scene: Scene, step: Callable[[], float]) -> list[float]:
    """A grid's lines, which may begin or end inside the picture."""

    def lines() -> Iterator[float]:
        at = scene.rng.uniform(START - scene.height, 2.5 * scene.height)
        end = END + scene.height if scene.rng.random() < 0.7 else 0.7 * SIDE
        yield at
        while at < end:
            yield (at := at + step())

    return list(lines())


def _marks_column(scene: Scene, count: int) -> list[Item]:
    most, blank = pick(scene.rng, (1, 1, 2, 2, 3)), pick(scene.rng, (0, 0.1, 0.5))
    return [
        NOTHING
        if scene.rng.random() < blank
        else scene.hand.number(texts.digits(scene.rng, max(most - 1, 1), most))
        for _ in range(count)
    ]


def _any_column(scene: Scene, count: int) -> list[Item]:
    rng, hand, printer, form = (
        scene.rng,
        pick(scene.rng, (scene.hand, scene.other_hand)),
        scene.printer,
        texts.number_form(scene.rng),
    )
    kinds: dict[Callable[[], Item], float] = {
        lambda: hand.number(form()): 6,
        lambda: phrases.amount(hand): 0.7,
        lambda: phrases.mark(hand): 1.6,
        lambda: hand.text(pick(rng, texts.GRADES)): 0.9,
        hand.words: 0.8,
        printer.words: 0.8,
        lambda: printer.number(form()): 0.6,
        lambda: printer.number(texts.digits(rng, 1, 2), "", pick(rng, ("", "", "."))): 1.3,
        lambda: in_a_row(
            [printer.number(texts.digits(rng, 1, 2)), hand.number(form())],
            [scene.height * rng.uniform(0.3, 1.2)],
        ): 0.5,
        lambda: in_a_row(
            [hand.number(texts.digits(rng, 1)), hand.dash(0.04, 0.1)], [0.25 * scene.height]
        ): 0.4,
        lambda: phrases.measurement(hand): 0.5,
    }
    kind, blank = weighted(rng, kinds), pick(rng, (0, 0, 0.15, 0.6))
    return [
        NOTHING
        if rng.random() < blank
        else (kind if rng.random() < 0.94 else weighted(rng, kinds))()
        for _ in range(count)
    ]
