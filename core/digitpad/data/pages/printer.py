"""Print."""

import string
from itertools import pairwise

import cv2
import numpy as np

from digitpad.data.pages import texts
from digitpad.data.pages.canvas import Canvas, Points, Span
from digitpad.data.pages.items import Item, label_number
from digitpad.data.pages.shapes import UNIT, Shapes
from digitpad.data.pages.texts import pick
from digitpad.paper.vocabulary import Kind


class Printer:
    """One typeface at one size."""

    def __init__(self, canvas: Canvas, shapes: Shapes, height: float) -> None:
        rng = self.rng = canvas.rng
        self.canvas, self.height = canvas, height
        self.latin = pick(rng, [face for face in shapes.typefaces if "A" in face])
        foreign = [face for face in shapes.typefaces if "A" not in face]
        self.foreign = pick(rng, foreign) if rng.random() < 0.25 else None
        self.breadth, self.capitals = rng.uniform(0.85, 1.2), rng.random() < 0.3

    def number(self, text: str, before: str = "", after: str = "") -> Item:
        """`before` and `after` are the brackets or the stop of a heading's number."""
        item, edges = self._set(before + text + after, self.latin)

        def put(x: float, y: float) -> None:
            item.put(x, y)
            boxes = [
                self.canvas.seen([(x + left, y - self.height), (x + right, y)])
                for character, (left, right) in zip(
                    before + text + after, pairwise(edges), strict=True
                )
                if character in string.digits
            ]
            label_number(self.canvas, text, boxes, self.height, printed=True)

        return Item(item.width, put)

    def words(self, count: int = 1) -> Item:
        rng = self.rng
        if self.foreign:
            return self.text(
                "".join(pick(rng, list(self.foreign)) for _ in range(2 * count)), self.foreign
            )
        return self.text(" ".join(texts.printed_word(rng, self.capitals) for _ in range(count)))

    def text(self, text: str, face: dict[str, np.ndarray] | None = None) -> Item:
        item, _ = self._set(text, face or self.latin)

        def put(x: float, y: float) -> None:
            item.put(x, y)
            line = self.canvas.seen(
                [(x, y - self.height / 2), (x + item.width, y - self.height / 2)]
            )
            self.canvas.spans.append(Span(Kind.PRINTED_WORDS, line, self.height))

        return Item(item.width, put)

    def _set(self, text: str, face: dict[str, np.ndarray]) -> tuple[Item, Points]:
        """The text, and the edges between its characters."""
        space = np.zeros((round(1.7 * UNIT), UNIT * 2 // 5), np.uint8)
        glyphs = [face.get(character, space) for character in text]
        edges = (
            np.cumsum([0, *(glyph.shape[1] for glyph in glyphs)])
            * self.height
            / UNIT
            * self.breadth
        )
        width, tall = float(edges[-1]), 1.7 * self.height

        def put(x: float, y: float) -> None:
            size = (max(round(1.3 * width), 1), round(1.3 * tall))
            ink = cv2.resize(np.hstack(glyphs), size, interpolation=cv2.INTER_AREA)
            top = y - 1.3 * self.height
            self.canvas.stamp(self.canvas.print, ink, [(x, top), (x + width, top), (x, top + tall)])

        return Item(width, put), edges
