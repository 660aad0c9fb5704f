"""The kinds of page that are written or printed freely."""

import numpy as np

from digitpad.data.pages import phrases, texts
from digitpad.data.pages.canvas import SIDE
from digitpad.data.pages.items import in_a_row
from digitpad.data.pages.printer import Printer
from digitpad.data.pages.ruling import Ruler, notebook
from digitpad.data.pages.scene import END, START, Scene
from digitpad.data.pages.texts import pick, weighted


def notes(scene: Scene) -> None:
    """Lines of numbers, words, units and sums, on plain, lined or squared paper."""
    rng, height = scene.rng, scene.height
    pitch, top = height * rng.uniform(1.3, 3), rng.uniform(-height, height)
    notebook(scene.canvas, top, pitch, height)
    kinds = {
        phrases.any_number: 4,
        phrases.measurement: 2.6,
        phrases.words: 2.5,
        phrases.arithmetic: 1.8,
        phrases.loose_digits: 1.3,
        phrases.amount: 1,
        phrases.mark: 0.5,
    }
    for y in np.arange(top, END, pitch).tolist():
        hand = pick(rng, (scene.hand, scene.other_hand))
        x = rng.uniform(START, SIDE / 3)
        while x < SIDE:
            item = weighted(rng, kinds)(hand)
            item.put(x, y + rng.normal(0, 0.08 * height))
            x += item.width + hand.space() + height * rng.exponential(0.5)


def columns(scene: Scene) -> None:
    """Measurements under one another, often one row or one digit to a square."""
    rng, hand, height = scene.rng, scene.hand, scene.height
    pitch, top = (
        height * weighted(rng, {rng.uniform(0.98, 1.4): 2, rng.uniform(1.4, 2.8): 1}),
        rng.uniform(0, height),
    )
    notebook(scene.canvas, top, pitch, height, squared=0.7)
    ruler, x = (
        Ruler(scene.canvas, scene.other_hand, by_hand=0.8),
        rng.uniform(-height, 2 * height),
    )
    while x < SIDE:
        form, widest = texts.number_form(rng), 0.0
        per_digit = height * rng.uniform(0.8, 1.3) if rng.random() < 0.15 else 0
        drift = rng.normal(0, 0.04)
        for y in np.arange(top, END, pitch).tolist():
            item = hand.number(form(), per_digit)
            item.put(
                x + rng.normal(0, 0.15 * height) + drift * y, y - rng.uniform(0, 0.12 * height)
            )
            widest = max(widest, item.width)
        gap = hand.space() + per_digit + height * rng.uniform(0.7, 2)
        if rng.random() < 0.25:
            ruler.down(x + widest + gap / 2, START, END)
        x += widest + gap


def crops(scene: Scene) -> None:
    """Numbers and words cut tightly out of their pages, as from cheques."""
    rng, height, y = scene.rng, scene.height, 0.0
    while (y := y + height * rng.uniform(2.1, 2.7)) < END:
        x, hand = rng.uniform(0, height), pick(rng, (scene.hand, scene.other_hand))
        while x < SIDE - height:
            item = weighted(
                rng,
                {phrases.any_number: 2, phrases.amount: 3, phrases.words: 0.7, phrases.pair: 2.5},
            )(hand)
            known = len(scene.canvas.digits)
            item.put(x, y)
            corners = scene.canvas.seen(
                [(x - 2, y - 1.1 * hand.height), (x + item.width + 2, y + 0.15 * height)]
            )
            margins = height * rng.uniform(0, 0.5, (2, 2))
            if len(boxes := [digit.box for digit in scene.canvas.digits[known:]]) in (1, 2):
                corners = np.array([np.min(boxes, axis=0)[0], np.max(boxes, axis=0)[1]])
                margins = np.full((2, 2), hand.pen.width / 2 + 0.6) + margins * (
                    rng.random((2, 2)) < 0.2
                )
            scene.canvas.crops.append(corners + margins * [[-1], [1]])
            if rng.random() < 0.3:
                low = y + height * rng.uniform(-0.1, 0.3)
                scene.canvas.line(
                    scene.canvas.lines, [(x - height, low), (x + item.width + height, low)]
                )
            x += item.width + height * rng.uniform(1.8, 3)


def prose(scene: Scene) -> None:
    """Print, with a little writing among it."""
    rng, y = scene.rng, 0.0
    while y < END:
        printer = Printer(scene.canvas, scene.shapes, scene.height * rng.uniform(0.3, 1.3))
        for _ in range(rng.integers(1, 4)):
            y += printer.height * rng.uniform(1.6, 2.4)
            kinds = [
                printer.words(int(rng.integers(1, 5)))
                if rng.random() < 0.6
                else printer.number(texts.number_form(rng)())
                for _ in range(4)
            ]
            in_a_row(kinds, printer.height * rng.uniform(0.9, 3, 4)).put(
                rng.uniform(START, SIDE / 3), y
            )
        if rng.random() < 0.4:
            y += 1.7 * scene.height
            phrases.any_number(scene.hand).put(rng.uniform(0, SIDE / 2), y)


def lone_number(scene: Scene) -> None:
    """A few lines on an empty page, perhaps running steeply."""
    rng, hand = scene.rng, scene.hand
    hand.slope = rng.normal(0, 0.25) if rng.random() < 0.2 else hand.slope
    y, pitch = rng.uniform(0.15, 0.4) * SIDE, scene.height * rng.uniform(1.5, 2.8)
    for line in range(rng.integers(1, 6)):
        item = (
            phrases.loose_digits(hand)
            if rng.random() < 0.3
            else hand.number(texts.digits(rng, 2, 7))
        )
        baseline = y + line * pitch
        item.put(rng.uniform(0, max(SIDE - item.width, 1)), baseline)
        if rng.random() < 0.35:  # a scanner's streak, or a line written over
            level = baseline - scene.height * rng.uniform(0, 0.8)
            scene.canvas.line(
                scene.canvas.lines,
                [(START, level), (END, level + rng.normal(0, 3))],
                int(rng.integers(1, 3)),
            )


def empty(scene: Scene) -> None:
    """Nothing to read, but for whatever the camera adds. Bare paper shows its grain most."""
    notebook(scene.canvas, 0, scene.height * scene.rng.uniform(0.5, 3), scene.height, squared=0.25)
    if scene.rng.random() < 0.5:
        phrases.words(scene.hand).put(*scene.rng.uniform(0, SIDE, 2))


def watermark(scene: Scene) -> None:
    """Large faint print behind everything."""
    canvas, layer, spans = scene.canvas, scene.canvas.print, list(scene.canvas.spans)
    canvas.print = np.zeros_like(layer)
    printer = Printer(canvas, scene.shapes, scene.height * scene.rng.uniform(0.7, 2.5))
    for y in np.arange(0, END, 2.5 * printer.height).tolist():
        printer.words(4).put(scene.rng.uniform(START, SIDE / 3), y)
    faint = canvas.print if scene.rng.random() < 0.6 else 255 - canvas.print
    canvas.shading |= faint // int(scene.rng.integers(7, 18))
    canvas.print, canvas.spans = layer, spans
