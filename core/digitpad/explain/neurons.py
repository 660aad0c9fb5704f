"""Single neurons: what excites them, and what the network does without them."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from digitpad.model.modelfile import Model


class Neuron(NamedTuple):
    layer: int  # from 0, the first after the pixels
    unit: int


def without(model: Model, neurons: Collection[Neuron]) -> Model:
    """A copy in which nothing listens to these hidden neurons, as if they gave 0."""
    weights = list(model.weights)
    for layer in {neuron.layer for neuron in neurons}:
        weights[layer + 1] = weights[layer + 1].copy()
        weights[layer + 1][:, [neuron.unit for neuron in neurons if neuron.layer == layer]] = 0
    return replace(model, weights=weights)
