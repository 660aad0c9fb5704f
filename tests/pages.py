"""Pages for the tests: the tests' own digits in an unsteady hand, among print and ruled lines."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from written import characters, ink_mask


class Paper:
    def __init__(self, width, height):
        self.image = Image.new("RGB", (width, height), "white")
        self.rng = np.random.default_rng(0)

    def write(self, text, x, y, height=45, *, gap=10, step=None, pitch=0, ink="#182060"):
        """From its top left corner. Characters are `gap` apart, or begin every `step` pixels."""
        for row, line in enumerate(text.split("\n")):
            left = x
            for character in line:
                [strokes] = characters(character)
                width = self.draw(strokes, left, y + row * pitch, height, ink)
                left += step or width + gap * height / 45
        return self

    def draw(self, strokes, x, y, height=45, ink="#182060"):
        """Strokes about 100 units tall, and their width in pixels."""
        linear = np.array([[1, 0], [-0.1, 1]]) + self.rng.normal(0, 0.04, (2, 2))
        phase = self.rng.uniform(0, 6, 2)
        moved = [
            (s + 3 * np.sin(np.flip(s, 1) / 18 + phase)) @ linear for s in map(np.array, strokes)
        ]
        points, zoom = np.concatenate(moved), height / 100
        mask = ImageOps.scale(ink_mask(moved, margin=10), zoom)
        self.image.paste(
            ink, (round(x - 10 * zoom), round(y + (points[:, 1].min() - 10) * zoom)), mask
        )
        return np.ptp(points[:, 0]) * zoom

    def print(self, text, x, y, size=30):
        ImageDraw.Draw(self.image).text((x, y), text, "black", ImageFont.load_default(size))
        return self

    def line(self, *points, width=2):
        ImageDraw.Draw(self.image).line(points, "black", width)
        return self

    def grid(self, xs, ys):
        for x in xs:
            self.line((x, ys[0]), (x, ys[-1]))
        for y in ys:
            self.line((xs[0], y), (xs[-1], y))
        return self
