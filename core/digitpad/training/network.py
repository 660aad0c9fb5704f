"""The multilayer perceptron: from a frame's pixels to ten scores."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.ink.framing import MEAN, STD
from digitpad.model.card import Activation
from digitpad.model.modelfile import Model

ACTIVATIONS: dict[Activation, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu_,
    "sigmoid": torch.sigmoid_,
}


def to_pixels(frames: Tensor) -> Tensor:
    """Bytes [n, 28, 28] to floats [n, 784] between 0 and 1."""
    return frames.flatten(1).float().div_(255)


def normalize(pixels: Tensor) -> Tensor:
    return (pixels - MEAN).div_(STD)


@dataclass(frozen=True)
class MLP:
    weights: list[Tensor]  # [outputs, inputs] for each layer
    biases: list[Tensor]  # [outputs]
    activation: Activation

    @classmethod
    def of(cls, model: Model, device: torch.device) -> MLP:
        return cls(
            [torch.tensor(weight, device=device) for weight in model.weights],
            [torch.tensor(bias, device=device) for bias in model.biases],
            model.card.recipe.activation,
        )

    def layer_outputs(self, inputs: Tensor) -> list[Tensor]:
        """What each layer makes of `inputs` [n, 784]. The last is the logits [n, 10]."""
        outputs: list[Tensor] = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            inputs = functional.linear(inputs, weight, bias)
            if weight is not self.weights[-1]:
                inputs = ACTIVATIONS[self.activation](inputs)
            outputs.append(inputs)
        return outputs

    def __call__(self, inputs: Tensor) -> Tensor:
        return self.layer_outputs(inputs)[-1]
