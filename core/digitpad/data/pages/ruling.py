"""The lines on a page: those of tables and boxes, and those that only come with the paper."""

import numpy as np

from digitpad.data.pages.canvas import SIDE, Canvas
from digitpad.data.pages.hand import Hand

EDGES = (-0.3 * SIDE, 1.3 * SIDE)


class Ruler:
    """Draws the lines of tables and boxes, in print or, with the chance `by_hand`, with a pen."""

    def __init__(self, canvas: Canvas, hand: Hand, by_hand: float) -> None:
        rng = canvas.rng
        self.canvas, self.hand = canvas, hand if rng.random() < by_hand else None
        self.width = 1 + int(hand.height * rng.uniform(0, 0.065))
        self.shade = int(rng.uniform(110, 255))

    def across(self, y: float, left: float, right: float, *, heavy: bool = False) -> None:
        self._draw(np.array([(left, y), (right, y)]), 0, heavy, True)

    def down(
        self, x: float, top: float, bottom: float, *, heavy: bool = False, is_rule: bool = True
    ) -> None:
        self._draw(np.array([(x, top), (x, bottom)]), 1, heavy, is_rule)

    def _draw(self, ends: np.ndarray, axis: int, heavy: bool, is_rule: bool) -> None:
        canvas, rng = self.canvas, self.canvas.rng
        if self.hand:
            ends = np.linspace(ends[0], ends[1], 3) + rng.normal(
                0, 0.005 * np.ptp(ends[:, axis]) + 0.3, (3, 2)
            )
            canvas.stroke(self.hand.pen.rest, ends)
        else:
            canvas.line(
                canvas.lines,
                ends,
                self.width + heavy * int(rng.integers(1, 3)),
                255 if heavy else self.shade,
            )
        if is_rule:
            canvas.rules[axis].append(canvas.seen(ends))


def notebook(
    canvas: Canvas, top: float, pitch: float, height: float, squared: float = 0.35
) -> None:
    """Squared paper with the chance `squared`, and otherwise lined or plain."""
    rng = canvas.rng
    is_squared = rng.random() < squared
    if not is_squared and rng.random() < 0.55:
        return
    if is_squared:
        pitch = (
            pitch / max(round(pitch / height / 1.2), 1)
            if rng.random() < 0.75
            else height * rng.uniform(0.4, 1.6)
        )
    for y in np.arange(top - pitch * (SIDE // 3 // pitch), EDGES[1], pitch):
        canvas.line(
            canvas.squares, [(EDGES[0], y), (EDGES[1], y)], shade=int(rng.uniform(170, 255))
        )
    for x in np.arange(EDGES[0] - rng.uniform(0, pitch), EDGES[1], pitch) if is_squared else ():
        canvas.line(
            canvas.squares, [(x, EDGES[0]), (x, EDGES[1])], shade=int(rng.uniform(170, 255))
        )


def dotted_line(canvas: Canvas, left: float, right: float, y: float, height: float) -> None:
    rng = canvas.rng
    step = max(height * rng.uniform(0.12, 0.4), 2.5)
    length, width = step * rng.uniform(0, 0.55), 1 + (height > 22 and rng.random() < 0.5)
    for x in np.arange(left, right, step):
        canvas.line(canvas.lines, [(x, y), (x + length, y)], width)
