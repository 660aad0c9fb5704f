"""The network as it is while it learns, and the weights that it starts from."""

import math
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Generator, Tensor

from digitpad.ink.framing import MEAN, SIZE, STD
from digitpad.model.card import Recipe
from digitpad.training.network import MLP, normalize, to_pixels

COMPONENTS = 160  # more of them cost time and read no better
POWER_ITERATIONS = 3
WHITENING = 0.2  # each component is divided by this power of its variance, to lift the faint ones
PATCH_RADIUS, PATCH_FREQUENCIES = 1.8, (0.5, 0.8)  # pixels, and radians a pixel: a stroke's width
PATCH_GAIN = 4.0  # large enough for the patches to outlast the first steps
SIGMOID_GAIN = 4.0  # a sigmoid's slope is a quarter at best


@dataclass(frozen=True)
class Projection:
    """The few patterns of pixels along which digits differ most: their principal components.

    Learning from these 160 numbers instead of 784 pixels halves the work of a step. The projection
    is linear, so it is multiplied into the first layer afterwards and leaves no trace.
    """

    patterns: Tensor  # [784, components], for pixels from 0 to 255
    offset: Tensor  # [components]

    @classmethod
    def fit(cls, frames: Tensor, generator: Generator) -> Projection:
        pixels = frames.flatten(1).cpu()
        mean = pixels.mean(dim=0)
        pixels = pixels - mean
        covariance = pixels.T @ pixels / len(pixels)
        # Power iteration finds the leading patterns far sooner than a decomposition into all 784.
        basis = torch.randn(len(mean), COMPONENTS, generator=generator)
        for _ in range(POWER_ITERATIONS):
            basis = torch.linalg.qr(covariance @ basis).Q
        variances, turn = torch.linalg.eigh(basis.T @ covariance @ basis)
        variances, patterns = variances.clamp(min=1), basis @ turn
        gains = variances**-WHITENING
        patterns = patterns * gains / (variances * gains**2).mean().sqrt()
        return cls(patterns.to(frames.device), (-mean @ patterns).to(frames.device))

    def __call__(self, frames: Tensor) -> Tensor:
        return torch.addmm(self.offset, frames.flatten(1).float(), self.patterns)


@dataclass(frozen=True)
class Learner:
    network: MLP
    projection: Projection | None = None

    @property
    def parameters(self) -> list[Tensor]:
        return [*self.network.weights, *self.network.biases]

    def __call__(self, frames: Tensor) -> Tensor:
        """Frames [n, 28, 28] from 0 to 255, to logits [n, 10]."""
        inputs = self.projection(frames) if self.projection else normalize(to_pixels(frames))
        return self.network(inputs)

    @torch.no_grad()
    def folded(self) -> MLP:
        """The same function as a plain MLP on normalized pixels."""
        weights = [weight.clone() for weight in self.network.weights]
        biases = [bias.clone() for bias in self.network.biases]
        if self.projection:
            per_byte = weights[0] @ self.projection.patterns.T
            biases[0] += weights[0] @ self.projection.offset + per_byte.sum(dim=1) * (255 * MEAN)
            weights[0] = per_byte * (255 * STD)
        return MLP(weights, biases, self.network.activation)


def classic_learner(recipe: Recipe, generator: Generator, device: torch.device) -> Learner:
    """`nn.Linear`'s own start: weights and biases uniform within 1 / sqrt(inputs)."""
    weights, biases = [], []
    for inputs, outputs in pairwise(recipe.sizes):
        bound = inputs**-0.5
        weights.append(_uniform(-bound, bound, generator, outputs, inputs).to(device))
        biases.append(_uniform(-bound, bound, generator, outputs).to(device))
    return Learner(MLP(weights, biases, recipe.activation))


def fast_learner(recipe: Recipe, sample: Tensor, generator: Generator) -> Learner:
    """A start that is fitted to `sample`, some frames [n, 28, 28] on the device."""
    projection, device = Projection.fit(sample, generator), sample.device
    weights: list[Tensor] = []
    biases: list[Tensor] = []
    for inputs, outputs in pairwise((COMPONENTS, *recipe.sizes[1:])):
        weight = torch.randn(outputs, inputs, generator=generator).to(device) * inputs**-0.5
        bias = torch.zeros(outputs, device=device)
        if not weights and recipe.hidden:
            patches = _stroke_patches(outputs, generator).to(device)
            weight = patches @ projection.patterns / projection.patterns.square().sum(dim=0)
            spread = (projection(sample) @ weight.T).std(dim=0, correction=0) + 1e-6
            weight *= PATCH_GAIN / spread[:, None]
        elif weights and recipe.activation == "sigmoid":
            weight *= SIGMOID_GAIN
            bias -= weight.sum(dim=1) / 2  # its inputs lie around a half, not around zero
        weights.append(weight)
        biases.append(bias)
    return Learner(MLP(weights, biases, recipe.activation), projection)


def _stroke_patches(count: int, generator: Generator) -> Tensor:
    """[count, 784]: Gabor patches, each looking for a short stroke at one place and angle."""

    def random(low: float, high: float) -> Tensor:
        return _uniform(low, high, generator, count, 1, 1)

    pixels = torch.arange(SIZE)
    x, y = pixels - random(6, SIZE - 6), pixels[:, None] - random(4, SIZE - 4)
    angle = random(0, math.tau)
    across = (x * angle.cos() + y * angle.sin()) * random(*PATCH_FREQUENCIES) + random(0, math.tau)
    return (across.cos() * torch.exp(-(x**2 + y**2) / (2 * PATCH_RADIUS**2))).flatten(1)


def _uniform(low: float, high: float, generator: Generator, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high, generator=generator)
