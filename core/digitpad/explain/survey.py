"""Many examples' way through the network at once: what excites each neuron, and a map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from digitpad.data.datasets import Examples
from digitpad.explain.neurons import Neuron, is_firing
from digitpad.model.card import Card
from digitpad.model.forward import Floats, layer_outputs, network_inputs, softmax
from digitpad.model.modelfile import Model

type Points = NDArray[np.float64]  # [n, 2]

MOST_EXAMPLES = 1500  # enough to fill a map, and few enough to follow a model in training
MOST_ON_A_RING = 12  # classes; more are spread over a disc
DIGITS_RING = (0, 6, 4, 9, 7, 1, 2, 8, 3, 5)  # look-alikes side by side, so that less overlaps
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))  # turning by this fills a disc evenly, as a sunflower does
RIDGE = 0.001  # of a neuron's mean variance: keeps a view from resting on neurons that barely vary
LEAST_SPREAD = 0.35  # a cloud that is tighter than this is magnified, or it would be one dot
MOST_MAGNIFIED = 10_000.0  # beyond this there is only rounding error to see


def thinned(examples: Examples) -> Examples:
    """Always the same ones, from all over the set, which may be sorted by class."""
    chosen = np.random.default_rng(0).permutation(len(examples))[:MOST_EXAMPLES]
    return examples.take(np.sort(chosen))


def class_places(card: Card) -> Points:
    """Where each class belongs on the map, within a circle of radius 1."""
    classes = card.classes
    index = np.argsort(DIGITS_RING) if card.reads_digits else np.arange(classes)
    if classes <= MOST_ON_A_RING:
        angles, radii = np.pi / 2 * (classes > 2) - 2 * np.pi * index / classes, np.ones(classes)
    else:
        angles, radii = GOLDEN_ANGLE * index, np.sqrt((index + 0.5) / classes)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1)


@dataclass(frozen=True, eq=False)
class FlatView:
    """A linear projection of a layer's activations onto a page."""

    mean: Floats  # [units]
    axes: NDArray[np.float64]  # [units, 2]
    centre: NDArray[np.float64]  # [2]
    magnification: float

    def __call__(self, activations: Floats) -> Points:
        return self.centre + self.magnification * ((activations - self.mean) @ self.axes)


def flat_view(activations: Floats, probabilities: Floats, places: Points) -> FlatView:
    """The projection that comes closest to putting each example by the class it is believed to be.

    The true labels play no part, so any order that they show is the network's own doing. Unlike
    principal components, the view cannot turn or flip from one step of training to the next.
    """
    targets = probabilities @ places
    mean, centre = activations.mean(axis=0), targets.mean(axis=0)
    x, y = (activations - mean).astype(np.float64), targets - centre
    ridge = RIDGE * np.square(x).sum() / x.shape[1] or 1.0
    # Ridge regression. The two forms give the same axes, and the smaller system is the quicker.
    if x.shape[1] <= len(x):
        axes = np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1]), x.T @ y)
    else:
        axes = x.T @ np.linalg.solve(x @ x.T + ridge * np.eye(len(x)), y)
    spread = np.sqrt(np.square(x @ axes).sum(axis=1).mean())
    magnification = LEAST_SPREAD / np.clip(spread, LEAST_SPREAD / MOST_MAGNIFIED, LEAST_SPREAD)
    return FlatView(mean, axes, centre, float(magnification))


class Survey:
    """All the heavy work is done at once, so that a worker can do it."""

    def __init__(self, model: Model, examples: Examples) -> None:
        self.model, self.examples = model, examples
        inputs = network_inputs(examples.frames, model.card)
        with np.errstate(all="ignore"):  # a run that diverges has numbers too large to hold
            self.outputs = [_finite(layer) for layer in layer_outputs(model, inputs)]  # [n, units]
        last_hidden = [inputs, *self.outputs][-2]  # a linear model has only its pixels
        beliefs = softmax(self.outputs[-1] / model.card.temperature)
        self.view = flat_view(last_hidden, beliefs, class_places(model.card))
        self.points = self.view(last_hidden)
        self.answers = self.outputs[-1].argmax(axis=1)

    @cached_property
    def mistakes(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.answers != self.examples.labels)

    @property
    def accuracy(self) -> float:
        return 1 - len(self.mistakes) / len(self.examples)

    def place_of(self, inputs: Floats) -> NDArray[np.float64]:
        """Where a drawing lies on the map [2], from what the first layer receives [784]."""
        layers = [inputs[None], *layer_outputs(self.model, inputs[None])]
        return self.view(_finite(layers[-2]))[0]

    def most_exciting(self, neuron: Neuron, count: int) -> NDArray[np.intp]:
        """The indices of the examples that give the neuron its highest outputs, from the top."""
        return np.argsort(-self._outputs_of(neuron), kind="stable")[:count]

    def firing_share(self, neuron: Neuron) -> float:
        return float(is_firing(self.model, self._outputs_of(neuron)).mean())

    def _outputs_of(self, neuron: Neuron) -> Floats:
        return self.outputs[neuron.layer][:, neuron.unit]


def _finite(values: Floats) -> Floats:
    return np.nan_to_num(values).clip(-1e30, 1e30)
