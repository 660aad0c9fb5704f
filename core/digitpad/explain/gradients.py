"""Backpropagation for one example, written out, and the step that it leads to.

It is in NumPy, so that a lesson need not wait for torch. A test holds it to autograd.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from digitpad.explain import losses
from digitpad.explain.softmax import Values
from digitpad.model.forward import ACTIVATIONS, Floats, layer_outputs, softmax
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Activation, Loss

NUDGE = 1e-6  # to each side of a neuron's sum, to measure its activation's slope in 64 bits


@dataclass(frozen=True, eq=False)
class Gradients:
    """How the loss of one example changes with every weight of `model`."""

    model: Model
    label: int
    probabilities: Values
    loss: float
    inputs: list[Floats]  # x: what each layer received
    deltas: list[Floats]  # δ: the gradient of each layer's sums, and so of its biases

    def of_weights(self, layer: int) -> Floats:
        """δ·x [outputs, inputs]. For the last layer under cross-entropy, δ is p − y."""
        return np.outer(self.deltas[layer], self.inputs[layer])

    def of_activations(self, layer: int) -> Floats:
        """[units], for a hidden layer."""
        return self.deltas[layer + 1] @ self.model.weights[layer + 1]

    @cached_property
    def sizes(self) -> list[float]:
        """The length of each layer's `of_weights`, which is that of δ times that of x."""
        pairs = zip(self.deltas, self.inputs, strict=True)
        return [_length(delta) * _length(inputs) for delta, inputs in pairs]

    def stepped(self, rate: float) -> Model:
        """A copy of the model after one step of plain gradient descent."""
        model = self.model
        weights = [w - rate * self.of_weights(layer) for layer, w in enumerate(model.weights)]
        biases = [b - rate * delta for b, delta in zip(model.biases, self.deltas, strict=True)]
        return replace(model, weights=weights, biases=biases)


def backpropagate(model: Model, inputs: Floats, label: int, loss: Loss | None = None) -> Gradients:
    """`inputs` [784] are what the first layer receives. `loss` is by default the model's own."""
    recipe, temperature = model.card.recipe, model.card.temperature
    *hidden, logits = (output[0] for output in layer_outputs(model, inputs[None]))
    received, scores = [inputs, *hidden], logits.astype(np.float64)
    value, delta = losses.loss_and_gradient(loss or recipe.loss, scores, label, temperature)
    deltas = [delta.astype(np.float32)]
    for layer in reversed(range(len(hidden))):
        sums = model.weights[layer] @ received[layer] + model.biases[layer]
        # The chain rule: back through the next layer's weights, then through the activation.
        deltas.insert(0, deltas[0] @ model.weights[layer + 1] * slopes(recipe.activation, sums))
    return Gradients(model, label, softmax(scores / temperature), value, received, deltas)


def slopes(activation: Activation, sums: Floats) -> Floats:
    """Rise over run, which serves every activation alike."""
    bend: Callable[..., Values] = ACTIVATIONS[activation]  # type: ignore[assignment]
    exact = sums.astype(np.float64)
    return ((bend(exact + NUDGE) - bend(exact - NUDGE)) / (2 * NUDGE)).astype(np.float32)


def _length(values: Floats) -> float:
    return float(np.linalg.norm(values.astype(np.float64)))
