"""The multilayer perceptron: from a frame's pixels to a score for each class."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Generator, Tensor, nn

from digitpad.ink.framing import MEAN, STD
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Activation

ACTIVATIONS: dict[Activation, type[nn.Module]] = {
    "relu": nn.ReLU,
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
    "leaky-relu": nn.LeakyReLU,
    "gelu": nn.GELU,
    "elu": nn.ELU,
    "silu": nn.SiLU,
}


class Normalize(nn.Module):
    def __init__(self, mean: float = MEAN, std: float = STD) -> None:
        super().__init__()
        self.mean, self.std = mean, std

    def forward(self, frames: Tensor) -> Tensor:
        """Frames [n, 28, 28] from 0 to 255, to inputs [n, 784]."""
        return (frames.flatten(1) / 255).sub_(self.mean).div_(self.std)


class Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """`initial.py` draws the weights from the run's own seed, not from the whole process's."""


class Dropout(nn.Module):
    """`nn.Dropout`, drawing from the run's own generator and not from the whole process's."""

    def __init__(self, share: float = 0.0, generator: Generator | None = None) -> None:
        super().__init__()
        self.share, self.generator = share, generator

    def forward(self, activations: Tensor) -> Tensor:
        if not (self.training and self.share):
            return activations
        kept = torch.empty_like(activations).bernoulli_(1 - self.share, generator=self.generator)
        return activations * kept.div_(1 - self.share)


class MLP(nn.Module):
    """`prepare` has nothing to learn. `layers` is what a model file stores, under its names."""

    def __init__(self, prepare: nn.Module, sizes: Sequence[int], activation: Activation) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(sizes):
            layers += [Linear(inputs, outputs), ACTIVATIONS[activation]()]
        self.prepare = prepare
        self.layers = nn.Sequential(*layers[:-1])
        self.dropout = Dropout()

    def forward(self, frames: Tensor) -> Tensor:
        """Frames [n, 28, 28] from 0 to 255, to logits [n, classes]."""
        x = self.prepare(frames)
        for layer in self.layers:
            x = layer(x) if isinstance(layer, Linear) else self.dropout(layer(x))
        return x

    @classmethod
    def of(cls, model: Model) -> MLP:
        card = model.card
        network = cls(Normalize(card.mean, card.std), card.recipe.sizes, card.recipe.activation)
        network.layers.load_state_dict({k: torch.tensor(v) for k, v in model.tensors.items()})
        return network

    @property
    def linears(self) -> list[Linear]:
        return [layer for layer in self.layers if isinstance(layer, Linear)]
