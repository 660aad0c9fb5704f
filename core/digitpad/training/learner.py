"""The network as it is while it learns: behind a fixed input layer that is folded away later."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Generator, Tensor

from digitpad.ink.framing import MEAN, STD
from digitpad.network.card import Recipe
from digitpad.network.mlp import MLP, normalize, to_pixels
from digitpad.network.modelfile import Model

COMPONENTS = 96
WHITENING = 0.25


@dataclass(frozen=True)
class Projection:
    """The few patterns of pixels along which digits differ most: their principal components."""

    matrix: Tensor  # [784, components], for pixels from 0 to 255
    offset: Tensor  # [components]

    @classmethod
    def fit(cls, frames: Tensor) -> "Projection":
        pixels = frames.flatten(1).float().cpu()
        mean = pixels.mean(dim=0)
        pixels = pixels - mean
        variances, patterns = torch.linalg.eigh(pixels.T @ pixels / len(pixels))
        variances, patterns = variances[-COMPONENTS:].clamp(min=1), patterns[:, -COMPONENTS:]
        gains = variances**-WHITENING
        matrix = patterns * gains / (variances * gains**2).mean().sqrt()
        return cls(matrix.to(frames.device), (-mean @ matrix).to(frames.device))


@dataclass(frozen=True)
class Learner:
    network: MLP
    projection: Projection | None = None

    @property
    def parameters(self) -> list[Tensor]:
        return [*self.network.weights, *self.network.biases]

    def __call__(self, frames: Tensor) -> Tensor:
        """Frames [n, 28, 28] from 0 to 255, to logits [n, 10]."""
        if self.projection is None:
            return self.network(normalize(to_pixels(frames)))
        pixels = frames.flatten(1).float()
        return self.network(torch.addmm(self.projection.offset, pixels, self.projection.matrix))

    @torch.no_grad()
    def folded(self) -> MLP:
        weights = [weight.detach().clone() for weight in self.network.weights]
        biases = [bias.detach().clone() for bias in self.network.biases]
        if self.projection is not None:
            per_byte = weights[0] @ self.projection.matrix.T
            biases[0] += weights[0] @ self.projection.offset + per_byte.sum(dim=1) * (255 * MEAN)
            weights[0] = per_byte * (255 * STD)
        return MLP(weights, biases, self.network.activation)


def new_learner(recipe: Recipe, sample: Tensor, generator: Generator) -> Learner:
    projection = None if recipe.is_classic else Projection.fit(sample)
    sizes = recipe.sizes if projection is None else (COMPONENTS, *recipe.sizes[1:])
    weights, biases = [], []
    for inputs, outputs in pairwise(sizes):
        bound = inputs**-0.5 * (1 if recipe.is_classic else 1.7)
        weights.append(torch.empty(outputs, inputs).uniform_(-bound, bound, generator=generator))
        biases.append(torch.empty(outputs).uniform_(-bound, bound, generator=generator))
    network = MLP(
        [w.to(sample.device) for w in weights],
        [b.to(sample.device) for b in biases],
        recipe.activation,
    )
    return Learner(network, projection)


def learner_from(model: Model, device: torch.device) -> Learner:
    return Learner(MLP.of(model, device))
