"""One writer, and all that they can put on a page."""

from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.data.pages import texts
from digitpad.data.pages.canvas import Canvas, Points, Span
from digitpad.data.pages.items import Item, in_a_row, label_number
from digitpad.data.pages.shapes import MARGIN, STEPS, UNIT, Alphabet, Shape, Shapes, from_path
from digitpad.data.pages.texts import pick, weighted
from digitpad.paper.vocabulary import Kind

SOURCES = {"mnist": 3.0, "swiss": 2.5, "skeletons": 3.2, "fonts": 1.2}
# Marks that are no writing, by their names among the skeletons.
CROSSES = ("X", "wide x", "curly x")
SYMBOLS = (
    *CROSSES,
    "tick",
    "tick",
    "tick",
    "square",
    "square",
    "question",
    "triangle",
    "star",
    "hash",
)


class Hand:
    """One writer's habits. Lengths are in digit heights, but for `height` and a item's."""

    def __init__(self, canvas: Canvas, shapes: Shapes, height: float) -> None:
        rng = self.rng = canvas.rng
        self.canvas, self.shapes, self.height = canvas, shapes, height
        self.digits = pick(rng, shapes.hands[weighted(rng, SOURCES)])
        self.letters = pick(rng, shapes.letters)
        self.pen = canvas.pen(max(height * min(rng.lognormal(np.log(0.078), 0.4), 0.2), 0.65))
        self.slant = rng.normal(0.05, 0.14) + rng.uniform(0.2, 0.55) * (rng.random() < 0.13)
        self.breadth = rng.lognormal(-0.08, 0.16) * weighted(rng, {1.0: 8, 1.35: 1, 0.72: 1.3})
        self.gap = rng.uniform(
            *weighted(
                rng,
                {
                    (-0.3, -0.1): 0.8,
                    (-0.1, 0.06): 1.8,
                    (0.08, 0.3): 5,
                    (0.3, 0.55): 2,
                    (0.55, 0.85): 0.8,
                },
            )
        )
        self.unsteadiness = rng.uniform(0.015, 0.12)
        self.slope = rng.normal(0, 0.025 if rng.random() < 0.85 else 0.1)
        self.zero = rng.uniform(0.48, 0.9) if rng.random() < 0.3 else 1  # many write it small
        self.comma, self.comma_lean = rng.uniform(0.18, 0.75), rng.uniform(-0.3, 0.7)
        self.tucks_commas = rng.random() < 0.22  # under the digits, with no room of their own
        self.point_rise = rng.uniform(0.25, 0.55) if rng.random() < 0.27 else 0.05
        self.sign_room = rng.uniform(0.3, 0.6) if rng.random() < 0.25 else rng.uniform(0.05, 0.25)
        self.sign_room = 0.05 if self.tucks_commas else self.sign_room
        self.joins_zeros = rng.random() < 0.15
        self.capitals = rng.random() < 0.35

    def space(self) -> float:
        """Pixels between two numbers: clearly more than between two digits."""
        return self.height * (max(1.8 * self.gap + 0.45, 0.65) + self.rng.exponential(0.6))

    def number(self, text: str, pitch: float = 0.0) -> Item:
        """With a `pitch`, in pixels, each digit stands in the middle of a box or a square."""
        rng, height = self.rng, self.height * self.rng.lognormal(0, 0.06)
        parts: list[tuple[str, Shape | None, float, float, float]] = []
        x = 0.0
        for index, character in enumerate(text):
            shape, size = None, height * rng.lognormal(0, self.unsteadiness)
            if character.isdigit():
                shape = self._digit(character)
                shape = _bent(shape, rng) if rng.random() < 0.25 else shape
                size *= self.zero if character == "0" and index else 1
                size *= (
                    rng.uniform(1.15, 1.55) if character in "14579" and rng.random() < 0.1 else 1
                )
                width = shape.width * size * self.breadth * rng.lognormal(0, 0.08)
                width = min(width, 0.9 * pitch) if pitch else width
            else:
                width = height * {"-": rng.uniform(0.3, 0.8), "/": rng.uniform(0.2, 0.55)}.get(
                    character, 0.08
                )
            if pitch and shape:
                room = pitch - width
                parts.append(
                    (character, shape, x + room * np.clip(rng.normal(0.5, 0.2), 0, 1), width, size)
                )
                x += pitch
            elif pitch:
                parts.append((character, None, x - width, width, size))
            else:
                gap = height * (self.gap + rng.normal(0, 0.05 + 0.2 * abs(self.gap)))
                if (character != "/" and not shape) or (index and text[index - 1] in ".,:-"):
                    gap = max(gap * rng.uniform(0.3, 1), 0) + height * rng.uniform(
                        0.02, self.sign_room
                    )
                elif parts:  # a narrow character must not vanish in its neighbour
                    gap = max(
                        gap,
                        0.3 * height - (width + parts[-1][3]) / 2,
                        -0.35 * min(width, parts[-1][3]),
                    )
                x += gap + self.pen.width / 2 if index else 0
                parts.append((character, shape, x, width, size))
                x += width

        def put(left: float, baseline: float) -> None:
            boxes, slope = [], self.slope + rng.normal(0, 0.025)
            for index, (character, shape, start, width, size) in enumerate(parts):
                at = left + start
                y = (
                    baseline
                    + (0 if pitch else slope * start)
                    + height * rng.normal(0, 0.6 * self.unsteadiness)
                )
                if shape is None:
                    self._sign(character, at, y, width, height)
                    continue
                y += (size - height) * rng.uniform(0, 1)
                boxes.append(self._write(shape, at, y, width, size, in_number=True))
                if (
                    self.joins_zeros
                    and not pitch
                    and text[index + 1 : index + 2] == "0"
                    and character in "05"
                ):
                    top, end = y - 0.85 * size, left + parts[index + 1][2] + parts[index + 1][3] / 2
                    self.canvas.stroke(
                        self.pen.numbers, [(at + width / 2, top), (at + width, top + 1), (end, top)]
                    )
                if rng.random() < 0.015:  # gone over twice
                    self._write(self._digit(character), at, y, width, size, in_number=True)
            label_number(self.canvas, text, boxes, height, printed=False)

        return Item(x, put)

    def exponent(self) -> Item:
        height, self.height = self.height, 0.62 * self.height
        item, self.height = self.number(pick(self.rng, "2234")), height
        return Item(item.width, lambda x, y: item.put(x, y - height * self.rng.uniform(0.7, 1.1)))

    def words(self, count: int = 1) -> Item:
        rng = self.rng
        if self.capitals or rng.random() < 0.25:
            words = [
                self.spelled(texts.word(rng, self.capitals), self.letters) for _ in range(count)
            ]
        elif rng.random() < 0.15:
            script = pick(rng, self.shapes.scripts)
            words = [
                self.spelled(
                    "".join(pick(rng, list(script)) for _ in range(rng.integers(2, 5))), script
                )
            ]
        else:
            words = [self._shape(pick(rng, self.shapes.words), rng.uniform(0.85, 1.5))]
        return self._as_words(in_a_row(words, self.height * rng.uniform(0.4, 1, count)))

    def text(self, text: str) -> Item:
        return self._as_words(self.spelled(text, self.letters))

    def in_boxes(self, count: int, pitch: float) -> Item:
        """Block capitals, a letter to a box."""
        text = texts.word(self.rng, True).ljust(count, "A")[:count]
        letters = [self.spelled(letter, self.letters) for letter in text]
        return self._as_words(in_a_row(letters, [pitch - letter.width for letter in letters]))

    def unit(self) -> Item:
        """A few letters: a unit spelled out, or the end of a real word."""
        if self.rng.random() < 0.6:
            return self.text(pick(self.rng, texts.UNITS))
        word = pick(self.rng, self.shapes.words)
        path = word.pixels[:, -MARGIN - int(UNIT * self.rng.uniform(1, 2.2)) :] < STEPS
        return (
            self._as_words(self._shape(from_path(path, 0.03 * UNIT))) if path.any() else self.unit()
        )

    def mark(self, names: Sequence[str] = SYMBOLS, size: float = 1.0) -> Item:
        return self._shape(
            pick(self.rng, self.shapes.marks[pick(self.rng, names)]),
            size * self.rng.uniform(0.7, 1.2),
        )

    def operator(self) -> Item:
        sign = pick(
            self.rng,
            ("plus", "plus", "equals", "equals", "X", "X", "-", "-", "divide", "arrow"),
        )
        item = self.dash(0.5) if sign == "-" else self.mark([sign], 0.65)
        return Item(item.width, lambda x, y: item.put(x, y - (sign != "-") * 0.2 * self.height))

    def bracket(self, opening: bool) -> Item:
        rng, depth = self.rng, self.rng.uniform(0.12, 0.35)
        heights = np.linspace(-1, 1, 6)
        bow = depth * (heights**2 if opening else 1 - heights**2) - heights * rng.normal(
            self.slant / 2, 0.06
        )
        path = np.column_stack([bow, heights * rng.uniform(0.5, 0.85) - 0.5]) * self.height
        return Item(
            depth * self.height,
            lambda x, y: self.canvas.stroke(self.pen.rest, np.add(path, (x, y))),
        )

    def dash(self, length: float, rise: float = 0.45) -> Item:
        width = self.height * length * self.rng.uniform(0.7, 1.5)
        ends = (
            np.array([(0, -rise), (width / self.height, self.rng.normal(-rise, 0.06))])
            * self.height
        )
        return Item(width, lambda x, y: self.canvas.stroke(self.pen.rest, np.add(ends, (x, y))))

    def tally(self) -> Item:
        """Upright strokes, often struck through, or level ones. One or two would be digits."""
        rng, count = self.rng, int(self.rng.integers(3, 6))
        step, lean = rng.uniform(0.2, 0.55), rng.normal(0.1, 0.12)
        strokes: list[list[tuple[float, float]]] = [
            [(i * step + lean, -1), (i * step, 0)] for i in range(count)
        ]
        if rng.random() < 0.35:
            count = int(rng.integers(2, 5))
            strokes = [
                [(0, -i / count), (rng.uniform(1, 1.5), -i / count - 0.1)] for i in range(count)
            ]
        elif count > 3 and rng.random() < 0.6:
            strokes[-1] = [
                (-0.15, rng.uniform(-0.5, 0)),
                ((count - 1) * step, rng.uniform(-1, -0.5)),
            ]
        paths = (
            (np.array(strokes) + rng.normal(0, 0.04, (count, 2, 2)))
            * self.height
            * rng.uniform(0.9, 1.35)
        )

        def put(x: float, y: float) -> None:
            for path in paths:
                self.canvas.stroke(self.pen.rest, np.add(path, (x, y)))

        return Item(float(paths[..., 0].max()), put)

    def _digit(self, character: str) -> Shape:
        return pick(
            self.rng, self.digits.get(character) or self.shapes.hands["mnist"][0][character]
        )

    def _sign(self, sign: str, x: float, y: float, width: float, height: float) -> None:
        rng, layer, across = self.rng, self.pen.numbers, width / height
        paths: list[list[tuple[float, float]]]

        def dot(rise: float) -> list[tuple[float, float]]:
            moves = rng.normal(0, pick(rng, (0.005, 0.025, 0.045)), (2, 2)) * (1.3, 1)
            return [(0.04, -rise), *((0.04 + right, down - rise) for right, down in moves)]

        if sign == ".":
            paths = [dot(self.point_rise + rng.normal(0, 0.05))]
        elif sign == ",":
            length, lean = self.comma * rng.uniform(0.8, 1.2), rng.normal(self.comma_lean, 0.15)
            top = -length * rng.uniform(
                -0.2 * self.tucks_commas, 0.7 - 0.6 * self.tucks_commas
            ) - 1.1 * (rng.random() < 0.02)
            start, bow = (
                0.08 - rng.uniform(0.05, 0.35) * self.tucks_commas + lean * length / 3,
                rng.normal(0.03, 0.08) * length,
            )
            paths = [
                [
                    (start, top),
                    (start - lean * length / 2 + bow, top + length / 2),
                    (start - lean * length, top + length),
                ]
            ]
        elif sign == ":":
            paths = [dot(rng.uniform(0.05, 0.3)), dot(rng.uniform(0.55, 0.8))]
        elif sign == "/":
            lean = rng.uniform(0, 0.12) + max(self.slant, 0) / 2
            paths = [[(across + lean, -rng.uniform(1, 1.35)), (-0.05, rng.uniform(0.05, 0.45))]]
        else:
            rise = rng.uniform(0.3, 0.65)
            paths = [[(0, -rise), (across, rng.normal(-rise, 0.05))]]
        for path in paths:
            self.canvas.stroke(layer, np.array(path) * height + (x, y))

    def _write(
        self,
        shape: Shape,
        x: float,
        y: float,
        width: float,
        size: float,
        *,
        in_number: bool = False,
    ) -> Points:
        rng, tall = self.rng, shape.height * size
        bottom, lean = (
            y + shape.drop / UNIT * size,
            tall * (self.slant + rng.normal(0, 0.8 * self.unsteadiness)) / 2,
        )
        tip = min(width, size) * rng.normal(0, 0.06)
        corners = [
            (x + lean, bottom - tall),
            (x + lean + width, bottom - tall + tip),
            (x - lean, bottom),
        ]
        return self.canvas.write(self.pen.numbers if in_number else self.pen.rest, shape, corners)

    def _shape(self, shape: Shape, scale: float = 1.0) -> Item:
        size = self.height * scale
        width = max(shape.width * size * self.breadth * self.rng.lognormal(0, 0.1), 0.5)
        return Item(width, lambda x, y: self._write(shape, x, y, width, size))

    def spelled(self, text: str, alphabet: Alphabet) -> Item:
        rng, letters, size = self.rng, [], self.rng.uniform(0.8, 1.1)
        for character in text:
            own = self.shapes.marks.get(character) if rng.random() < 0.3 else None
            shape = pick(rng, own or alphabet.get(character) or self.shapes.marks["A"])
            letters.append(
                self._shape(_bent(shape, rng), size * rng.lognormal(0, self.unsteadiness))
            )
        gap = min(self.gap, 0.55) if text.isupper() else min(self.gap, 0.45) / 2
        return in_a_row(letters, self.height * rng.normal(gap + 0.06, 0.05, len(text)))

    def _as_words(self, item: Item) -> Item:
        def put(x: float, y: float) -> None:
            item.put(x, y)
            line = self.canvas.seen(
                [(x, y - self.height / 2), (x + item.width, y - self.height / 2)]
            )
            self.canvas.spans.append(Span(Kind.WRITTEN_WORDS, line, self.height))

        return Item(item.width, put)


def _bent(shape: Shape, rng: np.random.Generator) -> Shape:
    """A font's letter is the same every time, and a hand's is not."""
    height, width = shape.pixels.shape
    moves = cv2.resize(
        rng.normal(0, MARGIN / 4, (3, 3, 2)), (width, height), interpolation=cv2.INTER_CUBIC
    )
    places = (np.indices((width, height)).T + moves).astype(np.float32)
    bent = cv2.remap(shape.pixels, places, None, cv2.INTER_LINEAR, borderValue=255)
    return Shape(bent, shape.drop)
