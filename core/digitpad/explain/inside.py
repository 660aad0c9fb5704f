"""Inside the network: what each layer makes of a frame, and which pixels decide the answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from digitpad.explain.neurons import is_firing
from digitpad.explain.softmax import PLACES, Values
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.forward import Floats, layer_outputs, network_inputs
from digitpad.recognizer import Recognizer

Picture = NDArray[np.float32]  # [28, 28]

NO_CHANGE = 1e-6  # a unit whose input moves less than this has no slope that float32 can measure
SLOPES = (-0.2, 1.2)  # those of every activation lie between these, so more is rounding error


@dataclass(frozen=True, eq=False)
class Evidence:
    """Why one digit outscores another: `head_start` + `in_favour` - `against` = `gap`."""

    weights: Picture  # what full ink on each pixel adds to the gap
    pixels: Picture  # ink times weight: each pixel's share of the gap
    head_start: float  # the gap on a blank page
    in_favour: float  # the sum of the positive shares
    against: float  # the size of the negative ones' sum
    gap: float  # the first digit's score minus the second's


@dataclass(frozen=True, eq=False)
class Template:
    """A unit of the first layer, which lays its weights over the frame and adds up."""

    unit: int
    weights: Picture
    output: float


class Trace:
    """One frame's way through the network, beside that of a blank page."""

    def __init__(self, recognizer: Recognizer, frame: Frames, *, normalized: bool = True) -> None:
        self.frame = frame
        self.model = recognizer.model
        pages = np.stack([frame, np.zeros_like(frame), np.full_like(frame, 255)])
        inputs = network_inputs(pages, self.model.card, normalized=normalized)
        self.paper, self.ink = inputs[1:, 0].tolist()  # what the network receives for 0 and 255
        # Each is [2, units]: the frame's row, then the blank page's.
        self._layers = [inputs[:2], *layer_outputs(self.model, inputs[:2])]

    @cached_property
    def is_finite(self) -> bool:
        """The numbers of a run that diverges grow too large to hold."""
        return bool(np.isfinite(self._layers[-1]).all())

    @cached_property
    def scores(self) -> Values:
        return self._layers[-1][0].astype(np.float64).round(PLACES)

    @cached_property
    def answer(self) -> int:
        return int(self._layers[-1][0].argmax())

    @cached_property
    def inputs(self) -> Picture:
        return _picture(self._layers[0][0])

    @cached_property
    def hidden(self) -> list[NDArray[np.float32]]:
        """The activations of each hidden layer; none for a linear model."""
        return [layer[0] for layer in self._layers[1:-1]]

    def firing(self, layer: int) -> int:
        """How many units of a hidden layer are on: those whose input is above zero."""
        return int(is_firing(self.model, self.hidden[layer]).sum())

    def templates(self, count: int) -> list[Template]:
        """The first layer's `count` most active; for a linear model, in the classes' order."""
        outputs = self._layers[1][0]
        units = np.argsort(-outputs, kind="stable")[:count]
        units = units if self.hidden else np.sort(units)
        weights = self.model.weights[0].reshape(-1, SIZE, SIZE)
        return [Template(u, weights[u], float(outputs[u])) for u in units.tolist()]

    def evidence(self, digit: int, rival: int) -> Evidence:
        """Share out the gap between two scores among the pixels, by DeepLIFT's rescale rule.

        This is backpropagation, except that each unit's slope is measured between the blank page
        and the frame. So the shares add up to the whole change in the gap, which those from a
        plain gradient do not. For a linear model they are just ink times the weights' difference.
        """
        weights = self.model.weights
        changes = [layer[0] - layer[1] for layer in self._layers]
        gradient = weights[-1][digit] - weights[-1][rival]
        for layer in reversed(range(len(weights) - 1)):
            before, after = weights[layer] @ changes[layer], changes[layer + 1]
            moved = np.abs(before) > NO_CHANGE
            slopes = np.divide(after, before, out=np.zeros_like(after), where=moved)
            slopes = slopes.clip(*SLOPES)
            gradient = (gradient * slopes) @ weights[layer]
        pixels, blank = _picture(gradient * changes[0]), self._layers[-1][1]
        gap = float(self.scores[digit] - self.scores[rival])
        lead = float(blank[digit] - blank[rival])
        parts = [lead, float(pixels.clip(min=0).sum()), float(pixels.clip(max=0).sum())]
        head_start, pro, contra = _rounded_to_sum(parts, gap)
        return Evidence(
            _picture(gradient * (self.ink - self.paper)), pixels, head_start, pro, -contra, gap
        )


def centre_of_mass(frame: Frames) -> tuple[float, float] | None:
    """The column and row on which the ink balances, or None for a blank frame."""
    mass, places = int(frame.sum()), np.arange(SIZE)
    if not mass:
        return None
    return float(frame.sum(axis=0) @ places / mass), float(frame.sum(axis=1) @ places / mass)


def _rounded_to_sum(parts: list[float], total: float) -> list[float]:
    """Rounded parts can miss their total in the last decimal. The largest makes that up."""
    rounded = np.round(parts, PLACES)
    rounded[np.abs(rounded).argmax()] += total - rounded.sum()
    return rounded.tolist()


def _picture(values: Floats) -> Picture:
    return values.reshape(SIZE, SIZE)
