"""A layer's neurons as a block of squares, which the Layers and Neurons pages share."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF

from digitpad.model.forward import Floats
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.widgets.figure import Sketch, centred
from digitpad_gui.widgets.shades import blend, full_scale, signed_map

LEAST_RULED = 7  # the side from which squares are parted by lines


@dataclass(frozen=True)
class UnitGrid:
    """`count` squares, row by row, with `wide` in a row."""

    box: QRectF
    count: int
    wide: int

    @classmethod
    def within(cls, room: QRectF, count: int, largest: float = math.inf) -> UnitGrid:
        """As large and as nearly square as it can be. A power of two makes whole rows."""
        wide = 2 ** math.ceil(math.log2(count) / 2) if count.bit_count() == 1 else 0
        wide = wide or math.ceil(math.sqrt(count))
        high = math.ceil(count / wide)
        wide, high = (high, wide) if wide * high == count else (wide, high)
        side = min(room.width() / wide, room.height() / high, largest)
        return cls(centred(room, wide * side, high * side), count, wide)

    @property
    def side(self) -> float:
        return self.box.width() / self.wide

    @property
    def high(self) -> int:
        return math.ceil(self.count / self.wide)

    def place(self, unit: int) -> QRectF:
        row, column = divmod(unit, self.wide)
        left, top = self.box.left() + column * self.side, self.box.top() + row * self.side
        return QRectF(left, top, self.side, self.side)

    def unit_at(self, point: QPointF) -> int | None:
        offset = (point - self.box.topLeft()) / self.side
        column, row = math.floor(offset.x()), math.floor(offset.y())
        unit = row * self.wide + column
        return unit if 0 <= column < self.wide and 0 <= unit < self.count else None

    def draw(self, sketch: Sketch, values: Floats, scale: float) -> None:
        """Blue above zero and orange below."""
        colours, box = sketch.colours, self.box
        shares = np.resize(values, (self.high, self.wide))
        under: NDArray[np.uint8] = blend(colours.track, colours.track, shares)
        pixels = signed_map(shares, scale, under)
        pixels.reshape(-1, 3)[self.count :] = colours.paper.toTuple()[:3]  # type: ignore[index]
        sketch.picture(box, pixels)
        if self.side >= LEAST_RULED:
            for x in box.left() + self.side * np.arange(1, self.wide):
                sketch.line(QLineF(x, box.top(), x, box.bottom()), colours.paper)
            for y in box.top() + self.side * np.arange(1, self.high):
                sketch.line(QLineF(box.left(), y, box.right(), y), colours.paper)

    def draw_layer(self, sketch: Sketch, explanation: Explanation, layer: int) -> None:
        """The drawing's activations, with a cross on each neuron that is switched off."""
        values = [*explanation.trace.hidden, explanation.trace.scores.astype(np.float32)][layer]
        is_hidden = layer < len(explanation.trace.hidden)
        is_bounded = is_hidden and explanation.card.recipe.activation in ("sigmoid", "tanh")
        self.draw(sketch, values, 1.0 if is_bounded else full_scale(values))
        for neuron in explanation.reading.switches.silenced:
            if neuron.layer == layer:
                place = self.place(neuron.unit).adjusted(0.5, 0.5, -0.5, -0.5)
                sketch.block(place, sketch.colours.error, 0)
                sketch.line(QLineF(place.topLeft(), place.bottomRight()), sketch.colours.paper)
                sketch.line(QLineF(place.topRight(), place.bottomLeft()), sketch.colours.paper)
