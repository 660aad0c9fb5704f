"""The kinds of page. When a real page is misread, its kind belongs here."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from digitpad.data.pages import texts
from digitpad.data.pages.canvas import SIDE, Canvas
from digitpad.data.pages.ruling import Ruler, dotted_line, notebook
from digitpad.data.pages.shapes import Shapes
from digitpad.data.pages.texts import pick, weighted
from digitpad.data.pages.writers import CROSSES, Hand, Item, Printer, in_a_row

START, END = -0.1 * SIDE, 1.1 * SIDE  # a tilted page must still fill the picture
NOTHING = Item(0, lambda x, y: None)


class Scene:
    """Fills a canvas with one kind of page, whose digits are `height` pixels tall."""

    def __init__(self, canvas: Canvas, shapes: Shapes, height: float) -> None:
        rng = self.rng = canvas.rng
        self.canvas, self.shapes, self.height = canvas, shapes, height
        self.hand = Hand(canvas, shapes, height)
        self.other_hand = (
            Hand(canvas, shapes, height * rng.lognormal(0, 0.25))
            if rng.random() < 0.2
            else self.hand
        )
        self.printer = Printer(canvas, shapes, height * rng.uniform(0.35, 1.05))

    def notes(self) -> None:
        """Lines of numbers, words, units and sums, on plain, lined or squared paper."""
        rng, height = self.rng, self.height
        pitch, top = height * rng.uniform(1.3, 3), rng.uniform(-height, height)
        notebook(self.canvas, top, pitch, height)
        phrases = {
            self._number: 4,
            self._measurement: 2.6,
            self._words: 2.5,
            self._sum: 1.5,
            self._loose_digits: 1.3,
            self._amount: 1,
            self._mark: 0.5,
        }
        for y in np.arange(top, END, pitch).tolist():
            hand = pick(rng, (self.hand, self.other_hand))
            x = rng.uniform(START, SIDE / 3)
            while x < SIDE:
                item = weighted(rng, phrases)(hand)
                item.put(x, y + rng.normal(0, 0.08 * height))
                x += item.width + hand.space() + height * rng.exponential(0.5)

    def columns(self) -> None:
        """Measurements under one another, often one row or one digit to a square."""
        rng, hand, height = self.rng, self.hand, self.height
        pitch, top = (
            height * weighted(rng, {rng.uniform(0.98, 1.4): 2, rng.uniform(1.4, 2.8): 1}),
            rng.uniform(0, height),
        )
        notebook(self.canvas, top, pitch, height, squared=0.7)
        ruler, x = (
            Ruler(self.canvas, self.other_hand, by_hand=0.8),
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

    def table(self) -> None:
        rng, height = self.rng, self.height
        ruler, pitch = (
            Ruler(self.canvas, self.other_hand, by_hand=0.25),
            height * rng.uniform(1.2, 2.6),
        )
        if rng.random() < 0.12:
            notebook(self.canvas, 0, pitch, height, squared=1)
        ys = self._edges(lambda: pitch * rng.uniform(0.95, 1.05))
        x = left = rng.uniform(START, height * 2)
        has_heading, is_open = ys[0] > 0, rng.random() < 0.12
        contents = weighted(rng, {self._any_column: 3, self._marks_column: 1})
        while x < SIDE and (x < SIDE * 0.6 or rng.random() < 0.8):
            cells = contents(len(ys) - 1)
            if has_heading:
                cells[0] = (self.printer if rng.random() < 2 / 3 else self.hand).words()
            body = max(cell.width for cell in cells[has_heading:] or cells)
            width = max(
                body * rng.uniform(0.92, 1.1) + height * rng.uniform(0.2, 1.6),
                1.15 * pitch,
                1.7 * height,
            )
            align = pick(rng, (0.15, 0.5, 0.5, 0.85))
            for cell, (top, bottom) in zip(cells, pairwise(ys), strict=True):
                if rng.random() < 0.03:
                    self.canvas.fill(
                        self.canvas.shading, (x, top, x + width, bottom), int(rng.uniform(30, 110))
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
        self.printer.words(3).put(rng.uniform(0, SIDE / 2), ys[0] - 0.6 * height)

    def puzzle(self) -> None:
        """Square cells with a number each, printed and written side by side."""
        rng, pitch = self.rng, self.height * self.rng.uniform(1.25, 2.1)
        ruler, printer = (
            Ruler(self.canvas, self.hand, by_hand=0.03),
            Printer(self.canvas, self.shapes, pitch * rng.uniform(0.42, 0.68)),
        )
        xs, ys = self._edges(lambda: pitch), self._edges(lambda: pitch)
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
                    self.hand.number(digit, pitch).put(
                        x, y - (pitch - self.height) * rng.uniform(0.2, 0.8)
                    )

    def form(self) -> None:
        """Printed labels, each with a row of boxes, a comb, a frame or a line to write on."""
        rng, height = self.rng, self.height
        ruler, y = Ruler(self.canvas, self.hand, by_hand=0.05), rng.uniform(0, 2 * height)
        while y < END:
            x, tall = rng.uniform(START, SIDE / 4), height * rng.triangular(1.1, 1.5, 3)
            while x < SIDE:
                if rng.random() < 0.55:
                    label = self.printer.words(int(rng.integers(1, 3)))
                    label.put(x, y - tall * rng.uniform(0, 0.4))
                    x += label.width + height * rng.uniform(0.2, 1)
                field = weighted(rng, {self._boxes: 5, self._blank: 3.3, self._cells: 1.7})(
                    ruler, tall
                )
                field.put(x, y)
                x += field.width + height * rng.uniform(0.9, 2.5)
            y += tall + height * rng.uniform(0.5, 1.8)

    def boxed_table(self) -> None:
        """Rows of a table whose numbers have a narrow cell for each digit."""
        rng, height = self.rng, self.height
        ruler, tall = Ruler(self.canvas, self.hand, by_hand=0), height * rng.uniform(1.3, 3)
        pitch = min(tall * rng.uniform(0.55, 1.05), height * 2.4)
        ys, x = self._edges(lambda: tall), rng.uniform(START, SIDE / 2)
        filler, guides = pick(rng, ("X", "X", "", "", "0")), rng.random() < 0.3
        for y in ys:
            ruler.across(y, START, END)
            label = (self.printer if rng.random() < 0.5 else self.hand).words(2)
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
                self._in_boxes(x, y, pitch, tall, count, filler, guides, most=3)
            x += count * pitch + (
                height * rng.uniform(0.6, 2) if rng.random() < 0.4 or pitch >= 0.85 * tall else 0
            )

    def crops(self) -> None:
        """Numbers and words cut tightly out of their pages, as from cheques."""
        rng, height, y = self.rng, self.height, 0.0
        while (y := y + height * rng.uniform(2.1, 2.7)) < END:
            x, hand = rng.uniform(0, height), pick(rng, (self.hand, self.other_hand))
            while x < SIDE - height:
                item = weighted(
                    rng, {self._number: 2, self._amount: 3, self._words: 0.7, self._pair: 1.3}
                )(hand)
                item.put(x, y)
                margins = (
                    height
                    * rng.uniform(0, 0.5 if rng.random() < 0.7 else 0.1, (2, 2))
                    * [[-1], [1]]
                )
                self.canvas.crops.append(
                    self.canvas.seen(
                        [(x - 2, y - 1.1 * hand.height), (x + item.width + 2, y + 0.15 * height)]
                    )
                    + margins
                )
                if rng.random() < 0.3:
                    low = y + height * rng.uniform(-0.1, 0.3)
                    self.canvas.line(
                        self.canvas.lines, [(x - height, low), (x + item.width + height, low)]
                    )
                x += item.width + height * rng.uniform(1.8, 3)

    def prose(self) -> None:
        """Print, with a little writing among it."""
        rng, y = self.rng, 0.0
        while y < END:
            printer = Printer(self.canvas, self.shapes, self.height * rng.uniform(0.3, 1.3))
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
                y += 1.7 * self.height
                self._number(self.hand).put(rng.uniform(0, SIDE / 2), y)

    def lone_number(self) -> None:
        """A few lines on an empty page, perhaps running steeply."""
        rng, hand = self.rng, self.hand
        hand.slope = rng.normal(0, 0.25) if rng.random() < 0.2 else hand.slope
        y, pitch = rng.uniform(0.15, 0.4) * SIDE, self.height * rng.uniform(1.5, 2.8)
        for line in range(rng.integers(1, 6)):
            item = (
                self._loose_digits(hand)
                if rng.random() < 0.3
                else hand.number(texts.digits(rng, 2, 7))
            )
            baseline = y + line * pitch
            item.put(rng.uniform(0, max(SIDE - item.width, 1)), baseline)
            if rng.random() < 0.35:  # a scanner's streak, or a line written over
                level = baseline - self.height * rng.uniform(0, 0.8)
                self.canvas.line(
                    self.canvas.lines,
                    [(START, level), (END, level + rng.normal(0, 3))],
                    int(rng.integers(1, 3)),
                )

    def empty(self) -> None:
        """Nothing to read, but for whatever the camera adds. Bare paper shows its grain most."""
        notebook(self.canvas, 0, self.height * self.rng.uniform(0.5, 3), self.height, squared=0.25)
        if self.rng.random() < 0.5:
            self._words(self.hand).put(*self.rng.uniform(0, SIDE, 2))

    def _edges(self, step: Callable[[], float]) -> list[float]:
        """A grid's lines, which may begin or end inside the picture."""

        def lines() -> Iterator[float]:
            at = self.rng.uniform(START - self.height, 2.5 * self.height)
            end = END + self.height if self.rng.random() < 0.7 else 0.7 * SIDE
            yield at
            while at < end:
                yield (at := at + step())

        return list(lines())

    def _number(self, hand: Hand) -> Item:
        return hand.number(texts.number_form(self.rng)())

    def _pair(self, hand: Hand) -> Item:
        return hand.number(pick(self.rng, "1123456789") + texts.digits(self.rng, 1))

    def _words(self, hand: Hand) -> Item:
        return hand.words(int(self.rng.integers(1, 3)))

    def _mark(self, hand: Hand) -> Item:
        return weighted(self.rng, {hand.mark: 3, hand.tally: 2, lambda: hand.dash(1): 1})()

    def _measurement(self, hand: Hand) -> Item:
        rng = self.rng
        items = [
            hand.number(texts.digits(rng, 1)) if rng.random() < 0.3 else self._number(hand),
            hand.unit(),
        ]
        if rng.random() < 0.35:
            items = [hand.text(pick(rng, "LRCTUVmxtdFpn")), hand.mark(["equals"], 0.7), *items]
        return in_a_row(items, hand.height * rng.uniform(0.08, 0.6, len(items)))

    def _amount(self, hand: Hand) -> Item:
        """With the stop, the dash or the stroke that closes a sum of money."""
        rng = self.rng
        text = (
            texts.digits(rng, 1, 3)
            + pick(rng, (".", ".", ",", "", ""))
            + pick(rng, ("000", "500", *[texts.digits(rng, 3)] * 3))
        )
        endings = [
            [],
            [],
            [hand.dash(0.04, 0.05)],
            [hand.dash(1)],
            [hand.dash(0.04, 0.05), hand.dash(0.6, rng.uniform(0, 0.5))],
            [hand.mark(["equals"], 0.6)],
            [hand._spelled("/-", hand.letters)],
        ]
        items = [hand.number(text if rng.random() < 0.8 else text[:1]), *pick(rng, endings)]
        return in_a_row(items, hand.height * rng.uniform(0.1, 0.35, len(items)))

    def _sum(self, hand: Hand) -> Item:
        rng, items = self.rng, []
        for _ in range(rng.integers(2, 4)):
            number = hand.number(texts.digits(rng, 1, pick(rng, (1, 2, 4))))
            number = in_a_row([number, hand.exponent()], [2]) if rng.random() < 0.12 else number
            items += [number, hand.operator()]
        gaps = rng.normal(rng.uniform(0.2, 0.7), 0.08, len(items)).clip(0.12)
        return in_a_row(items[:-1], hand.height * gaps)

    def _loose_digits(self, hand: Hand) -> Item:
        gap, count = hand.height * self.rng.uniform(1.15, 2.2), int(self.rng.integers(3, 8))
        lone = [hand.number(texts.digits(self.rng, 1)) for _ in range(count)]
        return in_a_row(lone, gap * self.rng.uniform(0.85, 1.2, count))

    def _marks_column(self, count: int) -> list[Item]:
        most, blank = pick(self.rng, (1, 1, 2, 2, 3)), pick(self.rng, (0, 0.1, 0.5))
        return [
            NOTHING
            if self.rng.random() < blank
            else self.hand.number(texts.digits(self.rng, max(most - 1, 1), most))
            for _ in range(count)
        ]

    def _any_column(self, count: int) -> list[Item]:
        rng, hand, printer, form = (
            self.rng,
            pick(self.rng, (self.hand, self.other_hand)),
            self.printer,
            texts.number_form(self.rng),
        )
        kinds: dict[Callable[[], Item], float] = {
            lambda: hand.number(form()): 6,
            lambda: self._amount(hand): 0.7,
            lambda: self._mark(hand): 1.6,
            lambda: hand.text(pick(rng, texts.GRADES)): 0.9,
            hand.words: 0.8,
            printer.words: 0.8,
            lambda: printer.number(form()): 0.6,
            lambda: printer.number(texts.digits(rng, 1, 2)): 1,
            lambda: in_a_row(
                [printer.number(texts.digits(rng, 1, 2)), hand.number(form())],
                [self.height * rng.uniform(0.3, 1.2)],
            ): 0.5,
            lambda: in_a_row(
                [hand.number(texts.digits(rng, 1)), hand.dash(0.04, 0.1)], [0.25 * self.height]
            ): 0.4,
            lambda: self._measurement(hand): 0.5,
        }
        kind, blank = weighted(rng, kinds), pick(rng, (0, 0, 0.15, 0.6))
        return [
            NOTHING
            if rng.random() < blank
            else (kind if rng.random() < 0.94 else weighted(rng, kinds))()
            for _ in range(count)
        ]

    def watermark(self) -> None:
        """Large faint print behind everything."""
        canvas, layer, spans = self.canvas, self.canvas.print, list(self.canvas.spans)
        canvas.print = np.zeros_like(layer)
        printer = Printer(canvas, self.shapes, self.height * self.rng.uniform(0.7, 2.5))
        for y in np.arange(0, END, 2.5 * printer.height).tolist():
            printer.words(4).put(self.rng.uniform(START, SIDE / 3), y)
        faint = canvas.print if self.rng.random() < 0.6 else 255 - canvas.print
        canvas.shading |= faint // int(self.rng.integers(7, 18))
        canvas.print, canvas.spans = layer, spans

    def _blank(self, ruler: Ruler, tall: float) -> Item:
        """A line, a dotted line or a frame, with something written there."""
        rng, height = self.rng, self.height
        answer = weighted(rng, {self._number: 3, self._words: 2, self._amount: 0.5})(self.hand)
        width = answer.width + height * rng.uniform(0.5, 3)

        def put(x: float, y: float) -> None:
            style = rng.random()
            answer.put(
                x + (width - answer.width) * rng.random(), y - height * rng.uniform(-0.15, 0.25)
            )
            if style < 0.4:
                dotted_line(self.canvas, x, x + width, y, height)
                return
            ruler.across(y, x, x + width)
            if style > 0.75:
                ruler.across(y - tall, x, x + width)
                for side in x, x + width:
                    ruler.down(side, y - tall, y)

        return Item(width, put)

    def _cells(self, ruler: Ruler, tall: float) -> Item:
        """One row of a table: like boxes, but with a whole number in each."""
        rng, form = self.rng, texts.number_form(self.rng)
        numbers = [
            self.hand.number(texts.digits(rng, 2) if tall < 2 * self.height else form())
            for _ in range(rng.integers(2, 6))
        ]
        pitch = max(number.width for number in numbers) + self.height * rng.uniform(0.1, 1)

        def put(x: float, y: float) -> None:
            for index, number in enumerate(numbers):
                number.put(
                    x + index * pitch + (pitch - number.width) * rng.uniform(0.2, 0.7),
                    y - (tall - self.height) * rng.uniform(0.3, 0.6),
                )
            for index in range(len(numbers) + 1):
                ruler.down(x + index * pitch, y - tall, y)
            for level in y, y - tall:
                ruler.across(level, x, x + len(numbers) * pitch)

        return Item(len(numbers) * pitch, put)

    def _boxes(self, ruler: Ruler, tall: float) -> Item:
        rng, count = self.rng, int(self.rng.integers(2, 8))
        pitch = np.clip(tall * rng.uniform(0.5, 1.2), 0.75 * self.height, 2.7 * self.height)
        style = weighted(rng, {"joined": 3, "apart": 1, "comb": 2})

        def put(x: float, y: float) -> None:
            wall = self.height * rng.uniform(0.2, 0.7) if style == "comb" else tall
            inset = 0.08 * pitch * (style == "apart")
            for left in x + pitch * np.arange(count):
                for side in left + inset, left + pitch - inset:
                    ruler.down(side, y - wall, y, is_rule=style != "comb")
                for level in [y] if style == "comb" else [y, y - tall]:
                    ruler.across(level, left + inset, left + pitch - inset)
            room = self.height * rng.uniform(0.95, 1.4) if style == "comb" else tall
            self._in_boxes(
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

    def _in_boxes(
        self,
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
        rng, height = self.rng, self.height
        baseline = y - (tall - height) * rng.uniform(0.2, 0.7)
        text = texts.digits(rng, 1, min(count, most)) if rng.random() < 0.92 else ""
        text = text.rjust(count, "0") if filler == "0" and most >= count else text
        spare = count - len(text)
        start = 0 if filler != "X" and rng.random() < 0.3 else spare
        if text:
            self.hand.number(text, pitch).put(x + start * pitch, baseline)
        for index in range(count):
            left = x + index * pitch
            if filler == "X" and index < spare:
                cross = self.hand.mark(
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
                self.canvas.line(self.canvas.shading, eight, int(rng.integers(1, 3)), 55)


SCENES = {
    Scene.notes: 4.0,
    Scene.columns: 3.0,
    Scene.table: 4.5,
    Scene.puzzle: 1.1,
    Scene.form: 3.0,
    Scene.boxed_table: 1.8,
    Scene.crops: 2.0,
    Scene.prose: 0.8,
    Scene.lone_number: 1.5,
    Scene.empty: 0.9,
}
