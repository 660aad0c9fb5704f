"""Single neurons: what excites them, and what the network does without them."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from digitpad.explain.gradients import backpropagate
from digitpad.model.forward import ACTIVATIONS, Floats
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


def is_firing(model: Model, activations: Floats) -> NDArray[np.bool_]:
    """A neuron is on when its sum is above zero."""
    return activations > ACTIVATIONS[model.card.recipe.activation](np.zeros(1, np.float32))


def most_needed(model: Model, inputs: Floats, label: int, layer: int) -> list[Neuron]:
    """A hidden layer's neurons, from the one without which `label` would lose most.

    The loss rises by about a neuron's output times the gradient of that output, negated.
    """
    gradients = backpropagate(model, inputs, label, "cross-entropy")
    rises = -gradients.inputs[layer + 1] * gradients.of_activations(layer)
    return [Neuron(layer, unit) for unit in np.argsort(-rises, kind="stable").tolist()]
