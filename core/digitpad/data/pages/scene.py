"""What every kind of page is made with."""

from digitpad.data.pages.canvas import SIDE, Canvas
from digitpad.data.pages.hand import Hand
from digitpad.data.pages.printer import Printer
from digitpad.data.pages.shapes import Shapes

START, END = -0.1 * SIDE, 1.1 * SIDE  # a tilted page must still fill the picture


class Scene:
    """A canvas, with hands whose digits are about `height` pixels tall, and a typeface."""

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
